"""How each node looks: a box, and the lines of text in it."""

from dataclasses import dataclass

from cdx_sem.exploring.diagram import Node, Role, xml_text
from cdx_sem.exploring.drawing.lettering import Font, wrap

INK = "#1b2530"
FAINT_INK = "#56626e"
SMALL = Font(8.5, FAINT_INK)

_PADDING_X = 7.0
_PADDING_Y = 4.0
_MOST_LINES = 5
_LONGEST_WORD = 190.0
_LONGEST_ID = 130.0


@dataclass(frozen=True)
class Look:
    """Roles differ in outline and weight too, so they can be told apart in grey."""

    fill: str
    stroke: str
    font: Font
    stroke_width: float = 0.8
    radius: float = 4
    dashes: str = ""


LOOKS = {
    Role.GIVEN: Look("#d9e9f8", "#1c5c99", Font(12, INK, bold=True), stroke_width=1.6),
    Role.CONCEPT: Look("#ffffff", "#7d8894", Font(11, INK)),
    Role.DESCRIPTION: Look("#fdf3dc", "#a5741a", Font(11, INK), dashes="3 2"),
    Role.TYPE: Look("#eef0f2", "#eef0f2", Font(11, FAINT_INK), radius=10),
}
_NOTE = Font(10, "#1c5c99")


@dataclass(frozen=True)
class Line:
    text: str
    font: Font


@dataclass(frozen=True)
class Card:
    node: Node
    lines: tuple[Line, ...]

    @property
    def text_height(self) -> float:
        return sum(line.font.leading for line in self.lines)

    @property
    def width(self) -> float:
        widest = max((line.font.width(line.text) for line in self.lines), default=0)
        return widest + 2 * _PADDING_X

    @property
    def height(self) -> float:
        return self.text_height + 2 * _PADDING_Y


def card(node: Node, text_width: float) -> Card:
    """The box widens rather than cut an ordinary word. A long id is left to the tooltip."""
    font = LOOKS[node.role].font
    label = xml_text(node.label.strip() or node.id)
    longest_word = max(map(font.width, label.split()), default=0)
    width = max(text_width, min(longest_word, _LONGEST_WORD))
    lines = [Line(text, font) for text in wrap(label, font, width, _MOST_LINES)]
    if node.label.strip() and node.id and SMALL.width(node.id) <= _LONGEST_ID:
        lines.append(Line(node.id, SMALL))
    lines += [Line(text, _NOTE) for text in wrap(xml_text(node.note), _NOTE, width, 3)]
    return Card(node, tuple(lines))
