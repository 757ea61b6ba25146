"""One state of a knowledge graph, with its indexes loaded on demand."""

import threading
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from cdx_sem.base.errors import InputError
from cdx_sem.base.vocabulary import concept_iri
from cdx_sem.graph.backend import Backend
from cdx_sem.graph.cache import Arrays, Cache
from cdx_sem.graph.indexes import Concepts, Hierarchy, Names

if TYPE_CHECKING:
    from cdx_sem.graph.extraction import Extraction

T = TypeVar("T")

_CORE_VERSION = 1


class Graph:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.cache = Cache(backend.cache)
        self._kept: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self._core("concepts"))

    @cached_property
    def names(self) -> Names:
        return Names(self._core("names"))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self._core("hierarchy"))

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """An object made from this graph, such as a linker, made once and then kept in memory."""
        with self._lock:
            if key not in self._kept:
                self._kept[key] = make()
            kept: T = self._kept[key]
            return kept

    def position(self, written: str) -> int:
        """The concept with this id; for an id that the graph no longer has, its replacement."""
        iri = concept_iri(written)
        if iri is None:
            raise InputError(
                f"{written!r} is not a concept id, such as MONDO:0005249 or an IRI. "
                "Find one with: cdx-sem kg search TEXT"
            )
        position = self.concepts.iris.find(iri)
        if position >= 0:
            return position
        resolution = self.concepts.resolve(iri)
        if resolution is None:
            raise InputError(f"The graph has no concept {written}.")
        return resolution.position

    def adopt(self, extraction: "Extraction") -> None:
        """Take core indexes that were made elsewhere, and cache them."""
        with self._lock:
            for name, arrays in vars(extraction).items():
                self._kept["core", name] = arrays
                self.cache.save(f"{name}-{_CORE_VERSION}", arrays)

    def _core(self, wanted: str) -> Arrays:
        with self._lock:
            if ("core", wanted) in self._kept:
                return self.keep(("core", wanted), dict)
            return self.cache.get(f"{wanted}-{_CORE_VERSION}", lambda: self._extract(wanted))

    def _extract(self, wanted: str) -> Arrays:
        """The core indexes come from the same queries, so all are built when one is missed."""
        from cdx_sem.graph.extraction import extract

        built: dict[str, Arrays] = vars(extract(self.backend))
        for name, arrays in built.items():
            self._kept["core", name] = arrays
            if name != wanted:
                self.cache.save(f"{name}-{_CORE_VERSION}", arrays)
        return built[wanted]
