"""The phrases within an entry that may name its diagnosis."""

import re
from typing import NamedTuple


class R:
    HEAD = 0.95
    ASIDE = 0.85
    FIRST = 0.86
    LATER = 0.8
    SHORT = 0.7


_MOST_PARTS = 5

_NUMBERING = re.compile(
    r"^\s*(?:#\s*\d{1,2}[.):]?|\(?\d{1,2}(?:[.):](?!\d)|\s*[-–]\s)|\(?[a-h][)]|[-–•*·>+]+\s)\s*"
)
_HEDGES = re.compile(
    r"\?+|\*+|\b\d{1,3} ?%"
    r"|\b(?:(?:most|more|less|very|highly) )?(?:(?:un)?likely|probabl[ey]|possibl[ey])\b"
    r"|\b(?:r/o|s/o|h/o|rule[ -]out|to exclude|(?:can ?not|can't) (?:exclude|rule out)"
    r"|(?:can ?not be|not|to be) (?:excluded|ruled out)"
    r"|suspected|suspect|suspicion|suspicious|presumed|presumptive|questionable|query|maybe"
    r"|may be|might be|could be|perhaps|potential(?:ly)?|consider|concern for|consistent with"
    r"|suggestive of|evidence of(?<!no evidence of)|ddx|dx|diagnosis|impression|etc)\b",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"^\W*(?:no|not|never|without|denies|negative for|absence of evidence)\b"
    r"|\b(?:ruled out|excluded)\W*$",
    re.IGNORECASE,
)
_NEGATED_CLAUSE = re.compile(r"\b(?:without|but not|not|no)\b[^,;()]*", re.IGNORECASE)
_SHORTHAND = [
    (re.compile(r"\bw/o\b", re.IGNORECASE), " without "),
    (re.compile(r"\bw/(?=\s|\w\w)", re.IGNORECASE), " with "),
    (re.compile(r"\b(?:2/2|d/t)\b", re.IGNORECASE), " due to "),
    (re.compile(r"\bs/p\b", re.IGNORECASE), " after "),
]
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)(?:[)\]]|$)")
_JOINT = re.compile(
    r"[/;,:&=|]|\s[-–—+>]+\s?|[-–—]\s|(?<=\w{4})\.\s"
    r"|\b(?:and|or|vs|versus|with|due to|secondary to|caused by|because of|related to|from|after"
    r"|following|complicated by|complicating|causing|leading to|resulting in|associated with|like"
    r"|such as|including|especially|specifically|particularly|on top of|in the (?:context|setting)"
    r" of|as (?:a )?(?:part|complication|result|side effect) of|e\.?g|i\.?e|aka|also known as)\b",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"(\w+) ?(?:/|\bor\b|\band\b) ?(\w+)((?: \w+)+)$", re.IGNORECASE)


class Reading(NamedTuple):
    text: str
    credit: float
    """How far a match of this phrase counts as a match of the entry."""
    is_aside: bool = False


def plain(text: str) -> str:
    """Without list numbering and hedges."""
    text = _HEDGES.sub(" ", _NUMBERING.sub("", text))
    if "/" in text:
        for shorthand, words in _SHORTHAND:
            text = shorthand.sub(words, text)
    return text.strip()


def is_denied(text: str) -> bool:
    """Whether a plain text says that its diagnosis is not the case."""
    return _DENIED.search(text) is not None


def outline(text: str) -> list[Reading]:
    """The text without its brackets, and then what is in them; nothing if it has none."""
    asides = _ASIDE.findall(text)[:_MOST_PARTS]
    if not asides:
        return []
    head = Reading(_ASIDE.sub(" ", text), R.HEAD)
    return [head, *(Reading(aside, R.ASIDE, True) for aside in asides)]


def parts(reading: Reading) -> list[Reading]:
    """The sides of "X due to Y", "X / Y" and the like. What is negated is no part."""
    text = _NEGATED_CLAUSE.sub(" ", reading.text).strip()
    pieces = [piece for piece in map(str.strip, _JOINT.split(text)) if len(piece) > 1]
    if pieces == [reading.text.strip()]:
        return []
    credits = [R.FIRST, *[R.LATER] * (_MOST_PARTS - 1)]
    found = list(zip(pieces, credits, strict=False))
    if choice := _CHOICE.search(text):
        # In "anal or rectal polyp" the first word is no diagnosis by itself.
        found.append((text[: choice.end(1)] + choice[3], R.FIRST))
    return [Reading(piece, reading.credit * credit, reading.is_aside) for piece, credit in found]
