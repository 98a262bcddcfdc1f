"""A trained model as a diagram, from the stimuli down to the readouts."""

from dataclasses import replace
from typing import Any

from cellwiring.api.output.diagram.diagram import INK, Diagram, Key, Link, Node, Tier
from cellwiring.api.results.continuous import ContinuousRun
from cellwiring.api.results.text import scalars
from cellwiring.api.results.training import TrainingRun
from cellwiring.engine.data.logic_network import distances
from cellwiring.engine.errors import InputError

MOST_PKN_GATES = 2_000
ADDED = "#d55e00"
_STIMULUS, _READOUT, _INHIBITED, _CURATED = "#a6dcc0", "#b5d3f2", "#882255", "#3d444d"
_FAINT = "#b4bac1"


def model_diagram(run: TrainingRun | ContinuousRun) -> Diagram:
    """A gate of one input is a link, and one of several is a node. A link's width shows its signal."""
    cast = dict(zip(("stimulus", "inhibited", "readout"), run.roles, strict=True))
    gates, trained = run.table(run.TABLES[0]).to_dict("records"), run.kind == "run"
    if not trained and len(gates) > MOST_PKN_GATES:
        raise InputError(
            f"A PKN of over {MOST_PKN_GATES:,} gates is not drawn. Cut it by `build pkn`, or export graphml."
        )
    named = {name for gate in gates for name in (*gate["inputs"], gate["output"])}
    species = sorted({*named, *(name for names in cast.values() for name in names)})
    nodes = {name: _species(name, [role for role in cast if name in cast[role]]) for name in species}
    first = run.summary["fitted_times"][0]
    widest = max((gate["signal"] for gate in gates if gate.get("signal", 0) > 0), default=0)
    links = []
    for gate in gates:
        data = scalars({key: gate[key] for key in gate if key not in ("inputs", "signs", "output")})
        colour = ADDED if gate["origin"] == "added" else _CURATED
        width = 0.35 + 2.6 * gate["signal"] / widest if widest else 1.1
        colour = _FAINT if widest and gate["signal"] < widest / 10 and colour != ADDED else colour
        link = Link("", gate["output"], "arrow", colour, width, gate.get("time", first) > first, data)
        if len(gate["inputs"]) > 1:
            joint = f"#{gate['rule']}"  # no species' name starts like that
            nodes[joint] = Node(joint, "AND", "gate", ((colour, 1.0),), colour, data={"kind": "gate", **data})
            links.append(replace(link, tail=joint, data=data | {"sign": 1}))
            link = replace(link, head=joint, tip="none")
        for name, sign in zip(gate["inputs"], gate["signs"], strict=True):
            links.append(
                replace(link, tail=name, tip="bar" if sign < 0 else link.tip, data=data | {"sign": sign})
            )
    targets = {name: [link.head for link in links if link.tail == name] for name in nodes}
    fed = {link.head for link in links}
    distance = distances([name for name in nodes if name not in fed], targets)
    links.sort(key=lambda link: distance.get(link.tail, len(nodes)))
    unlinked = [nodes.pop(name) for name in species if name not in named]
    stimuli = [nodes.pop(name) for name in cast["stimulus"] if name in nodes]
    tiers = [Tier(stimuli), Tier(list(nodes.values())), Tier(unlinked, "No gate" if unlinked else "")]
    species_key, logic_key = _legend(links)
    inputs: list[tuple[Node | Link, str]] = [(_species("", ["stimulus"]), "Nothing regulates it")]
    return Diagram(tiers, links, [species_key if trained else inputs, logic_key])


def _species(name: str, parts: list[str]) -> Node:
    colours = [colour for role, colour in (("stimulus", _STIMULUS), ("readout", _READOUT)) if role in parts]
    fill = [(colour, 1 / len(colours)) for colour in colours] or [("#ffffff", 1.0)]
    border: tuple[Any, ...] = (_INHIBITED, 2.0) if "inhibited" in parts else (INK, 0.6)
    shape: Any = "rectangle" if "stimulus" in parts else "ellipse"
    data = {"kind": "species", "role": "|".join(parts) or "hidden"}
    return Node(name, name, shape, fill, border[0], border[1], data)


def _legend(links: list[Link]) -> Key:
    meanings = {"stimulus": "Stimulus", "readout": "Readout", "inhibited": "Inhibited in some conditions"}
    species: list[tuple[Node | Link, str]] = [(_species("", [role]), text) for role, text in meanings.items()]
    plain = Link("", "", "arrow", _CURATED, 1.1)
    logic: list[tuple[Node | Link, str]] = [(plain, "Activates"), (replace(plain, tip="bar"), "Inhibits")]
    if any(link.colour == ADDED for link in links):
        logic.append((replace(plain, colour=ADDED), "Added to prior knowledge"))
    if any(link.data.get("signal") for link in links):
        logic += [
            (replace(plain, width=2.6), "Carries much signal"),
            (replace(plain, width=0.4, colour=_FAINT), "Little"),
        ]
    if any(link.dashed for link in links):
        logic.append((replace(plain, dashed=True), "Takes over at a later time"))
    return [species, logic]
