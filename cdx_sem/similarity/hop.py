"""Hop similarity: 1 / (1 + the shortest path over `broader` edges, taken as undirected)."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from cdx_sem.base.compiled import Kernel
from cdx_sem.base.method import Method
from cdx_sem.graph.graph import Graph
from cdx_sem.graph.packed import Lists
from cdx_sem.similarity.measure import Floats, Positions

NO_PATH_HOPS = 10
"""Cutting such pairs off altogether would bias PageRank against unlinked text."""

_FEW_PAIRS = 1500


class Hop:
    symmetric = True
    parameters: Mapping[str, float | str] = {}

    def __init__(self, neighbours: Lists) -> None:
        self._neighbours = neighbours

    def distances(self, a: Positions, b: Positions) -> Floats:
        hops = hop_counts(self._neighbours, a, b)
        return np.where(hops < 0, NO_PATH_HOPS, hops).astype(np.float64)

    def similarities(self, a: Positions, b: Positions) -> Floats:
        return 1 / (1 + self.distances(a, b))


def build(graph: Graph, _method: Method) -> Hop:
    return Hop(graph.hierarchy.neighbours)


def hop_counts(neighbours: Lists, a: Positions, b: Positions) -> Positions:
    """The length of each pair's shortest path; -1 where there is none, or a position is -1."""
    hops = np.full(len(a), -1, np.int32)
    known = np.flatnonzero((a >= 0) & (b >= 0))
    if len(known) == 0:
        return hops
    a, b = _busier_first(a[known], b[known])
    order = np.argsort(a, kind="stable")
    found = np.empty(len(known), np.int32)
    scratch = np.zeros((5, len(neighbours)), np.int32)
    _SEARCH.run(
        neighbours.starts,
        neighbours.values,
        a[order].astype(np.int32),
        b[order].astype(np.int32),
        found,
        *scratch,
        small=len(known) <= _FEW_PAIRS,
    )
    hops[known[order]] = found
    return hops


def shortest_path(graph: Graph, a: int, b: int) -> list[int]:
    """The concepts along one shortest path, always the same one; empty if there is none."""
    neighbours = graph.hierarchy.neighbours
    towards_b = {b: b}
    queue = deque([b])
    while queue and a not in towards_b:
        concept = queue.popleft()
        for neighbour in neighbours[concept].tolist():
            if neighbour not in towards_b:
                towards_b[neighbour] = concept
                queue.append(neighbour)
    path = [a] if a in towards_b else []
    while path and path[-1] != b:
        path.append(towards_b[path[-1]])
    return path


def _busier_first(a: Positions, b: Positions) -> tuple[Positions, Positions]:
    """Turn each pair so that searches start from the concepts that are in the most pairs."""
    _, inverse, counts = np.unique(np.append(a, b), return_inverse=True, return_counts=True)
    pairs_of_a, pairs_of_b = counts[inverse].reshape(2, -1)
    turn = pairs_of_b > pairs_of_a
    return np.where(turn, b, a), np.where(turn, a, b)


def _search(
    starts: Any,
    neighbours: Any,
    a: Any,
    b: Any,
    hops: Any,
    depth: Any,
    seen_a: Any,
    queue_a: Any,
    seen_b: Any,
    queue_b: Any,
) -> None:
    """Breadth-first search from both ends, for pairs sorted by `a`.

    The ball around `a` always holds whole levels, and is kept for all the pairs that share it.
    A `seen` array holds the number of the last search that reached each concept, so it is never
    cleared. While two balls of radii r and s are apart, their centres are over r + s hops apart;
    so the first contact in the next level gives exactly r + s + 1.
    """
    first = 0
    while first < len(a):
        end = first
        while end < len(a) and a[end] == a[first]:
            end += 1
        mark_a = first + 1
        seen_a[a[first]], depth[a[first]], queue_a[0] = mark_a, 0, a[first]
        head_a, tail_a, radius_a = 0, 1, 0
        for pair in range(first, end):
            found = depth[b[pair]] if seen_a[b[pair]] == mark_a else -1
            mark_b = pair + 1
            seen_b[b[pair]], queue_b[0] = mark_b, b[pair]
            head_b, tail_b, radius_b = 0, 1, 0
            while found < 0 and head_a < tail_a and head_b < tail_b:
                # Growing the ball around `a` also serves the pairs still to come.
                if tail_a - head_a <= (tail_b - head_b) * (end - pair):
                    radius_a += 1
                    level_end = tail_a
                    for at in range(head_a, level_end):
                        for concept in neighbours[starts[queue_a[at]] : starts[queue_a[at] + 1]]:
                            if seen_a[concept] != mark_a:
                                seen_a[concept], depth[concept] = mark_a, radius_a
                                queue_a[tail_a] = concept
                                tail_a += 1
                                if seen_b[concept] == mark_b:
                                    found = radius_a + radius_b
                    head_a = level_end
                else:
                    radius_b += 1
                    level_end = tail_b
                    for at in range(head_b, level_end):
                        for concept in neighbours[starts[queue_b[at]] : starts[queue_b[at] + 1]]:
                            if seen_a[concept] == mark_a:
                                found = radius_a + radius_b
                                break
                            if seen_b[concept] != mark_b:
                                seen_b[concept], queue_b[tail_b] = mark_b, concept
                                tail_b += 1
                        if found >= 0:
                            break
                    head_b = level_end
            hops[pair] = found
        first = end


_SEARCH = Kernel(_search)
