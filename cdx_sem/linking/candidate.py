"""What an entry may stand for."""

from typing import NamedTuple


class Target(NamedTuple):
    """What a vote is cast for: a concept, an id that the graph lacks, or unlinked text."""

    iri: str
    """Empty for unlinked text."""
    text: str = ""
    """The normalised form under which unlinked text pools its votes; else empty."""
    position: int = -1
    """The concept's position in the graph's index, or -1 if the graph does not have it."""


class Candidate(NamedTuple):
    target: Target
    method: str
    """How it was found; the `link_method` column."""
    score: float
    """How sure the link is, from 0 to 1; the `link_score` column."""
