from typing import TYPE_CHECKING

import click

from cdx_sem.cli.space_options import space_options

if TYPE_CHECKING:
    from cdx_sem.api.space import Space


@click.command("info")
@space_options
def command(space: "Space") -> None:
    """Show what the store holds."""
    for source in space.graph().backend.sources:
        click.echo(f"{source.name} {source.version}: {source.triples:,} triples. {source.licence}")
