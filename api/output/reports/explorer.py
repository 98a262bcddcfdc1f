"""What the script of a reconstruction's report needs to draw the first k paths, for any k."""

from functools import cache, partial
from typing import Any, get_args

from cellwiring.api.output.diagram.diagram import FONT_SIZE, GREY, INK, Node
from cellwiring.api.output.diagram.scene import TIP, Curve, Scene, legend, scene
from cellwiring.api.output.figures.choices import FIGURE_PATHS, Palette
from cellwiring.api.output.figures.compartments import plain_name
from cellwiring.api.output.figures.pathway import PathwayView, link_width
from cellwiring.api.results.text import as_data

_LAID_OUT = (10, 25, 50, 100, 200, 500, 1000, 2000, 5000)
"""Each of these numbers of paths has a layout. The numbers below it share that, so proteins stay put."""


def explorer_data(view: PathwayView) -> dict[str, Any]:
    """Paths and layouts name a protein by its place in `proteins`, and an itinerary by that in `places`."""
    paths, palettes = view.paths, get_args(Palette)
    stops = [*(k for k in _LAID_OUT if k < len(paths)), len(paths)]
    diagrams = [view.diagram(k, palettes[0]) for k in stops]
    number = {name: index for index, name in enumerate(diagrams[-1].nodes)}
    keys = {palette: view.legend(palette) for palette in palettes}
    layouts = []
    for k, diagram in zip(stops, diagrams, strict=True):
        placed = scene(diagram)
        layouts.append(
            {
                "k": k,
                "width": placed.width,
                "height": placed.height,
                "bands": placed.bands,
                "nodes": [
                    [number[node.id], round(x, 1), round(y, 1)] for node, (x, y) in placed.nodes.items()
                ],
                "links": [[number[c.link.tail], number[c.link.head], _outline(c)] for c in placed.curves],
                "legends": {name: _legend(*legend(key, placed.width)) for name, key in keys.items()},
            }
        )
    places: dict[str, int] = {}
    stay = cache(partial(_stay, view))
    itineraries = [
        [places.setdefault(stay(name, *at), len(places)) for name, at in zip(path, steps or (), strict=False)]
        for path, steps in zip(paths["path"], paths["compartments"], strict=True)
    ]
    return {
        "k": min(FIGURE_PATHS, len(paths)),
        "style": {"ink": INK, "grey": GREY, "font": FONT_SIZE, "tip": TIP},
        "widths": [round(link_width(count), 2) for count in range(1, 65)],
        "proteins": [
            {
                "id": name,
                "scores": {plain_name(c): score for c, score in view.stored_scores.get(name, {}).items()},
                "looks": {palette: _look(view.node(name, palette)) for palette in palettes},
            }
            for name in number
        ],
        "places": list(places),
        "paths": [[number[name] for name in path] for path in paths["path"]],
        "itineraries": itineraries,
        "numbers": {
            column: as_data(paths[column].tolist()) for column in ("score", "signaling_score", "tie_rank")
        },
        "layouts": layouts,
    }


def _stay(view: PathwayView, protein: str, *compartments: str) -> str:
    """A protein's part of an itinerary, which marks where the flow needs it but it has no score."""
    scored = view.stored_scores.get(protein, {}) if view.stored_scores else compartments
    names = (plain_name(name) + ("" if name in scored else " [no score]") for name in compartments)
    return " \N{RIGHTWARDS ARROW} ".join(names)


def _look(node: Node) -> dict[str, Any]:
    return {
        "label": node.label,
        "shape": node.shape,
        "size": [round(length, 1) for length in node.size],
        "baseline": round(node.baseline, 1),
        "fill": [[colour, round(share, 3)] for colour, share in node.fill],
        "ink": node.ink,
    }


def _outline(curve: Curve) -> str:
    start, *rest = (f"{x:.1f} {y:.1f}" for x, y in curve.points)
    return f"M{start}C{' '.join(rest)}".replace(".0", "")


def _legend(samples: Scene, texts: list[tuple[str, tuple[float, float]]]) -> dict[str, Any]:
    return {
        "height": samples.height,
        "nodes": [[_look(node), x, y] for node, (x, y) in samples.nodes.items()],
        "links": [[_outline(curve), curve.link.width] for curve in samples.curves],
        "texts": texts,
    }
