"""The ranking part of a fitted method. The formula is in `signals`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from cdx_sem.aggregation.arrays import Floats
from cdx_sem.fitting.evidence import Evidence
from cdx_sem.fitting.signals import BROADER, RELIABILITY


@dataclass(frozen=True)
class Ranker:
    """With no coefficients it ranks as the 1/r baseline does."""

    sharpness: float = 1.0
    votes: Mapping[str, float] = field(default_factory=dict)
    concepts: Mapping[str, float] = field(default_factory=dict)
    roles: Mapping[str, float] = field(default_factory=dict)
    respondents: Mapping[str, float] = field(default_factory=dict)

    @property
    def signals(self) -> tuple[str, ...]:
        reliability = (RELIABILITY,) if self.roles or self.respondents else ()
        return (*reliability, *self.votes, *self.concepts)

    def reliabilities(self, evidence: Evidence) -> Floats:
        """For each respondent, the logarithm of their weight."""
        return np.array(
            [
                self.respondents.get(name, 0.0) + self.roles.get(role, 0.0)
                for name, role in evidence.respondents
            ]
        )

    def base(self, evidence: Evidence) -> Floats:
        """For each cell, its weighted votes."""
        logarithm = self.reliabilities(evidence)[evidence.vote_respondent] - evidence.vote_log_rank
        for name, coefficient in self.votes.items():
            logarithm += coefficient * evidence.vote_signals[name]
        return evidence.by_cell(np.exp(np.clip(logarithm, -200, 200)))

    def utilities(self, evidence: Evidence, base: Floats) -> Floats:
        utilities = self.sharpness * np.log(base)
        for name, coefficient in self.concepts.items():
            utilities += coefficient * concept_signal(evidence, name, base)
        return utilities


def concept_signal(evidence: Evidence, name: str, base: Floats) -> Floats:
    if name in evidence.cell_signals:
        return evidence.cell_signals[name]
    matrix = evidence.supports[name]
    if name == BROADER:  # Shared among the nominated kinds, in proportion to their own votes.
        claims = matrix.claims(base)
        return np.log1p(matrix.forward(base / np.where(claims > 0, claims, np.inf)))
    return np.log1p(matrix.forward(base) / base)
