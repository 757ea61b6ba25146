import click

from cdx_sem.base.formats import RDF_FORMATS
from cdx_sem.cli.output import Output, output_options
from cdx_sem.cli.space_options import store_option


@click.command("export")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@output_options(RDF_FORMATS)
@store_option
def command(names: tuple[str, ...], store: str | None, output: Output) -> None:
    """Write the graph as RDF in the HACID shape: the named sources, or all of them.

    Runs are left out. TriG and N-Quads keep each source in a graph of its own.
    """
    from cdx_sem.api.info import write_export
    from cdx_sem.api.space import Space

    with output.stream() as stream:
        write_export(Space(store), names, output.format, stream)
