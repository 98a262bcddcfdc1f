"""ARACNe (Margolin et al. 2006) and CLR (Faith et al. 2007), on mutual information from rank correlations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork, distances
from cellwiring.engine.logic.candidates.integration import Claim
from cellwiring.engine.logic.inference.observations import Observations

TIE = 1e-9
"""Designed experiments tie exactly, and rounding must not decide an edge."""


def correlations(observed: Observations) -> Floats:
    """Spearman's rho over the conditions where both are known; 0 for a constant and the diagonal."""
    rho: Floats = np.nan_to_num(pd.DataFrame(observed.values).corr("spearman", min_periods=3).to_numpy())
    np.fill_diagonal(rho, 0)
    return rho


def mutual_information(rho: Floats) -> Floats:
    """That of a normal distribution with this correlation: -ln(1 - rho^2) / 2."""
    return -np.log1p(-np.minimum(rho**2, 0.999999)) / 2


def aracne(information: Floats) -> Floats:
    """The information of each pair, or 0 if a third variable shares more with both."""
    indirect = np.array([np.minimum(row, information).max(axis=1) for row in information])
    return np.where((information > TIE) & (indirect <= information + TIE), information, 0)


def clr(information: Floats) -> Floats:
    """sqrt(z_i^2 + z_j^2), where z_i is the pair's standard score among those of variable i, if positive."""
    excess = information - information.mean(axis=1, keepdims=True)
    spread = information.std(axis=1, keepdims=True)
    z = np.divide(excess, spread, out=np.zeros_like(excess), where=excess > TIE)
    scores: Floats = np.hypot(z, z.T)
    return scores


def oriented(observed: Observations, scores: Floats, rho: Floats, pkn: LogicNetwork) -> Iterator[Claim]:
    """Each scoring pair in both directions, but not into a stimulus or against a path of the PKN."""
    targets = pkn.targets()
    downstream = [distances([name], targets) for name in observed.names]
    for tail, head in np.argwhere(scores > 0):
        source = Input(observed.names[tail], -1 if rho[tail, head] < 0 else 1)
        if head >= observed.stimuli and source.species not in downstream[head]:
            yield Claim(Gate(observed.names[head], (source,)), float(scores[tail, head]))
