"""Accuracy for the terminal, with each interval beside its figure."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from cdx_sem.cli.output import print_table
from cdx_sem.results.tables import Cell, Table

if TYPE_CHECKING:
    from rich.console import Console

_METRICS = {"top1": "Top-1", "top3": "Top-3", "top5": "Top-5", "mrr": "MRR"}
_OUTCOMES = {
    "calibration_error": "Calibration error",
    "calibration_limit": "95% limit if calibrated",
    "coverage": "Coverage",
    "set_size": "Set size",
}


def print_accuracy(console: "Console", table: Table) -> None:
    leading = {name: name for name in table.columns[: table.columns.index("top1")]}
    levels = {**leading, **_METRICS, "mrr_cluster_mean": "MRR by answer"}
    gains = {**leading, **{f"{name}_diff": title for name, title in _METRICS.items()}}
    print_section(console, "Accuracy (95% interval)", table, levels)
    print_section(console, "Difference from the 1/r baseline (95% interval)", table, gains, "+")
    if "coverage" in table.columns[len(leading) :]:
        checked = Table(table.columns, [row for row in table.rows if row[-1] is not None])
        print_section(
            console, "The top diagnosis's probability, and the set", checked, leading | _OUTCOMES
        )


def print_section(
    console: "Console", title: str, table: Table, headers: Mapping[str, str], sign: str = ""
) -> None:
    """Some columns of a table under other headers."""
    rows = [tuple(_shown(row, name, sign) for name in headers) for row in table.records()]
    console.print(title, style="bold")
    print_table(console, Table(tuple(headers.values()), rows))
    console.print()


def _shown(row: Mapping[str, Cell], name: str, sign: str) -> Cell:
    value, low, high = row[name], row.get(f"{name}_low"), row.get(f"{name}_high")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return value
    interval = "" if low is None else f" ({low:{sign}.3f}, {high:{sign}.3f})"
    return f"{value:{sign}.3f}{interval}"
