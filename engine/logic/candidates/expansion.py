"""Offering every AND of a species' inputs as a candidate gate."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import InputError

MAX_CANDIDATES = 20_000


def expand(network: LogicNetwork, max_gate_inputs: int = 2) -> LogicNetwork:
    """Add, for each species, every AND of 1 to `max_gate_inputs` of its inputs that reads no species twice.

    The network's own gates stay, whatever their size. More than `MAX_CANDIDATES` gates are refused.
    """
    inputs: dict[str, dict[str, set[Input]]] = {}
    for gate in network.gates:
        for read in gate.inputs:
            inputs.setdefault(gate.output, {}).setdefault(read.species, set()).add(read)

    counts = {output: _count(reads.values(), max_gate_inputs) for output, reads in inputs.items()}
    beyond = sum(not _is_generated(gate.inputs, max_gate_inputs) for gate in network.gates)
    if sum(counts.values()) + beyond > MAX_CANDIDATES:
        busiest = max(counts, key=lambda output: len(inputs[output]))
        remedy = "Allow fewer inputs per gate, or use" if max_gate_inputs > 1 else "Use"
        raise InputError(
            f"Gates of up to {max_gate_inputs} inputs would give more than the limit of {MAX_CANDIDATES:,} "
            f"candidates; after compression {busiest} has {len(inputs[busiest]):,} inputs. "
            f"{remedy} a smaller network."
        )

    generated = (
        Gate.of(signed, output)
        for output, reads in inputs.items()
        for width in range(1, min(max_gate_inputs, len(reads)) + 1)
        for chosen in combinations(reads.values(), width)
        for signed in product(*chosen)
    )
    return LogicNetwork.of((*network.gates, *generated), network.species)


def _is_generated(inputs: Sequence[Input], max_gate_inputs: int) -> bool:
    return len({read.species for read in inputs}) == len(inputs) <= max_gate_inputs


def _count(reads: Iterable[set[Input]], max_gate_inputs: int) -> int:
    """How many ANDs can be formed from the ways to read each source. Counting stops past the limit."""
    by_width = [1]
    for ways in reads:
        extended = zip([*by_width, 0], [0, *by_width], strict=True)
        by_width = [without + len(ways) * narrower for without, narrower in extended][: max_gate_inputs + 1]
        if sum(by_width) - 1 > MAX_CANDIDATES:
            break
    return sum(by_width) - 1
