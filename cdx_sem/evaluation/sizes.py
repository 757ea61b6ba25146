"""The group sizes that a user asks for."""

import re
from collections.abc import Iterable
from numbers import Integral

from cdx_sem.base.errors import UsageError

WHOLE = 0
"""The size that stands for all of a case's respondents, however many."""

_LARGEST = 10_000


def parse_sizes(given: str | int | Iterable[int]) -> tuple[int, ...]:
    """From `1-10`, `1,3,5`, `all`, or numbers."""
    if isinstance(given, str):
        if given.strip().lower() == "all":
            return (WHOLE,)
        sizes: list[object] = [size for part in given.split(",") for size in _span(part)]
    else:
        sizes = list(given) if isinstance(given, Iterable) else [given]
    whole = [int(size) for size in sizes if isinstance(size, Integral)]
    if not whole or len(whole) < len(sizes) or min(whole) < 1 or max(whole) > _LARGEST:
        raise UsageError(
            f"--sizes must be like 1-10 or 1,3,5, with sizes from 1 to {_LARGEST:,}, or all; "
            f"not {given!r}."
        )
    return tuple(sorted(set(whole)))


def _span(part: str) -> Iterable[int]:
    """The sizes in `3` or `1-10`; an impossible size for anything else."""
    span = re.fullmatch(r"\s*([0-9]{1,5})\s*(?:[-–]\s*([0-9]{1,5})\s*)?", part)
    return (span and range(int(span[1]), int(span[2] or span[1]) + 1)) or [-1]
