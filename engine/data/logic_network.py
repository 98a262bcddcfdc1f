"""Logic networks: species joined by AND gates. The gates into one species are ORed."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Self


class Input(NamedTuple):
    """A species as a gate reads it: as it is (sign 1) or negated (sign -1)."""

    species: str
    sign: int


@dataclass(frozen=True, order=True)
class Gate:
    """The AND of `inputs` switches `output` on. A plain link is a gate with one input."""

    output: str
    inputs: tuple[Input, ...]

    @classmethod
    def of(cls, inputs: Iterable[Input], output: str) -> Self:
        """The gate in canonical form, with its inputs distinct and sorted."""
        return cls(output, tuple(sorted(set(inputs))))

    @property
    def species(self) -> tuple[str, ...]:
        """The species that it reads, and its output."""
        return (*(name for name, _ in self.inputs), self.output)

    def includes(self, other: "Gate") -> bool:
        """Whether it has the other gate's output and all of its inputs."""
        return self.output == other.output and set(self.inputs).issuperset(other.inputs)

    @property
    def rule(self) -> str:
        """The gate spelled like `A+!B=C`."""
        return "+".join(("!" if sign < 0 else "") + name for name, sign in self.inputs) + "=" + self.output


@dataclass(frozen=True)
class LogicNetwork:
    """A prior-knowledge network (PKN), a set of candidate gates or a model. Both tuples are sorted."""

    species: tuple[str, ...]
    gates: tuple[Gate, ...]

    @classmethod
    def of(cls, gates: Iterable[Gate], species: Iterable[str] = ()) -> Self:
        """The network in canonical form; `species` adds those that no gate names."""
        distinct = sorted(set(gates))
        named = {name for gate in distinct for name in gate.species}
        return cls(tuple(sorted(named.union(species))), tuple(distinct))

    @property
    def size(self) -> int:
        """The number of inputs of all gates."""
        return sum(len(gate.inputs) for gate in self.gates)

    def has_loop(self, *, only_activations: bool = False) -> bool:
        order: TopologicalSorter[str] = TopologicalSorter()
        for gate in self.gates:
            order.add(gate.output, *(name for name, sign in gate.inputs if sign > 0 or not only_activations))
        try:
            order.prepare()
        except CycleError:
            return True
        return False

    def targets(self) -> dict[str, set[str]]:
        """For each species, the outputs of the gates that read it."""
        targets: dict[str, set[str]] = {name: set() for name in self.species}
        for gate in self.gates:
            for name, _ in gate.inputs:
                targets[name].add(gate.output)
        return targets

    def sources(self) -> dict[str, set[str]]:
        """For each species, the species that its gates read."""
        sources: dict[str, set[str]] = {name: set() for name in self.species}
        for gate in self.gates:
            sources[gate.output].update(name for name, _ in gate.inputs)
        return sources


def distances(
    starts: Iterable[str], neighbours: Mapping[str, Iterable[str]], barred: Container[str] = ()
) -> dict[str, int]:
    """The fewest links from `starts` to each species that they reach without entering a barred one."""
    distance = dict.fromkeys(starts, 0)
    queue = list(distance)
    for name in queue:
        for neighbour in neighbours[name]:
            if neighbour not in distance and neighbour not in barred:
                distance[neighbour] = distance[name] + 1
                queue.append(neighbour)
    return distance
