"""The named queries, for reading: one by one, as a list, and as the manual's page."""

import json
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from cellwiring.engine.errors import NotFoundError, suggestion
from cellwiring.engine.options import (
    Option,
)
from cellwiring.queries.named.statements import RECIPES, Recipe

_INTRODUCTION = """\
# Cypher cookbook

<!-- Made by: python -m cellwiring.api.output.cookbook > docs/cookbook.md -->

Run a query by its name, or paste its text into Neo4j Browser or cypher-shell; `cellwiring db status` says
how to connect. In Python it is `cw.query(NAME, {...})`, and over [HTTP](http.md) `GET /queries/NAME`.
A symbol that several proteins share gives the rows of each, under its own id. The examples use the demo's
data, or those of [networks from measurements](measurements.md). [The graph](graph.md) lists the labels
and properties.

```sh
cellwiring demo
cellwiring queries
cellwiring queries --show top-paths
```
"""


def recipe(name: str) -> Recipe:
    if name not in RECIPES:
        hint = suggestion(name, RECIPES) or " `cellwiring queries` lists them."
        raise NotFoundError(f"No query is named {name!r}.{hint}")
    return RECIPES[name]


def pasteable(recipe: Recipe) -> str:
    """Its Cypher, after a line that sets example values."""
    values = ", ".join(f"{name}: {json.dumps(p.example)}" for name, p in recipe.parameters.items())
    return f":param {{{values}}}\n\n{recipe.cypher};\n"


@dataclass(frozen=True)
class Cookbook:
    recipes: tuple[Recipe, ...]

    @property
    def summary(self) -> list[dict[str, Any]]:
        return [asdict(recipe) for recipe in self.recipes]

    def describe(self) -> str:
        if len(self.recipes) == 1:
            (only,) = self.recipes
            notes = [only.purpose, *(f"${name}: {p.help}" for name, p in only.parameters.items())]
            return "".join(f"// {note}\n" for note in notes) + pasteable(only)
        calls = {f"{r.name} ({', '.join(r.parameters)})": r.purpose for r in self.recipes}
        return "".join(f"{call:<{max(map(len, calls))}}  {purpose}\n" for call, purpose in calls.items())

    def __repr__(self) -> str:
        return self.describe()


def named_queries(
    show: Annotated[
        str | None, Option("Give this query's Cypher, to read or to paste into a client.")
    ] = None,
) -> Cookbook:
    """List the named queries, which `query NAME` runs."""
    return Cookbook(tuple(RECIPES.values()) if show is None else (recipe(show),))


def page() -> str:
    index = "".join(f"| [{r.name}](#{r.name}) | {r.purpose} |\n" for r in RECIPES.values())
    parts = [_INTRODUCTION, f"| Query | Gives |\n|---|---|\n{index}"]
    for r in RECIPES.values():
        options = " ".join(f"--param {name}={p.example}" for name, p in r.parameters.items())
        described = "".join(
            f"- `{name}`: {p.help}{f' By default, {p.default}.' if p.default else ''}\n"
            for name, p in r.parameters.items()
        )
        parts += [f"## {r.name}\n\n{r.purpose}\n", described]
        parts += [f"    cellwiring query {r.name} {options}\n", f"```cypher\n{pasteable(r)}```\n"]
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
