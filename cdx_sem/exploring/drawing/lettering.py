"""Measuring and wrapping text, without a font at hand."""

import unicodedata
from dataclasses import dataclass

FONT_FAMILY = "Helvetica, Arial, 'Liberation Sans', sans-serif"

# The widths that those three fonts share, in hundredths of an em, from space to tilde.
_REGULAR = """
    28 28 35 56 56 89 67 19 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 28 28 58 58
    58 56 102 67 67 72 72 67 61 78 72 28 50 67 56 83 72 78 67 78 72 67 61 72 67 94 67 67 61 28
    28 28 47 56 33 56 56 50 56 56 28 56 56 22 22 50 22 83 56 56 56 56 33 50 28 56 50 72 50 50
    50 33 26 33 58
"""
_BOLD = """
    28 33 47 56 56 89 72 24 33 33 39 58 28 33 28 28 56 56 56 56 56 56 56 56 56 56 33 33 58 58
    58 61 98 72 72 72 72 67 61 78 72 28 56 72 61 83 72 78 67 78 72 67 61 72 67 94 67 67 61 33
    28 33 58 56 33 56 61 56 61 56 33 61 61 28 28 56 28 89 61 61 61 61 39 56 33 61 56 78 56 56
    50 39 28 39 58
"""
_WIDTHS = {
    bold: {chr(code): int(width) / 100 for code, width in enumerate(table.split(), ord(" "))}
    for bold, table in ((False, _REGULAR), (True, _BOLD))
}
_UNKNOWN_WIDTH = 0.75
_WIDE = 1.05


@dataclass(frozen=True)
class Font:
    size: float
    colour: str
    bold: bool = False

    @property
    def leading(self) -> float:
        return self.size * 1.2

    def width(self, text: str) -> float:
        """Exact for Latin letters, and generous for the rest."""
        return self.size * sum(_ems(character, self.bold) for character in _base_letters(text))


def measurable(text: str) -> bool:
    return _base_letters(text).isascii()


def wrap(text: str, font: Font, width: float, most_lines: int) -> list[str]:
    """Lines of about equal length, none over `width`. An ellipsis stands for what does not fit."""
    text = " ".join(text.split())[: most_lines * int(width)]
    lines = _filled(text, font, width)
    if len(lines) > most_lines:
        last = lines[most_lines - 1]
        while font.width(last + "…") > width:
            last = last[:-1]
        return [*lines[: most_lines - 1], last + "…"]
    longest_word = max(map(font.width, text.split()), default=0)
    while len(lines) > 1 and (width := width - font.size / 2) >= longest_word:
        narrower = _filled(text, font, width)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return lines


def _filled(text: str, font: Font, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font.width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += _broken(word, font, width)
    return lines


def _broken(word: str, font: Font, width: float) -> list[str]:
    """A word too long for a line is cut after a hyphen or slash, or else anywhere."""
    pieces, piece = [], ""
    for character in word:
        if piece and font.width(piece + character) > width:
            cut = max(piece.rfind("-"), piece.rfind("/")) + 1 or len(piece)
            pieces.append(piece[:cut])
            piece = piece[cut:]
        piece += character
    return [*pieces, piece]


def _base_letters(text: str) -> str:
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFD", text)
    return "".join(each for each in decomposed if not unicodedata.combining(each))


def _ems(character: str, bold: bool) -> float:
    if character in _WIDTHS[bold]:
        return _WIDTHS[bold][character]
    wide = character in "…—" or unicodedata.east_asian_width(character) in "WF"
    return _WIDE if wide else _UNKNOWN_WIDTH
