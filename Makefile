# Each target sets up what it needs in .venv. To choose the interpreter: make demo PYTHON=python3.12
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
SOURCE := $(shell find api engine loader queries -name __pycache__ -prune -o -type f -print)

.PHONY: demo test lint benchmarks clean

demo: $(VENV)/installed
	@$(BIN)/cellwiring demo

test: $(VENV)/extra-test $(VENV)/installed
	$(BIN)/python -m pytest

lint: $(VENV)/extra-lint $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/extra-test $(VENV)/installed $(VENV)/peers/installed
	$(BIN)/python -m benchmarks --peers $(VENV)/peers/bin/python $(ARGS)

clean:
	rm -rf $(VENV) build *.egg-info

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("cellwiring needs Python 3.11 or newer: pass PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

# A strict editable install is a tree of links, so it is made anew when the source changes.
# That also drops the compiled kernels, whose cache does not notice a change in the files they import.
$(VENV)/installed: pyproject.toml constraints.txt $(SOURCE) | $(BIN)/python
	$(PIP) --editable . --config-settings editable_mode=strict
	@touch $@

$(VENV)/extra-%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[$*]' --config-settings editable_mode=strict
	@touch $@ $(VENV)/installed

# The peers live apart: one of them needs the Neo4j driver without its Rust extension.
$(VENV)/peers/installed: benchmarks/peers/requirements.txt | $(BIN)/python
	$(PYTHON) -m venv $(VENV)/peers
	$(VENV)/peers/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@
