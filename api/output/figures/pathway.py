"""A reconstruction as a diagram, from the receptors down to the regulators."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

import cellwiring.queries.runs.reconstruction  # noqa: F401
from cellwiring import queries
from cellwiring.api.output.diagram.diagram import Diagram, Key, Link, Node, Tier
from cellwiring.api.output.figures import compartments
from cellwiring.api.output.figures.choices import Palette
from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.text import records, scalars
from cellwiring.engine.reconstruction.flow import MEMBRANE_TO_NUCLEUS
from cellwiring.queries.provenance import used_by

_ROLES: dict[str, tuple[Any, str]] = {
    "receptor": ("triangle", "Receptor"),
    "gene": ("rectangle", "Listed gene"),
    "intermediate": ("ellipse", "Intermediate"),
    "regulator": ("rectangle", "Transcriptional regulator"),
}


@dataclass(frozen=True, eq=False)
class PathwayView:
    """A run's first paths, with what is needed to draw any number of them."""

    run: ReconstructionRun
    paths: pd.DataFrame
    _nodes: dict[tuple[str, Palette], Node] = field(default_factory=dict)

    @cached_property
    def proteins(self) -> dict[str, dict[str, Any]]:
        """The rows of the run's table. A run that connects a list of genes has each in both roles."""
        genes = set(self.run.summary["receptors"]).intersection(self.run.summary["regulators"])
        return {
            row["protein"]: scalars(row) | ({"role": "gene"} if row["protein"] in genes else {})
            for row in records(self.run.proteins)
        }

    @cached_property
    def labels(self) -> dict[str, str]:
        """Symbols, with the id where a protein has none or shares it with another."""
        uses = Counter(row.get("symbol", name) for name, row in self.proteins.items())
        return {
            name: name if symbol == name else symbol if uses[symbol] == 1 else f"{symbol} ({name})"
            for name, row in self.proteins.items()
            for symbol in [row.get("symbol", name)]
        }

    @property
    def compartments(self) -> list[str]:
        return list(self.run.summary.get("flow_compartments") or MEMBRANE_TO_NUCLEUS.compartments)

    @cached_property
    def stored_scores(self) -> dict[str, dict[str, float]]:
        """Empty if the run used no localization, or if that has been replaced or deleted since."""
        graph, ids = self.run._graph, list(self.proteins)
        used = {dataset.kind: dataset for dataset in used_by(graph, self.run._entry)}
        if (dataset := used.get("localization")) is None or dataset.properties["retired"]:
            return {}
        drawn = np.array(ids, dtype=object)
        matcher = queries.Matcher(graph, used["interactome"], drawn, notices=[], used=[])
        found = matcher.in_own_ids(dataset, queries.extract_localization(graph, dataset))
        return {
            name: {place: score for place, score in zip(found.compartments, row, strict=True) if score}
            for name, row in zip(drawn, found.scores_of(drawn).tolist(), strict=True)
            if any(row)
        }

    @cached_property
    def scores(self) -> dict[str, dict[str, float]]:
        """The localization scores, or else 1 for each compartment where an itinerary has the protein."""
        return self.stored_scores or {
            name: dict.fromkeys(places, 1.0) for name, places in self._places(len(self.paths)).items()
        }

    def node(self, protein: str, palette: Palette) -> Node:
        if (protein, palette) not in self._nodes:
            row = self.proteins[protein]
            data = row | self.stored_scores.get(protein, {})
            node = Node(protein, self.labels[protein], _ROLES[row["role"]][0], data=data)
            fill = compartments.fill(self.scores.get(protein, {}), self.compartments, palette)
            self._nodes[protein, palette] = replace(node, fill=fill) if self.scores else node
        return self._nodes[protein, palette]

    def diagram(self, k: int, palette: Palette) -> Diagram:
        """The union of the first k paths."""
        counts = Counter(chain.from_iterable(map(pairwise, self.paths["path"][:k])))
        links = [Link(tail, head, width=link_width(count)) for (tail, head), count in counts.items()]
        drawn, total = min(k, len(self.paths)), self.run.summary["paths"]
        notes = [f"The first {drawn:,} of {total:,} paths."] if drawn < total else []
        if (direct := self.run.summary["direct_edges"]) and self.run.summary["method"] == "locpl":
            notes.append(f"Direct receptor-to-regulator edges ({direct:,}) are not drawn.")
        caption = [[(None, note) for note in notes]] if notes else []
        return Diagram(self._tiers(k, links, palette), links, [*self.legend(palette), *caption])

    def whole(self, palette: Palette) -> Diagram:
        """All ranked edges, with the columns of their table."""
        rows = records(self.run.edges)
        links = [
            Link(row.pop("tail"), row.pop("head"), width=link_width(row["paths"] or 1), data=scalars(row))
            for row in rows
        ]
        return Diagram(self._tiers(len(self.paths), links, palette), links, self.legend(palette))

    def legend(self, palette: Palette) -> Key:
        roles = {row["role"] for row in self.proteins.values()}
        shapes: list[tuple[Node | Link, str]] = [
            (Node(role, "", shape), meaning) for role, (shape, meaning) in _ROLES.items() if role in roles
        ]
        shapes += [
            (Link("", "", width=link_width(1)), "1 path"),
            (Link("", "", width=link_width(8)), "8 paths"),
        ]
        if not self.scores:
            return [shapes]
        return [shapes, compartments.key(self._kinds_of_scores, self.compartments, palette)]

    @cached_property
    def _kinds_of_scores(self) -> list[dict[str, float]]:
        """One protein's scores for each set of compartments that the paths' proteins are found in."""
        drawn = (self.scores.get(name, {}) for name in sorted({*chain.from_iterable(self.paths["path"])}))
        return list({tuple(scores): scores for scores in drawn}.values())

    def _places(self, k: int) -> dict[str, Counter[str]]:
        """How often the first k itineraries have each protein in each compartment."""
        places: dict[str, Counter[str]] = defaultdict(Counter)
        first = zip(self.paths["path"][:k], self.paths["compartments"][:k], strict=True)
        visits = (zip(path, map(tuple, itinerary or ()), strict=False) for path, itinerary in first)
        for (name, visited), times in Counter(chain.from_iterable(visits)).items():
            for compartment in visited:
                places[name][compartment] += times
        return places

    def _tiers(self, k: int, links: list[Link], palette: Palette) -> list[Tier]:
        steps = defaultdict(list)
        for path in self.paths["path"][:k]:
            for position, name in enumerate(path):
                steps[name].append(position / (len(path) - 1))
        named = dict.fromkeys(name for link in links for name in (link.tail, link.head))
        depth = {name: fmean(steps[name] or [0.5]) for name in named}
        places = self._places(k)
        order = _downstream_order(places, depth)
        middle = (len(order) - 1) / 2

        def tier(name: str) -> tuple[int, int]:
            role, seen = self.proteins[name]["role"], places.get(name)
            if role in ("receptor", "regulator"):
                return (0, 0) if role == "receptor" else (max(len(order) - 1, 0), 2)
            if not seen:
                return int(max(middle, 0)), 1
            # Of the compartments where it has a score, the one that it is in most often, or the innermost.
            scored = self.scores.get(name, {})
            best = max(seen, key=lambda c: (c in scored, seen[c], -abs(order.index(c) - middle)))
            return order.index(best), 1

        members = defaultdict(list)
        for name in sorted(depth, key=depth.__getitem__):
            members[tier(name)].append(self.node(name, palette))
        return [
            Tier(members[band, part], compartments.plain_name(order[band]) if order else "")
            for band, part in sorted(members)
        ]


def link_width(paths: int) -> float:
    return min(0.5 + 0.4 * math.log2(paths), 2.9)


def _downstream_order(places: dict[str, Counter[str]], depth: dict[str, float]) -> list[str]:
    """The compartments by how far along the paths they are met, which suits any model of the flow."""
    met = defaultdict(list)
    for name, seen in places.items():
        for compartment, times in seen.items():
            met[compartment].append((depth[name], times))
    return sorted(met, key=lambda compartment: fmean(*zip(*met[compartment], strict=True)))
