"""What every verb works on: a store, and the graph it reads."""

import os
import threading

from cdx_sem.graph.backend import LocalBackend
from cdx_sem.graph.graph import Graph
from cdx_sem.graph.opening import open_store
from cdx_sem.graph.querying import Answer, query_store


class Space:
    """Holds nothing open, so it may be kept for long and shared between threads."""

    def __init__(self, store: str | os.PathLike[str] | None = None) -> None:
        self.store = open_store(store)
        self._graph: Graph | None = None
        self._lock = threading.Lock()

    def graph(self) -> Graph:
        """The graph as it is now. Its indexes stay in memory until a load changes it."""
        backend = LocalBackend(self.store)
        with self._lock:
            if self._graph is None or self._graph.backend.key != backend.key:
                self._graph = Graph(backend)
            return self._graph

    def answer(self, text: str) -> Answer:
        """The answer to SPARQL text, from graph and runs together. Anything else is refused."""
        return query_store(self.store, text)
