from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cdx_sem.base.formats import FORMAT_OF_EXTENSION, TABLE_FORMATS
from cdx_sem.cli import method_options as options
from cdx_sem.cli.feedback import note
from cdx_sem.cli.output import Output, output_options, print_table
from cdx_sem.cli.sampling_options import gold_option, sampling_options
from cdx_sem.cli.space_options import space_options
from cdx_sem.results.tables import Cell, Table

if TYPE_CHECKING:
    from cdx_sem.api.space import Space

_TITLES = {"top1": "Top-1", "top3": "Top-3", "top5": "Top-5", "mrr": "MRR"}


@click.command("evaluate")
@options.responses_argument
@gold_option
@sampling_options
@click.option("--by", metavar="COLUMN", help="Split the results by a column of the gold file.")
@click.option(
    "--save-respondents",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write each respondent's history, for --respondents on later cases.",
)
@options.method_options(*(name for name in options.METHOD_OPTIONS if name != "top"))
@options.respondents_option
@options.synonyms_option
@options.column_option
@output_options(TABLE_FORMATS)
@space_options
def command(space: "Space", output: Output, save_respondents: Path | None, **given: Any) -> None:
    """Measure a method's accuracy by group size, beside the 1/r baseline.

    Gives top-1, top-3, top-5 and mean reciprocal rank with 95% bootstrap intervals, and the paired
    difference from 1/r votes with no similarity, equal weights and random groups.

    \b
    Examples:
      cdx-sem evaluate responses.csv --gold gold.csv
      cdx-sem evaluate responses.csv --gold gold.csv --sizes all --weight track-record
      cdx-sem evaluate responses.csv --gold gold.csv --select fastest --sizes 1-5 --pool 10
    """
    from cdx_sem.api.evaluate import details, evaluate

    scored = details(evaluate(space, **given))
    if save_respondents is not None:
        named = FORMAT_OF_EXTENSION.get(save_respondents.suffix.lower())
        format_name = named if named in ("tsv", "json", "xlsx") else "csv"
        Output(format_name, save_respondents).table(scored.respondents())
        note(f"Wrote the respondents' histories to {save_respondents}.")
    note(scored.summary)
    if output.format != "table":
        output.table(scored.table)
        return
    with output.console() as console:
        console.print("Accuracy (95% interval)", style="bold")
        print_table(console, _readable(scored.table, "", "{:.3f}"))
        console.print("\nDifference from the 1/r baseline (95% interval)", style="bold")
        print_table(console, _readable(scored.table, "_diff", "{:+.3f}"))


def _readable(table: Table, suffix: str, style: str) -> Table:
    leading = table.columns[: table.columns.index("top1")]

    def shown(row: dict[str, Cell], name: str) -> str:
        mean, low, high = (row[name + end] for end in ("", "_low", "_high"))
        interval = "" if low is None else f" ({style.format(low)}, {style.format(high)})"
        return style.format(mean) + interval

    extra = {} if suffix else {"mrr_cluster_mean": "MRR by answer"}
    rows = [
        (
            *(row[column] for column in leading),
            *(shown(row, metric + suffix) for metric in _TITLES),
            *(row[column] for column in extra),
        )
        for row in table.records()
    ]
    return Table((*leading, *_TITLES.values(), *extra.values()), rows)
