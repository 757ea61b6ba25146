import click


@click.command("load")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@click.option("--bundled", is_flag=True, help="Load the graph that ships with cdx-sem.")
@click.option("--name", help="What to call the source.")
@click.option("--store", metavar="DIR", help="The store, made if absent; also CDX_SEM_STORE.")
def command(sources: tuple[str, ...], bundled: bool, name: str | None, store: str | None) -> None:
    """Load terminologies into a store."""
    from cdx_sem.api.loading import load
    from cdx_sem.graph.opening import named_store

    target = named_store(store)
    if target is None:
        raise click.UsageError("kg load needs --store DIR, or CDX_SEM_STORE.")
    for source in load(target, sources, bundled=bundled, name=name):
        click.echo(f"Loaded {source.name}: {source.triples:,} triples")
