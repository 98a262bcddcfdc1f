"""From a gate of the compressed network to the curated gates that it stands for."""

from collections.abc import Iterable, Set

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.logic.candidates.integration import signed_reach, signed_targets


def map_back(gates: Iterable[Gate], pkn: LogicNetwork, bypassed: Set[str]) -> dict[Gate, tuple[Gate, ...]]:
    """For each gate, the PKN's gates on its routes: all of the right sign, through bypassed species."""
    kept = set(pkn.species) - bypassed
    targets = signed_targets(pkn)
    sources: dict[str, set[Input]] = {name: set() for name in pkn.species}
    for name, outputs in targets.items():
        for output, sign in outputs:
            sources[output].add(Input(name, sign))

    def behind(gate: Gate) -> tuple[Gate, ...]:
        # Starting from each input's own sign, a route is right if it arrives with the sign 1.
        left = {step for read in gate.inputs for step in signed_reach(read, targets, kept)}
        ahead = signed_reach(Input(gate.output, 1), sources, kept)
        return tuple(
            curated
            for curated in pkn.gates
            if any(
                Input(name, so_far) in left and Input(curated.output, so_far * sign) in ahead
                for name, sign in curated.inputs
                for so_far in (1, -1)
            )
        )

    return {gate: behind(gate) for gate in gates}
