"""The command line. A command parses, calls the library, and prints."""

import os
import sys
from contextlib import suppress
from typing import Any

import click

from cdx_sem.base.errors import CdxError, UsageError
from cdx_sem.cli.discovery import PackageGroup
from cdx_sem.cli.feedback import printable, report_to_stderr
from cdx_sem.version import __version__


class _Root(PackageGroup):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with report_to_stderr():
                return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(printable(str(error), keep_lines=True)) from None
        except CdxError as error:
            raise click.ClickException(printable(str(error), keep_lines=True)) from None
        except BrokenPipeError:
            # The reader has what it wants. Python would complain again when it flushes at exit.
            with suppress(OSError, ValueError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.exceptions.Exit(0) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None
        except KeyboardInterrupt:
            raise click.exceptions.Exit(130) from None


@click.group(
    "cdx-sem",
    cls=_Root,
    package="cdx_sem.cli.commands",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="cdx-sem")
def root() -> None:
    """Pool ranked lists of diagnoses into one collective diagnosis, with a knowledge graph.

    \b
    Start with a CSV file that has the columns case_id, respondent_id and diagnosis:
      cdx-sem aggregate responses.csv

    This is research software, not a medical device.
    """


def main() -> None:
    root(prog_name="cdx-sem")
