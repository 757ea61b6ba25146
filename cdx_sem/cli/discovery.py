"""A command group whose commands are the modules of a package."""

import pkgutil
from importlib import import_module
from typing import Any

import click


class PackageGroup(click.Group):
    """Each module defines `command`. `--help` imports them all, so they import lazily."""

    def __init__(self, *args: Any, package: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(import_module(self._package).__path__)
        return sorted(module.name for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{self._package}.{cmd_name}").command
        return command
