"""The help for the options that `reconstruct` and the drop-in commands spell differently."""

from typing import Annotated

from cellwiring.api.options import Help

EDGE_PENALTY = "Divide every weight by this, which favours shorter paths."
ADDITIVE = "Take weights as costs to add up, and rank the cheapest path first."
INNER_RECEPTORS = "Let a path pass through other receptors."
INNER_REGULATORS = "Let a path pass through other regulators."
INCLUDE_TIES = "Also give the paths that tie with the k-th."
LARGEST_COMPONENT = "Keep only the largest weakly connected component."
PAGERANK = "Weight each edge by its flux in a walk that restarts at the receptors."
RESTART = "PageRank: the chance of a restart at each step."
EPSILON = "PageRank: stop when no protein's value changes by this share of itself."
MAX_ITERATIONS = "PageRank: stop after so many iterations."

MaxHops = Annotated[int | None, Help("Rank only paths of at most this many edges.")]
