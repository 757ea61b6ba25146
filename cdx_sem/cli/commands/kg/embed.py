from typing import TYPE_CHECKING

import click

from cdx_sem.base.formats import TABLE_FORMATS
from cdx_sem.cli.output import Output, output_options
from cdx_sem.cli.space_options import space_options

if TYPE_CHECKING:
    from cdx_sem.api.space import Space


@click.group("embed")
def command() -> None:
    """Build the vectors of the text and rotate similarities.

    Both need the 'embeddings' extra. If one is interrupted, run it again and it resumes.
    """


@command.command("text")
@click.option(
    "--encoder",
    metavar="MODEL",
    help="A sentence-transformers model, by name or folder. "
    "[default: pritamdeka/S-PubMedBert-MS-MARCO]",
)
@output_options(TABLE_FORMATS)
@space_options
def text(space: "Space", encoder: str | None, output: Output) -> None:
    """Embed every name, for the text similarity and the paper and hybrid linkers.

    After a change to the graph, only new names are encoded.
    """
    from cdx_sem.api.embedding import embed_text

    output.table(embed_text(space, encoder=encoder))
