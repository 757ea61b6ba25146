"""Scored concepts, on their way to becoming candidates."""

from typing import NamedTuple


class Found(NamedTuple):
    score: float
    method: str


Findings = dict[int, Found]
"""By concept."""


def merge(into: Findings, more: Findings, credit: float = 1.0, method: str = "") -> None:
    """Keep each concept's best score."""
    for concept, (score, own_method) in more.items():
        score *= credit
        if concept not in into or score > into[concept].score:
            into[concept] = Found(score, method or own_method)


def best_score(findings: Findings) -> float:
    return max(findings.values()).score if findings else 0.0


def ranked(findings: Findings) -> list[int]:
    """Best first; equals stay in the order in which they were found."""
    return sorted(findings, key=lambda concept: -findings[concept].score)
