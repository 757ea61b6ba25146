import click

from cdx_sem.cli.discovery import PackageGroup


@click.group("runs", cls=PackageGroup, package=__name__)
def command() -> None:
    """List, show, export and erase saved runs."""
