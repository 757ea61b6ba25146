"""Taking arguments in the forms in which Python callers have them."""

import os
from collections.abc import Iterable
from typing import Any


def spread(given: Iterable[Any]) -> list[Any]:
    """The values, each list, set, Series or generator among them replaced by its items."""
    values = []
    for each in given:
        is_several = isinstance(each, Iterable) and not isinstance(each, str | bytes | os.PathLike)
        values += list(each) if is_several else [each]
    return values
