"""Collective diagnoses from ranked lists, with a medical knowledge graph.

    >>> import cdx_sem
    >>> cdx_sem.open().aggregate("responses.csv", cdx_sem.Method(rank_score="borda")).table

Only the names in `__all__`, and what their results offer, are public.
"""

import os
from typing import TYPE_CHECKING

from cdx_sem.base.errors import (
    CdxError,
    EndpointError,
    InputError,
    MissingExtraError,
    QueryError,
    StoreError,
    UsageError,
)
from cdx_sem.base.method import Method
from cdx_sem.version import __version__

if TYPE_CHECKING:
    from cdx_sem.api.workspace import Workspace

__all__ = [
    "CdxError",
    "EndpointError",
    "InputError",
    "Method",
    "MissingExtraError",
    "QueryError",
    "StoreError",
    "UsageError",
    "__version__",
    "open",
]


def open(store: str | os.PathLike[str] | None = None) -> "Workspace":
    """Open a store, which must exist.

    Without one, it is the store in CDX_SEM_STORE, or else your own, which fills itself with the
    bundled graph on first use.
    """
    from cdx_sem.api.workspace import open_workspace

    return open_workspace(store)
