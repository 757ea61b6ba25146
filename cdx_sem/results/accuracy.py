"""The tables of an evaluation."""

import math
from collections.abc import Mapping, Sequence

from cdx_sem.aggregation.arrays import Floats, Ints
from cdx_sem.aggregation.metrics import METRICS
from cdx_sem.evaluation.sizes import WHOLE
from cdx_sem.evaluation.statistics import estimate
from cdx_sem.responses.records import Respondent
from cdx_sem.results.tables import Cell, Table

_INTERVAL = ("", "_low", "_high")
ACCURACY_COLUMNS = (
    "size",
    "cases",
    *(metric + end for metric in METRICS for end in _INTERVAL),
    *(f"{metric}_diff{end}" for metric in METRICS for end in _INTERVAL),
    "clusters",
    *(f"{metric}_cluster_mean" for metric in METRICS),
)
_HISTORY_COLUMNS = (
    "role",
    "track_record",
    "track_record_cases",
    "decision_similarity",
    "decision_similarity_cases",
)


def accuracy_rows(
    sizes: Sequence[int], values: Floats, baseline: Floats, cluster: Ints, seed: int
) -> list[tuple[Cell, ...]]:
    """A row of `ACCURACY_COLUMNS` for each size, from [case, size, metric] values."""
    level, gain = estimate(values, cluster, seed), estimate(values - baseline, cluster, seed)
    rows = []
    for at, size in enumerate(sizes):
        row: list[Cell] = ["all" if size == WHOLE else size, len(values)]
        for each in (level, gain):
            for metric in range(len(METRICS)):
                row += [number(part[at, metric]) for part in (each.mean, each.low, each.high)]
        rows.append((*row, len(set(cluster.tolist())), *level.cluster_mean[at].tolist()))
    return rows


def respondents_table(histories: Mapping[str, Respondent]) -> Table:
    """The table that `--respondents` reads."""
    rows = [
        (
            name,
            *(getattr(row, column) for column in _HISTORY_COLUMNS),
            " ".join(sorted(row.counted)),
        )
        for name, row in histories.items()
    ]
    return Table(("respondent_id", *_HISTORY_COLUMNS, "counted"), rows)


def number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
