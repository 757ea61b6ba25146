"""Exact unit-cost edit distances between the trees of a `Forest`.

This is Zhang and Shasha's recurrence (1989), cut down for trees of depth two. A root's label never
equals that of another kind of node, so some best mapping pairs the two roots, and one table over
the remaining nodes is enough. The subtree distances that it needs are distances between two lists
of leaves, and are worked out only where they could win.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdx_sem.base.compiled import Kernel
from cdx_sem.similarity.trees import Forest

_MOST_INTERPRETED_CELLS = 400_000


def tree_distances(forest: Forest, a: NDArray[np.int32], b: NDArray[np.int32]) -> NDArray[np.int32]:
    """The distance of each pair of trees. Trees at different positions have different roots."""
    rows, columns = (forest.starts[side + 1] - forest.starts[side] + 1 for side in (a, b))
    cells = rows * columns
    table = np.empty(cells.max(initial=0), np.int32)
    line = np.empty(columns.max(initial=0), np.int32)
    found = np.empty(len(a), np.int32)
    a, b = np.ascontiguousarray(a, np.int32), np.ascontiguousarray(b, np.int32)
    trees = (forest.starts, forest.labels, forest.leaves)
    small = bool(cells.sum() < _MOST_INTERPRETED_CELLS)
    _PAIRS.run(*trees, a, b, table, line, found, small=small)
    return found


def nearest_distances(
    forest: Forest, sample: NDArray[np.int32], among: NDArray[np.int32]
) -> NDArray[np.int32]:
    """For each tree of `sample`, the exact distance to the nearest other tree of `among`."""
    sizes = forest.sizes
    owners = np.repeat(np.arange(len(sizes)), sizes)
    keys, times = np.unique(forest.labels.astype(np.int64) << 32 | owners, return_counts=True)
    label_count = int(forest.labels.max(initial=0)) + 1
    postings = (
        np.searchsorted(keys >> 32, np.arange(label_count + 1)),
        (keys & 0xFFFFFFFF).astype(np.int32),
        times.astype(np.int32),
    )
    widest = int(sizes.max()) + 1
    table = np.empty((int(sizes[sample].max()) + 1) * widest, np.int32)
    scratch = (table, *(np.zeros(size, np.int32) for size in (widest, label_count, len(sizes))))
    found = np.empty(len(sample), np.int32)
    trees = (forest.starts, forest.labels, forest.leaves)
    small = len(sample) * len(forest.labels) < _MOST_INTERPRETED_CELLS
    _NEAREST.run(*trees, *postings, sample, among, *scratch, found, small=small)
    return found


def _list_distance(labels: Any, first: int, n: int, second: int, m: int, line: Any) -> int:
    """Levenshtein's distance between two runs of `labels`."""
    for y in range(m + 1):
        line[y] = y
    for x in range(n):
        diagonal, left = x, x + 1
        for y in range(m):
            above = line[y + 1]
            left = min(above + 1, left + 1, diagonal + (labels[first + x] != labels[second + y]))
            line[y + 1] = left
            diagonal = above
    return int(line[m])


def _distance(starts: Any, labels: Any, leaves: Any, a: int, b: int, table: Any, line: Any) -> int:
    """Cell (x, y) is the distance between the first x nodes of `a` and the first y of `b`."""
    if a == b:
        return 0
    first, second = starts[a], starts[b]
    n, m = starts[a + 1] - first, starts[b + 1] - second
    width = m + 1
    for y in range(width):
        table[y] = y
    for x in range(1, n + 1):
        label, own = labels[first + x - 1], leaves[first + x - 1]
        row, before = x * width, (x - 1 - own) * width
        table[row] = best = x
        for y in range(1, width):
            best = min(best, table[row - width + y]) + 1
            other = leaves[second + y - 1]
            paired = table[before + y - 1 - other] + (label != labels[second + y - 1])
            if own == 0 or other == 0:
                best = min(best, paired + own + other)
            elif paired + abs(own - other) < best:
                ours, theirs = first + x - 1 - own, second + y - 1 - other
                best = min(best, paired + _list_distance(labels, ours, own, theirs, other, line))
            table[row + y] = best
    return int(table[n * width + m]) + 1


def _pairs(
    starts: Any, labels: Any, leaves: Any, a: Any, b: Any, table: Any, line: Any, found: Any
) -> None:
    for pair in range(len(a)):
        found[pair] = _distance(starts, labels, leaves, a[pair], b[pair], table, line)


def _nearest(
    starts: Any,
    labels: Any,
    leaves: Any,
    posting_starts: Any,
    posting_trees: Any,
    posting_times: Any,
    sample: Any,
    among: Any,
    table: Any,
    line: Any,
    times: Any,
    bounds: Any,
    found: Any,
) -> None:
    """Each node of the larger tree costs 1 unless it is paired with an equal label. So that size,
    less the labels in common, is a lower bound, and only trees whose bound beats the best distance
    so far are compared.
    """
    for place in range(len(sample)):
        a = sample[place]
        size = starts[a + 1] - starts[a]
        for b in range(len(bounds)):
            bounds[b] = max(size, starts[b + 1] - starts[b]) + 1
        for node in range(starts[a], starts[a + 1]):
            times[labels[node]] += 1
        for node in range(starts[a], starts[a + 1]):
            label = labels[node]
            if times[label] > 0:
                for at in range(posting_starts[label], posting_starts[label + 1]):
                    bounds[posting_trees[at]] -= min(times[label], posting_times[at])
                times[label] = 0
        likeliest = -1
        for b in among:
            if b != a and (likeliest < 0 or bounds[b] < bounds[likeliest]):
                likeliest = b
        best = _distance(starts, labels, leaves, a, likeliest, table, line)
        for b in among:
            if b != a and bounds[b] < best:
                best = min(best, _distance(starts, labels, leaves, a, b, table, line))
        found[place] = best


_PAIRS = Kernel(_pairs, _list_distance, _distance)
_NEAREST = Kernel(_nearest, _list_distance, _distance)
