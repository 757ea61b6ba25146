"""Scored concepts, on their way to becoming candidates."""

from typing import NamedTuple

_DEMOTED = 0.03


class Found(NamedTuple):
    score: float
    method: str


Findings = dict[int, Found]
"""By concept."""


def merge(into: Findings, more: Findings, credit: float = 1.0, method: str = "") -> None:
    """Keep each concept's best score."""
    is_unchanged = credit == 1 and not method
    for concept, found in more.items():
        score = found.score * credit
        if concept not in into or score > into[concept].score:
            into[concept] = found if is_unchanged else Found(score, method or found.method)


def best_score(findings: Findings) -> float:
    return max(findings.values()).score if findings else 0.0


def ranked(findings: Findings) -> list[int]:
    """Best first; equals stay in the order in which they were found."""
    return sorted(findings, key=lambda concept: -findings[concept].score)


def promoted(findings: Findings, concept: int, score: float) -> Findings:
    """With this concept first, and the others in their order just behind it."""
    most = score - _DEMOTED
    capped = {
        other: Found(min(findings[other].score, most), "approximate") for other in ranked(findings)
    }
    return capped | {concept: Found(score, "approximate")}
