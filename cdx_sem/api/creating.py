"""Making an empty store."""

import os

from cdx_sem.base.errors import UsageError
from cdx_sem.graph.loading import rebuild
from cdx_sem.graph.opening import named_store


def create_store(path: str | os.PathLike[str] | None) -> None:
    """Leaves a store that is already there as it is."""
    store = named_store(path)
    if store is None:
        raise UsageError("create=True needs the path of the store to make.")
    if not store.exists():
        with store.sole_writer():
            if not store.exists():
                rebuild(store)
