"""A model as BoolNet's `targets, factors` rules."""

from cellwiring.api.output.exports.boolean import boolean_model
from cellwiring.api.results.training import TrainingRun


def as_bnet(run: TrainingRun) -> str:
    """A stimulus keeps its value. A comment gives the true name of each species that had to be renamed."""
    model = boolean_model(run)
    ids = model.identifiers
    lines = ["targets, factors"]
    for name, gates in model.gates.items():
        terms = [
            " & ".join(("!" if sign < 0 else "") + ids[species] for species, sign in gate.inputs)
            for gate in gates
        ]
        factors = " | ".join(f"({term})" if "&" in term and len(terms) > 1 else term for term in terms)
        if ids[name] != name:
            lines.append(f"# {ids[name]} stands for {name}")
        lines.append(f"{ids[name]}, {ids[name] if name in model.stimuli else factors or 0}")
    return "\n".join(lines) + "\n"
