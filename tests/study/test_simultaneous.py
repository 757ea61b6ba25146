"""The opening table's intervals: their error rate with nothing planted, and their power."""

import numpy as np
import pytest
from scipy import stats

from cdx_sem.study import simultaneous
from cdx_sem.study.simultaneous import Paired, simultaneous_intervals

REPEATS = 300
# A true rate of 5% passes this 99 times in 100.
MOST_ERRORS = stats.binom.ppf(0.99, REPEATS, 0.05)


@pytest.fixture(autouse=True)
def _fewer_resamples(monkeypatch):
    monkeypatch.setattr(simultaneous, "RESAMPLES", 500)


def errs(comparisons, seed):
    found = simultaneous_intervals(comparisons, seed)
    return bool(((found.low > 0) | (found.high < 0)).any())


def null_gains(random, cluster, methods=8):
    """Mean 0, like real gains: bounded, often exactly 0, and alike within a cluster and a case."""
    shape = (len(cluster), methods, 4)
    latent = (
        random.normal(size=(cluster.max() + 1, methods, 1))[cluster]
        + random.normal(size=(len(cluster), 1, 1))
        + random.normal(size=shape)
    )
    return np.moveaxis(np.tanh(latent) * (np.abs(latent) > 1.5), 1, 0)


@pytest.mark.parametrize(
    "sizes",
    [[1] * 100, [1] * 12, [44, 15, 10, 8, 5, 5, *[2] * 20, *[1] * 60]],
    ids=["single cases", "few clusters", "one dominant cluster"],
)
def test_the_error_rate_holds_where_ordinary_intervals_fail(sizes):
    random = np.random.default_rng(1)
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    ours = ordinary = 0
    for seed in range(REPEATS):
        gains = null_gains(random, cluster)
        ours += errs([Paired(each, cluster) for each in gains], seed)
        error = gains.std(axis=1, ddof=1) / np.sqrt(len(cluster))
        ordinary += bool((np.abs(gains.mean(axis=1)) > 1.96 * error).any())
    assert 0 < ours <= MOST_ERRORS
    assert ordinary > REPEATS / 2


@pytest.mark.parametrize(("respondents", "pool", "size"), [(30, 10, 5), (3, 3, 1)])
def test_a_history_needs_its_wider_interval(respondents, pool, size):
    """Picking the best on the other cases, among equals, ties each case's gain to the others'."""
    random = np.random.default_rng(2)
    cluster = np.arange(100)
    widened = plain = 0
    for seed in range(REPEATS):
        scores = random.random((100, respondents))
        pools = random.random(scores.shape).argsort(axis=1)[:, :pool]
        own = np.take_along_axis(scores, pools, axis=1)
        best = (scores.sum(axis=0)[pools] - own).argsort(axis=1)[:, -size:]
        gains = (np.take_along_axis(own, best, axis=1) - own.mean(axis=1, keepdims=True)).mean(1)
        widened += errs([Paired(gains[:, None], cluster, uses_history=True)], seed)
        plain += errs([Paired(gains[:, None], cluster)], seed)
    assert widened <= MOST_ERRORS < plain


def test_a_planted_gain_is_found_and_the_others_are_not():
    cluster = np.arange(200)
    gains = null_gains(np.random.default_rng(3), cluster)
    gains[2] += 0.3
    found = simultaneous_intervals([Paired(each, cluster) for each in gains], 0)
    assert np.flatnonzero((found.low > 0).any(axis=1)).tolist() == [2]
    assert (found.low[2] < 0.3).all()
    assert (found.high[2] > 0.3).all()


def test_the_critical_value_is_sidaks_for_independent_methods_and_unchanged_by_copies(monkeypatch):
    monkeypatch.setattr(simultaneous, "RESAMPLES", 4000)
    cluster = np.arange(600)
    gains = [Paired(each, cluster) for each in np.random.default_rng(4).normal(size=(10, 600, 1))]
    sidak = stats.norm.ppf(1 - (1 - 0.95**0.1) / 2)
    assert simultaneous_intervals(gains, 0).critical == pytest.approx(sidak, abs=0.08)
    assert simultaneous_intervals(gains[:1] * 10, 0).critical == pytest.approx(1.96, abs=0.08)


def test_the_standard_error_is_the_jackknifes_also_on_a_part_of_the_clusters():
    random = np.random.default_rng(5)
    cluster = random.integers(5, 30, 90)
    gains = random.normal(size=(90, 4))
    other = Paired(random.normal(size=(40, 4)), np.arange(40))
    found = simultaneous_intervals([Paired(gains, cluster), other], 0)
    left_out = np.array([gains[cluster != each].mean(axis=0) for each in np.unique(cluster)])
    error = np.sqrt(((left_out - gains.mean(axis=0)) ** 2).sum(axis=0))
    assert (found.high[0] - found.mean[0]) / found.critical == pytest.approx(error)


def test_few_clusters_give_no_interval_and_one_lucky_case_no_finding():
    lucky = np.zeros((50, 1))
    lucky[0] = 1
    few = Paired(np.ones((50, 1)), np.arange(50) % 9)
    found = simultaneous_intervals([few, Paired(lucky, np.arange(50))], 0)
    assert np.isnan(found.low[0]).all()
    assert found.low[1] < 0 < found.high[1]
