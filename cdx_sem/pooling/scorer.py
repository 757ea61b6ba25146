"""Scoring the groups of a case. Every verb ranks through a `Scorer`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from cdx_sem.aggregation import propagation
from cdx_sem.aggregation.arrays import Flags, Floats
from cdx_sem.aggregation.rank_scores import rank_scores
from cdx_sem.aggregation.weights import WEIGHTINGS, weigh
from cdx_sem.base.method import Method
from cdx_sem.pooling.case import Ballots, Case
from cdx_sem.pooling.crowd import Crowd
from cdx_sem.pooling.networks import mean_networks
from cdx_sem.similarity.measure import measures


@dataclass(frozen=True)
class Tally:
    ballots: Ballots
    weights: Floats
    """[group, member]"""
    base: Floats
    """[group, slot]: the weighted votes."""
    scores: Floats
    """[group, slot]; 0 where the group did not nominate the slot."""
    in_set: Flags | None = None
    """From a fitted model, whose scores are probabilities: [group, slot + 1] membership of the
    conformal set. The last column is "none of these"."""


class Scorer(Protocol):
    @property
    def parameters(self) -> Mapping[str, float | str]:
        """What decides the scores beyond the method, the graph and the crowd."""

    @property
    def signals(self) -> Mapping[str, list[Floats]]:
        """The respondents' signals that it uses, by name and case."""

    def tally(self, case: Case, ballots: Ballots) -> Tally: ...

    def flows(self, case: Case, tally: Tally) -> Floats:
        """For a tally of one group, [i, j]: the part of j's score that is owed to votes for i."""


class RuleScorer:
    """The report's family of methods: weighted rank scores, spread along a similarity."""

    def __init__(self, crowd: Crowd, method: Method) -> None:
        self._method = method
        self._weightings = [WEIGHTINGS[name] for name in method.weight if name != "equal"]
        self.signals = {each.signal: crowd.signal(each.signal) for each in self._weightings}
        chosen = measures(crowd.graph, method)
        self._networks = mean_networks(crowd, chosen) if chosen else None
        self.parameters = {
            f"{name}.{parameter}": value
            for name, measure in chosen.items()
            for parameter, value in measure.parameters.items()
        }

    def tally(self, case: Case, ballots: Ballots) -> Tally:
        members = case.slate.members
        signals = {name: values[case.number] for name, values in self.signals.items()}
        weights = weigh(self._weightings, signals, ballots.groups)
        worth = rank_scores(self._method.rank_score, case.ranks, members)
        base = ballots.total(weights[:, members] * worth)
        return Tally(ballots, weights, base, self._spread(case, base, ballots.nominated))

    def flows(self, case: Case, tally: Tally) -> Floats:
        base, nominated = tally.base[0], tally.ballots.nominated[0]
        if self._networks is None:
            return np.diag(base)
        if self._method.propagation == "direct":
            return propagation.direct_flows(base, nominated, self._networks(case))
        return propagation.pagerank_flows(
            base, nominated, self._networks(case), self._method.damping, tally.scores[0]
        )

    def _spread(self, case: Case, base: Floats, nominated: Flags) -> Floats:
        if self._networks is None:
            return base
        if self._method.propagation == "direct":
            return propagation.direct(base, nominated, self._networks(case))
        return propagation.pagerank(base, nominated, self._networks(case), self._method.damping)
