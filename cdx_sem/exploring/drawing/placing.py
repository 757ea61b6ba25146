"""Coordinates for a layering. Layers follow along one axis, and spread across the other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cdx_sem.exploring.drawing.layers import Layering
from cdx_sem.exploring.drawing.linear import Program

_BOX_GAP = 10.0
_LINE_GAP = 9.0
_PORT_GAP = 9.0
_LAYER_GAP = 28.0
_TREE_GAP = 10.0
_WIDEST_LAYER_GAP = 120.0


@dataclass(frozen=True)
class Extent:
    along: float = 0.0
    across: float = 0.0


@dataclass(frozen=True)
class Spot:
    """Where a slot is. It fills its layer, from `start` to `end`."""

    start: float
    end: float
    centre: float


@dataclass(frozen=True)
class Placement:
    size: Extent
    spots: list[Spot]
    routes: list[list[Spot]]
    """For each edge, where it meets each slot of its chain. Between layers it crosses no slot."""


def place(layering: Layering, extents: Sequence[Extent], *, tree: bool) -> Placement:
    """`extents` has one for each slot."""
    centres = _centres(layering, extents, tree)
    spots: dict[int, Spot] = {}
    steepest: dict[int, float] = defaultdict(float)
    for start, end in layering.links:
        steepest[end] = max(steepest[end], abs(centres[start] - centres[end]))
    edge = 0.0
    for at, layer in enumerate(layering.order):
        if at:
            # Edges that run far sideways need more room to be told apart.
            sideways = max(steepest[slot] for slot in layer)
            edge += min(_WIDEST_LAYER_GAP, (_TREE_GAP if tree else _LAYER_GAP) + sideways / 7)
        depth = max(extents[slot].along for slot in layer)
        spots.update({slot: Spot(edge, edge + depth, centres[slot]) for slot in layer})
        edge += depth
    across = max(
        centre + extent.across / 2 for centre, extent in zip(centres, extents, strict=True)
    )
    ordered = [spots[slot] for slot in range(len(extents))]
    return Placement(Extent(edge, across), ordered, _routes(layering, extents, ordered))


def _centres(layering: Layering, extents: Sequence[Extent], tree: bool) -> list[float]:
    """Keep slots apart; then make edges straight, forks even, and the whole narrow."""
    program = Program(len(extents))
    breadth = program.variable(cost=2.0)
    for layer in layering.order:
        program.require({layer[0]: 1}, extents[layer[0]].across / 2)
        program.require({breadth: 1, layer[-1]: -1}, extents[layer[-1]].across / 2)
        for a, b in pairwise(layer):
            gap = _BOX_GAP if extents[a].across and extents[b].across else _LINE_GAP
            program.require({b: 1, a: -1}, (extents[a].across + extents[b].across) / 2 + gap)
    passing = {slot for chain in layering.chains for slot in chain[1:-1]}
    forks: dict[tuple[int, bool], set[int]] = defaultdict(set)
    for start, end in layering.links:
        # In a tree, an edge bends once, before its caption.
        stiffness = 1000.0 if tree and start in passing else 1.0
        program.pay_distance({start: 1, end: -1}, 4.0 if {start, end} <= passing else stiffness)
        forks[start, True].add(end)
        forks[end, False].add(start)
    for (slot, _), ends in forks.items():
        if len(ends) > 1:
            off_centre = {slot: 1, **dict.fromkeys(sorted(ends), -1 / len(ends))}
            program.pay_distance(off_centre, 100.0 if tree else 1.2)
    return [float(centre) for centre in program.solve()[: len(extents)]]


def _routes(layering: Layering, extents: Sequence[Extent], spots: list[Spot]) -> list[list[Spot]]:
    """Edges that meet at one side of a node are spread along it, in the order they arrive."""
    routes = [[spots[slot] for slot in chain] for chain in layering.chains]
    for end, next_to_it in ((0, 1), (-1, -2)):
        meeting: dict[int, list[tuple[float, int]]] = defaultdict(list)
        for edge, chain in enumerate(layering.chains):
            meeting[chain[end]].append((spots[chain[next_to_it]].centre, edge))
        for slot, edges in meeting.items():
            spot = spots[slot]
            step = min(_PORT_GAP, (extents[slot].across - 8) / len(edges))
            for at, (_, edge) in enumerate(sorted(edges)):
                offset = (at - (len(edges) - 1) / 2) * step
                routes[edge][end] = Spot(spot.start, spot.end, spot.centre + offset)
    return routes
