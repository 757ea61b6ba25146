"""The verdicts in reviewed.tsv, which overrule the rules that join the sources."""

from dataclasses import dataclass
from pathlib import Path

Pairs = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Review:
    """Pairs of a concept and a concept of a preferred source."""

    same: Pairs = frozenset()
    distinct: Pairs = frozenset()


def read_review() -> Review:
    lines = Path(__file__).with_name("reviewed.tsv").read_text(encoding="utf-8").splitlines()
    pairs: dict[str, set[tuple[str, str]]] = {"same": set(), "distinct": set()}
    for line in lines:
        if not line.startswith("#"):
            concept, preferred, verdict, _reminder = line.split("\t")
            pairs[verdict].add((concept, preferred))
    return Review(frozenset(pairs["same"]), frozenset(pairs["distinct"]))
