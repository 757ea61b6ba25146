"""Counting votes: base(c) = sum over members u of w_u * rankscore(rank of c in u's list)."""

import numpy as np

from cdx_sem.aggregation.arrays import Flags, Floats, Ints


def first_mentions(slots: Ints, members: Ints) -> Flags:
    """[group, entry]: False where the member has already named that slot, at no worse a rank.

    Entries must be sorted by member, then rank.
    """
    first = np.ones(slots.shape, bool)
    for lag in range(1, int(np.bincount(members).max())):
        same_member = members[lag:] == members[:-lag]
        first[:, lag:] &= ~(same_member & (slots[:, lag:] == slots[:, :-lag]))
    return first


def sum_by_slot(values: Floats | Flags, slots: Ints, size: int) -> Floats:
    """[group, slot] from [group, entry] values. A single row of `slots` serves every group."""
    groups = len(values)
    cells = slots + size * np.arange(groups)[:, None]
    sums = np.bincount(cells.ravel(), values.ravel(), groups * size)
    return sums.reshape(groups, size).astype(np.float64, copy=False)
