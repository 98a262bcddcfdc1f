"""The manual as a searchable site: `make docs`."""

import inspect
import re

import cellwiring.api as cw
from cellwiring.engine.options import declared

project = "cellwiring"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme, html_title, html_show_copyright = "furo", "cellwiring", False
myst_heading_anchors = 3
default_role = "literal"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
highlight_language = "none"
html_static_path, html_css_files = ["_static"], ["manual.css"]
suppress_warnings = ["misc.highlighting_failure"]


def item(name, about):
    return f"- `{name}`: " + re.sub(r"([*]|_\b)", r"\\\1", about)


def list_options(app, what, name, thing, options, lines):
    """A line of help for each option, as a list."""
    for place, line in enumerate(lines):
        if found := re.fullmatch(r"    (\w+): (.*)", line):
            lines[place] = "    " + item(*found.groups())
    written_out = inspect.isfunction(thing) and not hasattr(thing, "options")
    parameters = inspect.signature(thing).parameters.values() if written_out else ()
    if parameters and all(hasattr(parameter.annotation, "__metadata__") for parameter in parameters):
        lines += ["", *(item(option.name, option.option.help) for option in declared(thing)), ""]


def fill_reference(app, name, source):
    """Every public function and class, those of plug-ins included."""
    if name == "reference":
        for title, directive, test in (
            ("Functions", "autofunction", inspect.isfunction),
            ("Results and errors", "autoclass", inspect.isclass),
        ):
            members = "\n   :members:" * (directive == "autoclass")
            found = [
                f".. {directive}:: cellwiring.api.{n}{members}\n"
                for n in sorted(dir(cw))
                if test(getattr(cw, n))
            ]
            source[0] += f"\n## {title}\n\n```{{eval-rst}}\n" + "\n".join(found) + "```\n"


def fill_cookbook(app, name, source):
    """Each named query's Cypher."""
    if name == "cookbook":
        for recipe in cw.named_queries().recipes:
            source[0] += f"\n## {recipe.name}\n\n```cypher\n{cw.named_queries(show=recipe.name)}```\n"


def setup(app):
    app.connect("autodoc-process-docstring", list_options)
    app.connect("source-read", fill_reference)
    app.connect("source-read", fill_cookbook)
