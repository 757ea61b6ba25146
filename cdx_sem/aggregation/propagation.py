"""Letting similar concepts support each other. Only those that a group nominated take part.

`similarity[i, j]` is how much a vote for i supports j. `base` is 0 wherever `nominated` is False.
"""

import numpy as np

from cdx_sem.aggregation.arrays import Flags, Floats

_LEAST_EDGE = 1e-9
_ITERATE_FROM_GROUPS = 8
_ITERATE_UP_TO_DAMPING = 0.7
_ITERATION_ERROR = 1e-12
_STEPS_BETWEEN_CHECKS = 7


def direct(base: Floats, nominated: Flags, similarity: Floats) -> Floats:
    """score(j) = sum over nominated i of base(i) * sim(i, j)."""
    return (base @ similarity) * nominated


def pagerank(base: Floats, nominated: Flags, similarity: Floats, damping: float) -> Floats:
    """Personalised PageRank without self-loops. Each group's scores sum to 1.

    A concept with no edge hands its mass back in proportion to `base`, as in networkx. Since
    restarts are shared out in that same proportion, the scores are those of
    y = base + damping * y P, scaled to sum to 1, where P's rows for such concepts are 0.
    """
    edges = _edges(similarity)
    shares = _shares(edges, nominated, damping)
    if len(base) >= _ITERATE_FROM_GROUPS and damping <= _ITERATE_UP_TO_DAMPING:
        scores = _iterate(base, edges, shares, damping) * nominated
    else:
        scores = np.zeros_like(base)
        for group, members in enumerate(nominated):
            at = np.flatnonzero(members)
            step = shares[group, at, None] * edges[np.ix_(at, at)]
            scores[group, at] = np.linalg.solve(np.eye(len(at)) - step.T, base[group, at])
        scores = np.maximum(scores, 0)
    scores /= scores.sum(axis=1, keepdims=True)
    return scores


def direct_flows(base: Floats, nominated: Flags, similarity: Floats) -> Floats:
    """For one group, [i, j]: the part of j's score that came from i. Columns sum to the scores."""
    return base[:, None] * similarity * nominated


def pagerank_flows(
    base: Floats, nominated: Flags, similarity: Floats, damping: float, scores: Floats
) -> Floats:
    """As `direct_flows`. The diagonal is what restarts bring, in proportion to own votes."""
    edges = _edges(similarity)
    sent = scores * _shares(edges, nominated[None], damping)[0]
    flows: Floats = sent[:, None] * edges * nominated
    np.fill_diagonal(flows, (1 - flows.sum()) * base / base.sum())
    return flows


def _edges(similarity: Floats) -> Floats:
    edges = np.where(similarity < _LEAST_EDGE, 0.0, similarity)
    np.fill_diagonal(edges, 0.0)
    return edges


def _shares(edges: Floats, nominated: Flags, damping: float) -> Floats:
    """[group, i]: the part of i's score that goes along an edge of weight 1."""
    leaving = nominated.astype(np.float64) @ edges.T
    return np.divide(damping, leaving, out=np.zeros_like(leaving), where=nominated & (leaving > 0))


def _iterate(base: Floats, edges: Floats, shares: Floats, damping: float) -> Floats:
    """All groups at once, as matrix products. Each step shrinks the error by `damping` or more.

    Starting from the right total makes that much quicker for most groups, which then drop out.
    What reaches a concept that the group did not nominate goes no further, as its share is 0.
    """
    result = np.empty_like(base)
    waiting = np.arange(len(base))
    scores = np.where(shares > 0, base / (1 - damping), base)
    while len(waiting):
        for _ in range(_STEPS_BETWEEN_CHECKS):
            before = scores
            scores = (before * shares) @ edges
            scores += base
        change = np.einsum("gs,gs->g", np.abs(scores - before), shares > 0)
        going_on = change > _ITERATION_ERROR * base.sum(axis=1)
        result[waiting] = scores
        waiting, scores, base, shares = (each[going_on] for each in (waiting, scores, base, shares))
    return result
