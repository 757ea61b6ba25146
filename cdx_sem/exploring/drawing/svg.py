"""A diagram as one SVG element, which may be saved as a file or set inside a page.

It has no scripts, style sheets, ids or references to anything outside itself, so that any
number of them can share a page, even under a strict content security policy.
"""

import re
from collections.abc import Callable, Iterator
from html import escape
from itertools import pairwise

from cdx_sem.exploring.diagram import Diagram, Role, xml_text
from cdx_sem.exploring.drawing.cards import FAINT_INK, LOOKS, Line, Look
from cdx_sem.exploring.drawing.lettering import FONT_FAMILY, Font, measurable
from cdx_sem.exploring.drawing.scene import Arrow, Box, Point, lay_out

Link = Callable[[str], str | None]
"""From a concept's IRI to the address that its box links to, if any."""

_MARGIN = 10.0
_HEAD = 6.0
_LINES = {False: ("#8c97a3", 0.9), True: ("#1c5c99", 1.5)}
"""Colour and width, by whether the edge is strong."""
_KEY_FONT = Font(10, FAINT_INK)
_KEY_HEIGHT = 26.0
_WEB_ADDRESS = re.compile(r"https?://.*|[^:/?#]*([/?#].*)?", re.IGNORECASE | re.DOTALL)


def draw(diagram: Diagram, link: Link | None = None) -> str:
    """Addresses from `link` are used only if they are relative, http or https."""
    scene = lay_out(diagram)
    key, key_width = _key(diagram, scene.height + _KEY_HEIGHT) if _needs_key(diagram) else ("", 0.0)
    width = round(max(scene.width, key_width) + 2 * _MARGIN)
    height = round(scene.height + (_KEY_HEIGHT if key else 0) + 2 * _MARGIN)
    title = _escaped(diagram.title)
    arrows = sorted(scene.arrows, key=lambda arrow: arrow.strong)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        f' height="{height}" role="{"group" if link else "img"}" aria-label="{title}"'
        f' font-family="{FONT_FAMILY}" text-anchor="middle">',
        f"<title>{title}</title>",
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
        f'<g transform="translate({_MARGIN:g} {_MARGIN:g})">',
        *(_arrow(arrow, scene.downwards) for arrow in arrows),
        *(_text(caption.line, *caption.centre) for caption in scene.captions),
        *(_linked(box, link) for box in scene.boxes),
        key,
        "</g>",
        "</svg>",
    ]
    return "".join(f"{part}\n" for part in parts if part)


def _linked(box: Box, link: Link | None) -> str:
    node = box.card.node
    drawn = "".join(_box(box))
    address = link(node.iri) if link and node.id else None
    if address and _WEB_ADDRESS.fullmatch(address):
        return f'<a href="{_escaped(address)}">{drawn}</a>'
    return f"<g>{drawn}</g>"


def _box(box: Box) -> Iterator[str]:
    node = box.card.node
    yield f"<title>{_escaped(f'{node.label} {node.id}'.strip())}</title>"
    yield _rectangle(LOOKS[node.role], box.x, box.y, box.width, box.height)
    top = box.y + (box.height - box.card.text_height) / 2
    for line in box.card.lines:
        yield _text(line, box.x + box.width / 2, top + line.font.size * 0.93)
        top += line.font.leading


def _rectangle(look: Look, x: float, y: float, width: float, height: float) -> str:
    dashes = f' stroke-dasharray="{look.dashes}"' if look.dashes else ""
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
        f' rx="{look.radius:g}" fill="{look.fill}" stroke="{look.stroke}"'
        f' stroke-width="{look.stroke_width:g}"{dashes}/>'
    )


def _text(line: Line, x: float, y: float) -> str:
    font = line.font
    extras = ' font-weight="bold"' if font.bold else ""
    if measurable(line.text):  # Keeps the text in its box where a wider font stands in.
        extras += f' textLength="{font.width(line.text):.1f}" lengthAdjust="spacingAndGlyphs"'
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{font.size:g}" fill="{font.colour}"{extras}>'
        f"{_escaped(line.text)}</text>"
    )


def _arrow(arrow: Arrow, downwards: bool) -> str:
    """The head is a shape of its own, since a marker would need an id."""
    *before, (x, y) = arrow.points
    last_x, last_y = before[-1]
    dx, dy = (
        (0, _HEAD if y > last_y else -_HEAD) if downwards else (_HEAD if x > last_x else -_HEAD, 0)
    )
    neck = (x - dx, y - dy)
    path = f"M{_at(before[0])}"
    for step, (start, end) in enumerate(pairwise([*before, neck])):
        path += f"L{_at(end)}" if step % 2 else _curve(start, end, downwards)
    wings = [(neck[0] + side * dy, neck[1] + side * dx) for side in (-0.45, 0.45)]
    colour, width = _LINES[arrow.strong]
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}"/>'
        f'<polygon points="{" ".join(map(_at, [(x, y), *wings]))}" fill="{colour}"/>'
    )


def _curve(start: Point, end: Point, downwards: bool) -> str:
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    first, second = ((start[0], y), (end[0], y)) if downwards else ((x, start[1]), (x, end[1]))
    return f"C{_at(first)} {_at(second)} {_at(end)}"


def _needs_key(diagram: Diagram) -> bool:
    return bool(diagram.edges) and not diagram.tree


def _key(diagram: Diagram, baseline: float) -> tuple[str, float]:
    """What the boxes and arrows of a path graph mean, and the width that takes."""
    meanings: dict[Role | bool, str] = {Role.GIVEN: "given", Role.CONCEPT: "on a shortest path"}
    if all(edge.strong for edge in diagram.edges):
        meanings[True] = "broader"
    else:
        meanings |= {False: "broader", True: "broader, on the spanning tree"}
    parts, x = [], 0.0
    for sample, meaning in meanings.items():
        if isinstance(sample, Role):
            parts.append(_rectangle(LOOKS[sample], x, baseline - 9, 18, 11))
        else:
            ends = [(x, baseline - 3.5), (x + 18, baseline - 3.5)]
            parts.append(_arrow(Arrow(ends, strong=sample), downwards=False))
        width = _KEY_FONT.width(meaning)
        parts.append(_text(Line(meaning, _KEY_FONT), x + 23 + width / 2, baseline))
        x += 23 + width + 14
    return "".join(parts), x - 14


def _at(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def _escaped(text: str) -> str:
    return escape(xml_text(text))
