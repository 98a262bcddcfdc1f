"""The compiled loop of a walk through loop-free models.

Such a model has one fixed point, which simulation reaches. So a move is judged by passing the change at one
species downstream, at a cost that does not grow with the network.
"""

from typing import NamedTuple

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.jit import kernel, step

NONE = -1


class Wiring(NamedTuple):
    """A problem by numbers. A link leads from a species to the output of any candidate that reads it."""

    first_gate: Offsets
    """For each species, where the gates into it begin."""
    sources: Offsets
    """Shape (gates, width): the species that a gate reads. A narrower gate repeats one."""
    negations: Offsets
    """Of the same shape: all bits set where the input is negated."""
    links: Offsets
    """Of the same shape."""
    first_link: Offsets
    """For each species, where the links out of it begin."""
    targets: Offsets
    penalties: Floats
    stimulated: Offsets
    """Shape (species, words of 64 conditions)."""
    allowed: Offsets
    readout: Offsets
    """For each species, its number as a readout, or NONE."""
    errors: Floats
    """As in the scorer."""


class Walk(NamedTuple):
    """A model, its fixed point, and working space."""

    selection: Flags
    gates: Offsets
    """The selected gates into each species, from its `first_gate` on."""
    gate_count: Offsets
    link_uses: Offsets
    active: Offsets
    """Shape (species, words)."""
    accepted: Offsets
    """`active` as it was before the move."""
    queue: Offsets
    queued: Flags
    changed: Offsets
    has_changed: Flags


class Moves(NamedTuple):
    """For each move: at which species, the gate to add or NONE, and which of its gates to drop."""

    species: Offsets
    add: Offsets
    drop: Floats
    """A place among the selected gates, from 0 to below 1. None is dropped if it is negative."""
    slack: Floats
    """By how much the move may raise the cost."""


@step
def _flip(wiring: Wiring, walk: Walk, species: int, gate: int) -> None:
    if gate == NONE:
        return
    first = wiring.first_gate[species]
    end = first + walk.gate_count[species]
    change = -1 if walk.selection[gate] else 1
    walk.selection[gate] = change > 0
    walk.gate_count[species] += change
    for k in range(wiring.links.shape[1]):
        walk.link_uses[wiring.links[gate, k]] += change
    if change > 0:
        walk.gates[end] = gate
    else:
        while walk.gates[first] != gate:
            first += 1
        walk.gates[first] = walk.gates[end - 1]


@step
def _enqueue(walk: Walk, species: int, end: int) -> int:
    """The queue is a ring whose length is a power of two. Returns its new end."""
    if walk.queued[species]:
        return end
    walk.queued[species] = True
    walk.queue[end & (len(walk.queue) - 1)] = species
    return end + 1


@step
def _closes_loop(wiring: Wiring, walk: Walk, species: int, gate: int) -> bool:
    """Whether the species lies upstream of an input of the gate."""
    head = end = 0
    for k in range(wiring.sources.shape[1]):
        if not walk.link_uses[wiring.links[gate, k]]:
            end = _enqueue(walk, wiring.sources[gate, k], end)
    while head < end and not walk.queued[species]:
        first = wiring.first_gate[walk.queue[head]]
        for place in range(first, first + walk.gate_count[walk.queue[head]]):
            for k in range(wiring.sources.shape[1]):
                end = _enqueue(walk, wiring.sources[walk.gates[place], k], end)
        head += 1
    found: bool = walk.queued[species]
    for place in range(end):
        walk.queued[walk.queue[place]] = False
    return found


@step
def _update(wiring: Wiring, walk: Walk, species: int) -> bool:
    """Set a species from its gates, and return whether that changed it."""
    first, difference = wiring.first_gate[species], 0
    for word in range(walk.active.shape[1]):
        value = wiring.stimulated[species, word]
        for place in range(first, first + walk.gate_count[species]):
            gate, fires = walk.gates[place], -1
            for k in range(wiring.sources.shape[1]):
                fires &= walk.active[wiring.sources[gate, k], word] ^ wiring.negations[gate, k]
            value |= fires
        value &= wiring.allowed[species, word]
        difference |= value ^ walk.active[species, word]
        walk.active[species, word] = value
    return difference != 0


@step
def _propagate(wiring: Wiring, walk: Walk, start: int) -> int:
    """Reach the fixed point after a move at `start`. Lists the species that changed, and counts them."""
    head, end, count = 0, _enqueue(walk, start, 0), 0
    while head < end:
        species = walk.queue[head & (len(walk.queue) - 1)]
        walk.queued[species] = False
        head += 1
        if _update(wiring, walk, species):
            if not walk.has_changed[species]:
                walk.has_changed[species], walk.changed[count] = True, species
                count += 1
            for link in range(wiring.first_link[species], wiring.first_link[species + 1]):
                if walk.link_uses[link]:
                    end = _enqueue(walk, wiring.targets[link], end)
    return count


@step
def _rise_in_error(wiring: Wiring, walk: Walk, species: int) -> float:
    rise, readout = 0.0, wiring.readout[species]
    for word in range(0 if readout == NONE else walk.active.shape[1]):
        new, old = walk.active[species, word], walk.accepted[species, word]
        for byte in range(8 if new != old else 0):
            rise += (
                wiring.errors[word, readout, byte, (new >> (8 * byte)) & 255]
                - wiring.errors[word, readout, byte, (old >> (8 * byte)) & 255]
            )
    return rise


@kernel
def make_moves(wiring: Wiring, walk: Walk, moves: Moves) -> None:
    """Make each move that closes no loop and stays within its slack."""
    for m in range(len(moves.species)):
        species, new, old, rise = moves.species[m], moves.add[m], NONE, 0.0
        if new != NONE:
            if walk.selection[new] or _closes_loop(wiring, walk, species, new):
                continue
            rise += wiring.penalties[new]
        if moves.drop[m] >= 0 and walk.gate_count[species]:
            old = walk.gates[wiring.first_gate[species] + int(moves.drop[m] * walk.gate_count[species])]
            rise -= wiring.penalties[old]
        _flip(wiring, walk, species, old)
        _flip(wiring, walk, species, new)
        count = _propagate(wiring, walk, species)
        for place in range(count):
            rise += _rise_in_error(wiring, walk, walk.changed[place])

        kept, lost = walk.active, walk.accepted
        if rise > moves.slack[m]:
            kept, lost = lost, kept
            _flip(wiring, walk, species, new)
            _flip(wiring, walk, species, old)
        for place in range(count):
            walk.has_changed[walk.changed[place]] = False
            for word in range(kept.shape[1]):
                lost[walk.changed[place], word] = kept[walk.changed[place], word]
