"""Loading terminologies into a store, and dropping them."""

import os
from collections.abc import Sequence

from cdx_sem.base.errors import UsageError
from cdx_sem.graph.backend import LocalBackend
from cdx_sem.graph.graph import Graph
from cdx_sem.graph.loading import rebuild
from cdx_sem.graph.source import Source
from cdx_sem.graph.sources.bundled import unpack_bundled
from cdx_sem.graph.sources.reading import translate
from cdx_sem.graph.store import Store


def load(
    store: Store,
    sources: Sequence[str | os.PathLike[str]] = (),
    *,
    bundled: bool = False,
    name: str | None = None,
) -> tuple[Source, ...]:
    if not sources and not bundled:
        raise UsageError("Give a file, folder or URL to load, or --bundled.")
    with store.sole_writer():
        scratch = store.scratch()
        translations = unpack_bundled(scratch) if bundled else []
        translations += translate([os.fspath(each) for each in sources], name, scratch)
        loaded = rebuild(store, translations)
    len(Graph(LocalBackend(store)).concepts)
    return loaded
