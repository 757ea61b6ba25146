"""The phrases within an entry that may name its diagnosis."""

import re
from typing import NamedTuple

from cdx_sem.linking.name_forms import is_acronym

_HEAD = 0.95
_BARE = 0.93
_ASIDE_CREDIT = 0.85
_FIRST = 0.86
_LATER = 0.8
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
# Every hedge has one of these, and looking for them takes a fraction of the time.
_MAY_HEDGE = re.compile(
    r"[?*%/]|likely|probab|possib|rule|exclude|susp|presum|quer|question|may|might|could|perhaps"
    r"|potential|con[sc]|suggest|evidence|dx|diagnosis|impression|etc"
)
_DENIED = re.compile(
    r"^\W*(?:no|not|never|without|denies|negative for|absence of evidence)\b"
    r"|^\W*(?:none|nil|null|nothing|n\W?a|unknown|unsure|unclear|others?|normal|healthy|same|test"
    r"|(?:other|unknown) +(?:cause|condition|disease|disorder)s?"
    r"|tbd|idk|(?:i )?(?:do not|don.?t) know)\W*$",
    re.IGNORECASE,
)
_EXCLUDED = re.compile(r"\b(?:ruled out|excluded)\W*$", re.IGNORECASE)
_NEGATED_CLAUSE = re.compile(r"\b(?:without|but not|not|no)\b[^,;()]*", re.IGNORECASE)
_SHORTHAND = [
    (re.compile(r"\bw/o\b", re.IGNORECASE), " without "),
    (re.compile(r"\bw/(?=\s|\w\w)", re.IGNORECASE), " with "),
    (re.compile(r"\b(?:2/2|d/t)\b", re.IGNORECASE), " due to "),
    (re.compile(r"\bs/p\b", re.IGNORECASE), " after "),
]
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)(?:[)\]]|$)")
_JOINT = re.compile(
    r"[/;,:&=|]|\s[-–—+>]+\s?|[-–—]\s|(?<=\w{4})\.\s|\s\.(?=\w)"
    r"|\b(?:and|or|vs|versus|with|due? to|secondary to|caused by|because of|related to|from"
    r"|after|following|complicated by|complicating|causing|leading to|resulting in"
    r"|associated with|(?<!-)like|such as|including|especially|specifically|particularly"
    r"|on top of|in the (?:context|setting) of|e\.?g|i\.?e|aka|also known as"
    r"|as (?:a )?(?:part|complication|result|side effect) of)\b",
    re.IGNORECASE,
)
_SIDE_OR_SEVERITY = re.compile(
    r"(?:(?:left|right|lt|rt|[lr]|b/l|bilateral|mild|moderate|severe|[lr][uml]l"
    r"|(?:upper|middle|lower)[ -]lobe)(?:[ -]sided)?\.? +)+",
    re.IGNORECASE,
)
_BECAUSE = re.compile(
    r"\b(?:due? to|secondary to|caused by|because of|from|in the (?:context|setting) of"
    r"|as (?:a )?(?:part|complication|result) of)\b",
    re.IGNORECASE,
)
_OR = re.compile(r"[/;]|\b(?:or|vs|versus)\b", re.IGNORECASE)
_EITHER = re.compile(r" (?:or|vs\.?|versus) ", re.IGNORECASE)
_ARTICLE = re.compile(r"(^ *(?=[Aa] [a-z]{3})|\b(?:of|to|with|as|by|or|from) +(?=a \w{3}))[Aa] ")
_CHOICE = re.compile(r"(\w+) ?(?:/|\bor\b|\band\b) ?(\w+)((?: \w+)+)$", re.IGNORECASE)


class Reading(NamedTuple):
    text: str
    credit: float
    """How far a match of this phrase counts as a match of the entry."""
    is_aside: bool = False

    @property
    def is_acronym(self) -> bool:
        return is_acronym(self.text.strip())


def unnumbered(text: str) -> str:
    return _NUMBERING.sub("", text, count=1)


def tidy(text: str) -> str:
    """Without list numbering and hedges."""
    return plain(unnumbered(text))


def without_side(text: str) -> Reading | None:
    """The text without the side or the severity that it starts with, if it does."""
    found = _SIDE_OR_SEVERITY.match(text)
    return Reading(text[found.end() :], _BARE) if found else None


def cause(text: str) -> str:
    """The Y of "X due to Y", less what it negates; empty if the text gives no cause."""
    found = _BECAUSE.search(_NEGATED_CLAUSE.sub(" ", text))
    return found.string[found.end() :] if found else ""


def alternatives(text: str) -> list[str]:
    """The sides of "X or Y" and "X vs Y"; only the text itself if it offers no such choice."""
    return _EITHER.split(text)


def offers_choice(text: str) -> bool:
    return _OR.search(text) is not None


def plain(text: str) -> str:
    """Without hedges and articles, and with shorthand for "with" and the like written out."""
    small = text.lower()
    if _MAY_HEDGE.search(small):
        text = _HEDGES.sub(" ", text)
    if "a " in small:
        text = _ARTICLE.sub(r"\1", text)
    if "/" in text:
        for shorthand, words in _SHORTHAND:
            text = shorthand.sub(words, text)
    return text.strip()


def is_denied(text: str) -> bool:
    """Whether a plain text says that its diagnosis is not the case, or gives none."""
    if _DENIED.match(text):
        return True
    small = text.lower()
    return ("ruled" in small or "excluded" in small) and _EXCLUDED.search(text) is not None


def outline(text: str) -> list[Reading]:
    """The text without its brackets, and then what is in them; nothing if it has none."""
    asides = _ASIDE.findall(text)[:_MOST_PARTS] if "(" in text or "[" in text else []
    if not asides:
        return []
    head = Reading(_ASIDE.sub(" ", text), _HEAD)
    return [head, *(Reading(aside, _ASIDE_CREDIT, True) for aside in asides)]


def parts(reading: Reading) -> list[Reading]:
    """The sides of "X due to Y", "X / Y" and the like. What is negated is no part."""
    text = _NEGATED_CLAUSE.sub(" ", reading.text).strip()
    pieces = [piece for piece in map(str.strip, _JOINT.split(text)) if len(piece) > 1]
    if pieces == [reading.text.strip()]:
        return []
    credits = [_FIRST, *[_LATER] * (_MOST_PARTS - 1)]
    found = list(zip(pieces, credits, strict=False))
    if choice := _CHOICE.search(text):
        # In "anal or rectal polyp" the first word is no diagnosis by itself.
        found.append((text[: choice.end(1)] + choice[3], _FIRST))
    return [Reading(piece, reading.credit * credit, reading.is_aside) for piece, credit in found]
