"""Placing and colouring proteins by where in the cell they are found."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from cellwiring.api.output.diagram.diagram import Node, Stripes
from cellwiring.api.output.figures.choices import Palette

_NAMES = {"ExtMem": "Membrane"}
_CHANNELS = ("ExtMem", "Cytosol", "Nucleus")
_UNKNOWN = (("#c4c8cd", 1.0),)
# Paul Tol's light scheme, which was made to lie under black text and to suit colour-blind readers.
_SAFE = ("#ee8866", "#eedd88", "#77aadd", "#44bb99", "#ffaabb", "#99ddff", "#aaaa00", "#bbcc33")


def plain_name(compartment: str) -> str:
    return _NAMES.get(compartment, compartment)


def band(
    stays: Mapping[tuple[str, ...], int], scores: Mapping[str, float], order: Sequence[str], side: int
) -> list[str]:
    """Where to draw a protein: compartments in which it has a score, and of which each of its itineraries
    holds one. Mostly that is one compartment. It is none if they put it only where it has no score.

    `side` is -1 for a receptor, which tends upwards in `order`, and 1 for a regulator. A protein with no
    itinerary goes by its scores alone.
    """
    scored, middle = [name for name in order if scores.get(name)], (len(order) - 1) / 2

    def leaning(name: str) -> float:
        return side * order.index(name) if side else -abs(order.index(name) - middle)

    if not stays:
        return sorted(scored, key=lambda name: (side * order.index(name), scores[name], leaning(name)))[-1:]
    chosen: set[str] = set()
    while uses := Counter(
        name
        for stay in Counter(stays).elements()
        if chosen.isdisjoint(stay)
        for name in scored
        if name in stay
    ):
        chosen.add(max(uses, key=lambda name: (uses[name], leaning(name))))
    return [name for name in order if name in chosen]


def band_name(compartments: Sequence[str]) -> str:
    return " or ".join(map(plain_name, compartments)) or "Unplaced"


def fill(scores: Mapping[str, float], compartments: Sequence[str], palette: Palette) -> Stripes:
    """The paper's colour has the membrane, cytosol and nucleus scores as its red, green and blue channels
    (Youssef, Law and Ritz 2019, Figure 8). The other palette gives each compartment a stripe as wide as its
    share of the scores. A protein with no score in any of them is grey."""
    if palette == "paper":
        channels = bytes(round(255 * scores.get(name, 0)) for name in _CHANNELS)
        return ((f"#{channels.hex()}", 1.0),) if any(channels) else _UNKNOWN
    order = [*_CHANNELS, *(name for name in compartments if name not in _CHANNELS)]
    total = sum(scores.get(name, 0) for name in compartments)
    found = [name for name in compartments if scores.get(name)]
    return [(_SAFE[order.index(name) % len(_SAFE)], scores[name] / total) for name in found] or _UNKNOWN


def key(
    drawn: Iterable[Mapping[str, float]], compartments: Sequence[str], palette: Palette
) -> list[tuple[Node, str]]:
    """A legend's line of colours, for proteins with the scores in `drawn`."""
    samples = {plain_name(name): {name: 1.0} for name in (_CHANNELS if palette == "paper" else compartments)}
    if palette == "paper":
        samples["Membrane and cytosol"] = dict.fromkeys(_CHANNELS[:2], 1.0)
        samples["Cytosol and nucleus"] = dict.fromkeys(_CHANNELS[1:], 1.0)
        samples["Membrane and nucleus"] = dict.fromkeys(_CHANNELS[::2], 1.0)
        samples["All three"] = dict.fromkeys(_CHANNELS, 1.0)
    else:
        samples["Several, by share of score"] = dict.fromkeys(compartments, 1.0)
    if any(fill(scores, compartments, palette) is _UNKNOWN for scores in drawn):
        samples["No score in these"] = {}
    return [
        (Node(meaning, "", "ellipse", fill(scores, compartments, palette)), meaning)
        for meaning, scores in samples.items()
    ]
