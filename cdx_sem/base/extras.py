"""Optional parts of the install."""

from importlib.util import find_spec

from cdx_sem.base.errors import MissingExtraError


def require(extra: str, purpose: str, *modules: str) -> None:
    """Raise, with the install command, unless all of `modules` are installed."""
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"{purpose} needs the '{extra}' extra ({module} is not installed). "
                f'In a clone of cdx-sem, run: pip install ".[{extra}]"'
            )
