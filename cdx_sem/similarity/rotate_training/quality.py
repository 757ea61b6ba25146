"""How well trained vectors predict triples that they have not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cdx_sem.similarity.rotate_training.triples import BROADER_RELATION, Rows

Table = NDArray[np.float32]
"""A row for each entity or relation, whose real and imaginary parts alternate."""

_ENTITIES_AT_ONCE = 4096
_RANDOM_CONCEPTS = 100


@dataclass(frozen=True)
class Quality:
    """The figures are None where the graph is too small to hold anything out."""

    held_out: int
    mrr: float | None
    hits_at_10: float | None
    parent_nearer: float | None
    """How often a held-out parent is nearer to its child than a random concept is."""


def quality(entities: Table, relations: Table, held: Rows, known: Rows, concepts: int) -> Quality:
    if not len(held):
        return Quality(0, None, None, None)
    ranks = filtered_ranks(entities, relations, held, known)
    edges = held[held[:, 1] == BROADER_RELATION]
    nearer = parent_nearer(entities[:concepts], edges[:, 0], edges[:, 2]) if len(edges) else None
    return Quality(len(held), float(np.mean(1 / ranks)), float(np.mean(ranks <= 10)), nearer)


def filtered_ranks(
    entities: Table, relations: Table, held: Rows, known: Rows
) -> NDArray[np.float64]:
    """The rank of each tail, then of each head, among the entities that make no `known` triple.

    `known` includes `held`. A tie counts half.
    """
    points, turns = entities.view(np.complex64), relations.view(np.complex64)[held[:, 1]]
    turned = np.concatenate([points[held[:, 0]] * turns, points[held[:, 2]] * turns.conj()])
    queries = turned.view(np.float32)
    targets = entities[np.concatenate([held[:, 2], held[:, 0]])]
    # Squared distances, less the query's own squared length.
    to_beat = (targets * (targets - 2 * queries)).sum(axis=1, keepdims=True)
    answers = _answers(held, known) + _answers(held[:, ::-1], known[:, ::-1])
    askers = np.repeat(np.arange(len(answers)), [len(each) for each in answers])
    right = np.concatenate(answers)
    ranks = np.ones(len(queries))
    for start in range(0, len(entities), _ENTITIES_AT_ONCE):
        part = entities[start : start + _ENTITIES_AT_ONCE]
        rivals = np.square(part).sum(axis=1) - 2 * queries @ part.T
        here = (start <= right) & (right < start + len(part))
        rivals[askers[here], right[here] - start] = np.inf
        ranks += (rivals < to_beat).sum(axis=1) + (rivals == to_beat).sum(axis=1) / 2
    return ranks


def parent_nearer(points: Table, children: NDArray[np.int64], parents: NDArray[np.int64]) -> float:
    """The share of draws in which a parent is nearer to its child than a random other point."""
    random = np.random.default_rng(0)
    wins = []
    for child, parent in zip(children, parents, strict=True):
        others = random.integers(len(points), size=_RANDOM_CONCEPTS)
        others = others[(others != child) & (others != parent)]
        distances = np.linalg.norm(points[[parent, *others]] - points[child], axis=1)
        wins.append(distances[0] < distances[1:])
    return float(np.concatenate(wins).mean())


def _answers(held: Rows, known: Rows) -> list[NDArray[np.int64]]:
    """For each held triple, every known tail of its head and relation."""
    keys, wanted = (rows[:, 0] << 32 | rows[:, 1] for rows in (known, held))
    order = np.argsort(keys)
    starts, ends = np.searchsorted(keys[order], [wanted, wanted + 1])
    return [known[order[start:end], 2] for start, end in zip(starts, ends, strict=True)]
