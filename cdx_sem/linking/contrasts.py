"""Differences that no likeness of wording may bridge."""

import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import permutations

from cdx_sem.linking.terms import negation, terms_of

_OPPOSITE_WORDS = (
    "acute subacute chronic",
    "benign malignant",
    "left right",
    "upper lower",
    "anterior posterior",
    "medial lateral",
    "proximal distal",
    "internal external",
    "unilateral bilateral",
    "primary secondary",
    "congenital acquired",
    "hereditary acquired",
    "dominant recessive",
    "male female",
    "maternal paternal",
    "positive negative",
    "increased decreased",
    "major minor",
    "early late",
    "long short",
    "open closed",
    "systolic diastolic",
    "artery vein",
    "virus bacterium fungus",
    "deletion duplication",
    "alpha beta gamma delta",
    "adult childhood",
    "adult infant",
    "central peripheral",
    "ischemic bleeding",
    "insipidus mellitus",
)
_OPPOSITE_PREFIXES = (
    ("hypo", "hyper", "normo", "eu"),
    ("micro", "macro"),
    ("brady", "tachy"),
    ("intra", "extra", "inter"),
    ("pre", "post", "peri"),
    ("ante", "post", "retro"),
    ("endo", "exo", "ecto", "epi", "peri", "myo"),
    ("sub", "supra", "epi"),
    ("infra", "supra"),
    ("over", "under"),
    ("oligo", "poly", "mono"),
    ("homo", "hetero"),
    ("ab", "ad"),
    ("uni", "bi"),
)
_DENYING_PREFIXES = ("a", "an", "un", "in", "im", "ir", "non", "anti", "pseudo")
_DISTINCT_ENDINGS = ("itis", "osis", "oma", "emia", "uria", "algia", "pathy", "ectomy", "penia")
_SYMBOL = re.compile(r"[a-z]+\d[a-z\d]*")
_MARK = re.compile(r"\d+[a-z]?|[a-z]|\d+[pq][\d.]*")


@lru_cache(maxsize=1 << 16)
def is_mark(term: str) -> bool:
    """Whether a term numbers or letters a kind, as in type 2, hepatitis B and 5q."""
    return _MARK.fullmatch(term) is not None


@lru_cache(maxsize=1 << 16)
def opposites(term: str) -> frozenset[str]:
    """The terms that contradict this one, marks aside."""
    return frozenset({negation(term), *_listed().get(term, ()), *_by_prefix(term)})


def contradict(said: Collection[str], named: Collection[str]) -> bool:
    """Whether terms that only a text has contradict terms that only a name has."""
    if not said or not named:
        return False
    for term in said:
        if not opposites(term).isdisjoint(named):
            return True
    if any(map(is_mark, said)) and any(map(is_mark, named)):
        return True
    return any(map(_is_symbol, said)) and any(map(_is_symbol, named))


@lru_cache(maxsize=1 << 16)
def _is_symbol(term: str) -> bool:
    """Whether a term looks like a gene or a protein, as CD27 and ORAI1 do."""
    return _SYMBOL.fullmatch(term) is not None


def differ_in_meaning(typed: str, known: str) -> bool:
    """Whether two similar words are different words, rather than one of them misspelt."""
    if known in opposites(typed):
        return True
    for prefixes in _OPPOSITE_PREFIXES[:4]:
        for one, other in permutations(prefixes, 2) if typed.startswith(prefixes) else ():
            if len(one) > 3 and typed.startswith(one) and known.startswith(other):
                return True
    if typed.startswith("non") != known.startswith("non"):
        return True
    endings = [_ending(typed), _ending(known)]
    return all(endings) and endings[0] != endings[1]


def _ending(word: str) -> str:
    return next((ending for ending in _DISTINCT_ENDINGS if word.endswith(ending)), "")


def _by_prefix(word: str) -> Iterator[str]:
    for prefixes in _OPPOSITE_PREFIXES:
        if word.startswith(prefixes):
            for one, other in permutations(prefixes, 2):
                if word.startswith(one):
                    yield other + word.removeprefix(one)
    if len(word) > 3:
        for prefix in _DENYING_PREFIXES:
            yield prefix + word
            if word.startswith(prefix) and len(word) - len(prefix) > 3:
                yield word.removeprefix(prefix)


@cache
def _listed() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for words in _OPPOSITE_WORDS:
        for one, other in permutations(terms_of(words), 2):
            found.setdefault(one, set()).add(other)
    return found
