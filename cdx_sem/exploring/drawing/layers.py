"""Putting nodes in layers, and ordering each layer so that few edges cross."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from cdx_sem.exploring.drawing.linear import Program

Link = tuple[int, int]
Order = list[list[int]]

_PATIENCE = 6
_MOST_STARTS = 24
_EFFORT = 2400
"""Starts times slots: a larger diagram gets fewer tries, so that none takes long."""


@dataclass(frozen=True)
class Layering:
    """Slots are the nodes, and then one for each layer that an edge passes through."""

    order: Order
    """Each layer's slots, in order."""
    chains: list[list[int]]
    """For each edge, its slots from the earlier layer to the later."""

    @property
    def links(self) -> list[Link]:
        return [(chain[at - 1], chain[at]) for chain in self.chains for at in range(1, len(chain))]


def layered(size: int, edges: Sequence[Link], *, span: int, keep_order: bool) -> Layering:
    """Each edge leads `span` or more layers on, except that one which closes a cycle leads back.

    `keep_order` is for a tree, whose edges do not cross when taken in their own order.
    """
    forward = _without_cycles(size, edges)
    layer_of = _layers(size, forward, span)
    chains = []
    for start, end in forward:
        passed = range(layer_of[start] + 1, layer_of[end])
        chains.append([start, *range(len(layer_of), len(layer_of) + len(passed)), end])
        layer_of.extend(passed)
    links = Layering([], chains).links
    order = _walked(layer_of, links, None)
    if not keep_order:
        order = _least_crossed(order, layer_of, links)
    return Layering(order, chains)


def crossings(order: Order, links: Sequence[Link]) -> int:
    return _Crossings(order, links).total()


def _without_cycles(size: int, edges: Sequence[Link]) -> list[Link]:
    """Turn the edges that a depth-first search finds leading back."""
    onward: list[list[int]] = [[] for _ in range(size)]
    for start, end in edges:
        onward[start].append(end)
    finished: dict[int, int] = {}
    seen = set()
    stack = [(-1, iter(range(size)))]
    while stack:
        node, remaining = stack[-1]
        following = next((each for each in remaining if each not in seen), None)
        if following is None:
            finished[node] = len(finished)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, iter(onward[following])))
    return [(a, b) if finished[a] > finished[b] else (b, a) for a, b in edges]


def _layers(size: int, edges: Sequence[Link], span: int) -> list[int]:
    """The layers that make the edges shortest in total."""
    program = Program(size)
    for start, end in edges:
        program.require({end: 1, start: -1}, span)
        program.pay({end: 1, start: -1})
    program.pay(dict.fromkeys(range(size), 0.01 / size))
    return [round(layer) for layer in program.solve()]


def _walked(layer_of: list[int], links: Sequence[Link], chance: random.Random | None) -> Order:
    """Each layer in the order of a depth-first walk, which keeps connected slots together."""
    around: list[list[int]] = [[] for _ in layer_of]
    for start, end in links:
        around[start].append(end)
        around[end].append(start)
    stack = list(reversed(range(len(layer_of))))
    if chance:
        for slots in (stack, *around):
            chance.shuffle(slots)
    order: Order = [[] for _ in range(max(layer_of) + 1)]
    seen = set()
    while stack:
        slot = stack.pop()
        if slot not in seen:
            seen.add(slot)
            order[layer_of[slot]].append(slot)
            stack.extend(reversed(around[slot]))
    return order


def _least_crossed(first: Order, layer_of: list[int], links: Sequence[Link]) -> Order:
    chance = random.Random(0)
    best, fewest = first, crossings(first, links)
    for _ in range(max(1, min(_MOST_STARTS, _EFFORT // len(layer_of)))):
        if fewest == 0:
            break
        attempt = _Crossings(_walked(layer_of, links, chance), links)
        attempt.sweep()
        attempt.sift(chance)
        if attempt.total() < fewest:
            best, fewest = attempt.order, attempt.total()
    return best


class _Crossings:
    """An order being improved, with the links between each two layers as a matrix."""

    def __init__(self, order: Order, links: Sequence[Link]) -> None:
        self.order = [list(layer) for layer in order]
        place = {slot: (at, i) for at, layer in enumerate(order) for i, slot in enumerate(layer)}
        sizes = [0, *map(len, order), 0]
        self._into = [np.zeros((sizes[at], sizes[at + 1])) for at in range(len(order) + 1)]
        for start, end in links:
            layer, column = place[end]
            self._into[layer][place[start][1], column] += 1

    def total(self) -> int:
        return round(sum(np.triu(_pair_costs(matrix), 1).sum() for matrix in self._into))

    def sweep(self) -> None:
        """Sort each layer by the mean place of its slots' neighbours, down and up again."""
        layers = range(len(self.order))
        for _ in range(3):
            for at in layers:
                self._arrange(at, _by_barycentre(self._into[at].T))
            for at in reversed(layers):
                self._arrange(at, _by_barycentre(self._into[at + 1]))

    def sift(self, chance: random.Random) -> None:
        """Move each slot to one of its best places in its layer, until that stops helping.

        Moves that gain nothing are made too, since they often open the way for the next layer.
        """
        before, in_vain = self.total(), 0
        while before and in_vain < _PATIENCE:
            for at in range(len(self.order)):
                costs = _pair_costs(self._into[at].T) + _pair_costs(self._into[at + 1])
                self._arrange(at, _sifted(costs, chance))
            after = self.total()
            before, in_vain = after, in_vain + 1 if after == before else 0

    def _arrange(self, at: int, places: list[int]) -> None:
        self.order[at] = [self.order[at][place] for place in places]
        self._into[at] = self._into[at][:, places]
        self._into[at + 1] = self._into[at + 1][places]


def _pair_costs(links: NDArray[np.float64]) -> NDArray[np.float64]:
    """Cell (u, v): how often the links of rows u and v cross, if u comes before v."""
    further_on = links.sum(axis=1, keepdims=True) - links.cumsum(axis=1)
    costs: NDArray[np.float64] = further_on @ links.T
    return costs


def _by_barycentre(links: NDArray[np.float64]) -> list[int]:
    """Rows without links keep their places."""
    degrees = links.sum(axis=1)
    linked = np.flatnonzero(degrees)
    centres = (links @ np.arange(links.shape[1]))[linked] / degrees[linked]
    places = np.arange(len(links))
    places[linked] = linked[np.argsort(centres, kind="stable")]
    return [int(place) for place in places]


def _sifted(costs: NDArray[np.float64], chance: random.Random) -> list[int]:
    passing = (costs.T - costs).tolist()
    places = list(range(len(costs)))
    for slot in range(len(costs)):
        places.remove(slot)
        change = list(accumulate(map(passing[slot].__getitem__, places), initial=0))
        least = min(change)
        places.insert(chance.choice([at for at, each in enumerate(change) if each == least]), slot)
    return places
