"""Placing the slots of each row from left to right, so that links are short and seldom cross."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cellwiring.engine.arrays import Floats

_STARTS, _SWEEPS = 24, 16
_CROSSING = 12.0
"""A crossing is as bad as this many points of a link's sideways run."""
_NEARLY_STRAIGHT = 18.0


@dataclass(frozen=True, eq=False)
class Grid:
    """Slots, each with a `row` and a `size`, and steps from `tail` to `head` with a `pull` to be upright."""

    row: np.ndarray
    size: Floats
    tail: np.ndarray
    head: np.ndarray
    pull: Floats

    @cached_property
    def rows(self) -> list[np.ndarray]:
        return [np.flatnonzero(self.row == number) for number in range(self.row.max() + 1)]

    @cached_property
    def width(self) -> float:
        """Some slack lets a chain run straight down."""
        packed = float(max(self.size[slots].sum() for slots in self.rows))
        return max(1.08 * packed, min(1.5 * packed, 420.0))

    @cached_property
    def pulls(self) -> list[tuple[np.ndarray, np.ndarray, Floats]]:
        """For each row, its ends of steps: the place in the row, the slot at the other end, and the pull."""
        near, far = np.concatenate([self.tail, self.head]), np.concatenate([self.head, self.tail])
        pull = np.tile(self.pull, 2)
        return [
            (slots.searchsorted(near[own]), far[own], pull[own])
            for number, slots in enumerate(self.rows)
            for own in [self.row[near] == number]
        ]


def columns(grid: Grid, *, thorough: bool) -> tuple[Floats, float]:
    """The centre of each slot, and the width of the whole.

    Row after row moves to the weighted mean of its neighbours. That finds only a local optimum, so it is done
    from several seeded starts at once, and the best is kept.
    """
    starts = _STARTS if thorough else 1
    x = np.random.default_rng(0).uniform(0, grid.width, (starts, len(grid.row)))
    order = list(range(len(grid.rows)))
    for sweep in range(_SWEEPS):
        for number in order if sweep % 2 else order[::-1]:
            _settle(grid, x, number, 0.7 if sweep < _SWEEPS - 3 else 0.3)
    best = min(x, key=lambda tried: _cost(grid, tried)) if thorough else x[0]
    if thorough:
        _straighten(grid, best)
    best -= (best - grid.size / 2).min()
    return best, float((best + grid.size / 2).max())


def _settle(grid: Grid, x: Floats, number: int, spread: float) -> None:
    """`spread` is the share of the row's spare room that is dealt out evenly, against bunching."""
    slots, (near, far, pull) = grid.rows[number], grid.pulls[number]
    inertia = 0.01  # keeps a slot without links where it is
    wish = inertia * x[:, slots]
    np.add.at(wish.T, near, (pull * x[:, far]).T)
    wish /= np.bincount(near, pull, len(slots)) + inertia
    order = np.argsort(wish, axis=1, kind="stable")
    spare = grid.width - grid.size[slots].sum()
    sizes = grid.size[slots][order] + spread * spare / len(slots)
    packed = sizes.cumsum(axis=1) - sizes / 2
    shift = np.take_along_axis(wish, order, 1) - packed
    # Neighbours do not overlap if their shifts ascend, as both of these envelopes do.
    shift = (np.maximum.accumulate(shift, 1) + np.minimum.accumulate(shift[:, ::-1], 1)[:, ::-1]) / 2
    np.put_along_axis(x, slots[order], packed + shift.clip(0, (1 - spread) * spare), 1)


def _cost(grid: Grid, x: Floats) -> float:
    down = grid.row[grid.tail] < grid.row[grid.head]
    upper, lower = np.where(down, grid.tail, grid.head), np.where(down, grid.head, grid.tail)
    cost = float((grid.pull * abs(x[upper] - x[lower])).sum())
    for number in range(len(grid.rows)):
        top, bottom = (x[ends[grid.row[upper] == number]] for ends in (upper, lower))
        cost += _CROSSING * ((top[:, None] < top) & (bottom[:, None] > bottom)).sum()
    return cost


def _straighten(grid: Grid, x: Floats) -> None:
    """Put linked slots that are nearly in line exactly so, wherever their rows have the room."""
    pairs = [pair for slots in grid.rows for pair in pairwise(slots[x[slots].argsort()].tolist())]
    after, before = dict(pairs), {right: left for left, right in pairs}

    def limit(slot: int, beside: dict[int, int], way: int, wall: float) -> float:
        edge = x[beside[slot]] - way * grid.size[beside[slot]] / 2 if slot in beside else wall
        return float(edge - way * grid.size[slot] / 2)

    column = [[slot] for slot in range(len(x))]
    for step in np.argsort(abs(x[grid.tail] - x[grid.head]) / grid.pull, kind="stable"):
        tail, head = grid.tail[step], grid.head[step]
        if column[tail] is column[head] or abs(x[tail] - x[head]) > _NEARLY_STRAIGHT:
            continue
        joined = column[tail] + column[head]
        least = max(limit(slot, before, -1, 0) for slot in joined)
        most = min(limit(slot, after, 1, grid.width) for slot in joined)
        if least <= most and len(set(grid.row[joined])) == len(joined):
            x[joined] = min(max(x[joined].mean(), least), most)
            for slot in joined:
                column[slot] = joined
