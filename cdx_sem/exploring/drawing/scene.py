"""A diagram laid out on a page, with x to the right and y downwards."""

from dataclasses import dataclass

from cdx_sem.exploring.diagram import Diagram, xml_text
from cdx_sem.exploring.drawing.cards import FAINT_INK, Card, Line, card
from cdx_sem.exploring.drawing.layers import Layering, layered
from cdx_sem.exploring.drawing.lettering import Font, wrap
from cdx_sem.exploring.drawing.placing import Extent, Spot, place

Point = tuple[float, float]

_EDGE_FONT = Font(10, FAINT_INK)
_PAGE = (900.0, 1000.0)
"""A hierarchy runs down or across, whichever has to shrink less to fit these proportions."""


@dataclass(frozen=True)
class Box:
    card: Card
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Arrow:
    points: list[Point]
    """From subject to object. The steps are curves between layers and straight ones, in turn."""
    strong: bool = False


@dataclass(frozen=True)
class Caption:
    line: Line
    centre: Point
    """The middle of its baseline."""


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    downwards: bool
    boxes: list[Box]
    arrows: list[Arrow]
    captions: list[Caption]


def lay_out(diagram: Diagram) -> Scene:
    """No two boxes overlap, and no arrow passes through a box or a caption."""
    if not diagram.nodes:
        return Scene(0, 0, True, [], [], [])
    if diagram.tree:
        # The layer in between holds the edges' captions.
        links = [(edge.subject, edge.object) for edge in diagram.edges]
        layering = layered(len(diagram.nodes), links, span=2, keep_order=True)
        return _scene(diagram, layering, downwards=False, text_width=200)
    links = [(edge.object, edge.subject) for edge in diagram.edges]
    layering = layered(len(diagram.nodes), links, span=1, keep_order=False)
    down = _scene(diagram, layering, downwards=True, text_width=96)
    if _shrinking(down) == 1:
        return down
    return min(down, _scene(diagram, layering, downwards=False, text_width=132), key=_shrinking)


def _shrinking(scene: Scene) -> float:
    return max(1, scene.width / _PAGE[0], scene.height / _PAGE[1])


def _scene(diagram: Diagram, layering: Layering, *, downwards: bool, text_width: float) -> Scene:
    def point(along: float, across: float) -> Point:
        return (across, along) if downwards else (along, across)

    cards = [card(node, text_width) for node in diagram.nodes]
    extents = [Extent(*point(each.width, each.height)) for each in cards]
    extents += [Extent()] * (sum(map(len, layering.order)) - len(cards))
    lines = _edge_lines(diagram, layering)
    for slot, line in lines.items():
        extents[slot] = Extent(line.font.width(line.text), 2.4 * line.font.size)
    placement = place(layering, extents, tree=diagram.tree)
    boxes = []
    for each, extent, spot in zip(cards, extents, placement.spots, strict=False):
        corner = point(spot.start, spot.centre - extent.across / 2)
        boxes.append(Box(each, *corner, *point(spot.end - spot.start, extent.across)))
    arrows = []
    for edge, chain, route in zip(diagram.edges, layering.chains, placement.routes, strict=True):
        points = [point(*each) for each in _passage(route)]
        arrows.append(Arrow(points if chain[0] == edge.subject else points[::-1], edge.strong))
    captions = []
    for slot, line in lines.items():
        spot = placement.spots[slot]
        captions.append(Caption(line, point((spot.start + spot.end) / 2, spot.centre - 4)))
    width, height = point(placement.size.along, placement.size.across)
    return Scene(width, height, downwards, boxes, arrows, captions)


def _edge_lines(diagram: Diagram, layering: Layering) -> dict[int, Line]:
    """A tree's captions, by slot. A hierarchy needs none: all its edges are `broader`."""
    if not diagram.tree:
        return {}
    return {
        chain[1]: Line("".join(wrap(xml_text(edge.label), _EDGE_FONT, 200, 1)), _EDGE_FONT)
        for edge, chain in zip(diagram.edges, layering.chains, strict=True)
    }


def _passage(route: list[Spot]) -> list[Point]:
    points = [(along, spot.centre) for spot in route for along in (spot.start, spot.end)]
    return points[1:-1]
