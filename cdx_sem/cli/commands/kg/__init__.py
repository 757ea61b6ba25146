import click

from cdx_sem.cli.discovery import PackageGroup


@click.group("kg", cls=PackageGroup, package=__name__)
def command() -> None:
    """Load, inspect and check the knowledge graph."""
