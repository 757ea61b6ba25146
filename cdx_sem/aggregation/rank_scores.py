"""What a vote at rank r is worth."""

from collections.abc import Callable

import numpy as np

from cdx_sem.aggregation.arrays import Floats, Ints

_RULES: dict[str, Callable[[Floats, float], Floats]] = {
    "1": lambda r, _longest: np.ones_like(r),
    "1/r": lambda r, _longest: 1 / r,
    "1/r2": lambda r, _longest: 1 / r**2,
    "borda": lambda r, longest: longest + 1 - r,
    "rrf": lambda r, _longest: 1 / (60 + r),
}


def rank_scores(rule: str, ranks: Floats, members: Ints) -> Floats:
    """For each entry of a case. A list with gaps in its ranks is as long as its last rank."""
    longest = max(np.bincount(members).max(), ranks.max())
    return _RULES[rule](ranks, float(longest))
