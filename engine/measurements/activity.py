"""The activity of transcription factors, by decoupler's ULM (Badia-i-Mompel et al. 2022)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from cellwiring.engine.arrays import Floats, Offsets, Texts, positions
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.data.table import Findings, Table
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.measurements.significance import adjusted


class Activities(NamedTuple):
    """Each array has the shape (factors, samples). A factor that a sample cannot score has NaN there."""

    factors: Texts
    targets: Offsets
    score: Floats
    p_value: Floats
    padj: Floats


def ulm(genes: ProteinValues, regulons: SignedNetwork, min_targets: int = 5) -> Activities:
    """The t value of b in y = a + b x, over all n genes that a sample measured.

    y holds their values, and x the factor's signed weight for its targets and 0 for the rest. With r the
    correlation of x and y, that is r sqrt((n - 2) / (1 - r^2)). P-values are two-sided.
    """
    factors, row = np.unique(regulons.tail, return_inverse=True)
    shape = len(factors), len(regulons.proteins)
    x = sparse.csr_array((regulons.sign * regulons.weight, (row, regulons.head)), shape=shape)
    x.eliminate_zeros()
    n = (~np.isnan(genes.values)).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.nansum(genes.values, axis=0) / n
        y = genes.values_of(regulons.proteins, np.nan) - mean
        seen = (~np.isnan(y)).astype(np.float64)
        spread_x = x.power(2) @ seen - (x @ seen) ** 2 / n
        spread_y = np.nansum((genes.values - mean) ** 2, axis=0)
        r = x @ np.nan_to_num(y) / np.sqrt(spread_x * spread_y)
        score = r * np.sqrt((n - 2) / np.maximum(1 - r**2, np.finfo(float).eps))
    targets = (x.astype(np.bool_) @ seen).astype(np.int64)
    varied = np.fmax.reduce(genes.values) > np.fmin.reduce(genes.values)
    score[(targets < min_targets) | ~np.isfinite(score) | (n < 3) | ~varied] = np.nan
    kept = ~np.isnan(score).all(axis=1)
    p_value = 2 * special.stdtr(np.maximum(n - 2, 1), -np.abs(score[kept]))
    padj = np.column_stack([adjusted(column) for column in p_value.T])
    return Activities(regulons.proteins[factors[kept]], targets[kept], score[kept], p_value, padj)


def activity_findings(genes: ProteinValues, regulons: SignedNetwork, min_targets: int) -> Findings:
    """A row for each factor in each sample, the strongest first."""
    found, total = ulm(genes, regulons, min_targets), len(np.unique(regulons.tail))
    if not len(found.factors):
        targets = regulons.proteins[np.unique(regulons.head)]
        raise InputError(
            "No transcription factor can be scored. That needs values that vary, and "
            f"{min_targets} measured targets "
            f"(`min_targets`). Of the {len(targets):,} targets ({listing(targets, 3)}), "
            f"{np.count_nonzero(positions(targets, genes.proteins) >= 0):,} are measured."
        )
    factor, sample = np.nonzero(~np.isnan(found.score))
    order = np.lexsort((-np.abs(found.score[factor, sample]), sample))
    cell = factor[order], sample[order]
    columns = {"tf": found.factors[cell[0]], "sample": np.array(genes.samples, dtype=object)[cell[1]]}
    columns |= {name: getattr(found, name)[cell] for name in ("targets", "score", "p_value", "padj")}
    summary = {"factors": len(found.factors), "genes": len(genes.proteins), "samples": list(genes.samples)}
    skipped = np.setdiff1d(regulons.proteins[np.unique(regulons.tail)], found.factors)
    notice = (
        f"Skipped {len(skipped):,} of the {total:,} factors, which have under {min_targets} "
        "measured targets: "
        f"{listing(skipped, 5)}."
    )
    table = Table("activities", "Activity", columns, species=("tf",))
    return Findings([table], summary | {"signed": genes.signed}, [notice] if len(skipped) else [])
