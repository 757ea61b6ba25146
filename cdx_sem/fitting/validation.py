"""What the learning is worth on answers that it never saw: the outer folds of the nesting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cdx_sem.aggregation.arrays import Floats
from cdx_sem.base.notices import Advance
from cdx_sem.fitting.checking import Outcomes
from cdx_sem.fitting.examples import Examples
from cdx_sem.fitting.learning import Trainer, folds_by_answer, learn
from cdx_sem.fitting.signals import family

OUTER_FOLDS = 5


@dataclass(frozen=True)
class HeldOut:
    """Every case was ranked by a method learned without any case of its answer."""

    probabilities: Floats
    """By cell."""
    accuracy: Floats
    """[case, metric]"""
    without: Mapping[str, Floats]
    """By signal: the accuracy when each fold's method is refitted without it."""
    outcomes: Outcomes


def cross_validate(
    examples: Examples, signals: Sequence[str], coverage: float, seed: int, advance: Advance
) -> HeldOut:
    evidence = examples.evidence
    everything = np.ones(len(examples.cases), bool)
    cells, none = np.zeros(len(evidence.cell_row)), np.zeros(len(evidence.row_members))
    cell_in_set, none_in_set = np.zeros(len(cells), bool), np.zeros(len(none), bool)
    without = {family(name): np.zeros(len(cells)) for name in signals}
    for fold in folds_by_answer(examples.cluster, everything, OUTER_FOLDS, seed):
        learned = learn(examples, ~fold, signals, seed)
        ranker, calibration = learned.ranker, learned.calibration
        found = calibration.probabilities(
            evidence, ranker.utilities(evidence, ranker.base(evidence))
        )
        in_set = found.sets(evidence, calibration.threshold(coverage))
        rows = fold[examples.row_case]
        at = rows[evidence.cell_row]
        cells[at], cell_in_set[at] = found.cells[at], in_set[0][at]
        none[rows], none_in_set[rows] = found.none[rows], in_set[1][rows]
        trainer = Trainer(examples, ~fold)
        for name, scores in reversed(without.items()):
            fewer = [other for other in ranker.signals if family(other) != name]
            used = len(fewer) < len(ranker.signals)
            scores[at] = (evidence.softmax(trainer.fit(fewer)[1]) if used else found.cells)[at]
        advance(1)
    accuracy, whole = examples.accuracy(cells), examples.row_is_whole
    holds_answer = evidence.row_any(cell_in_set & examples.accepted)
    outcomes = Outcomes(
        top_probability=evidence.row_max(cells)[whole],
        top_right=accuracy[:, 0],
        covered=np.where(examples.row_is_answered, holds_answer, none_in_set)[whole].astype(
            np.float64
        ),
        set_size=(evidence.row_sum(cell_in_set.astype(np.float64)) + none_in_set)[whole],
    )
    ablated = {name: examples.accuracy(scores) for name, scores in without.items()}
    return HeldOut(cells, accuracy, ablated, outcomes)
