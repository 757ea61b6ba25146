"""The core indexes of a graph. Inside cdx-sem a concept is its position among the sorted IRIs."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cdx_sem.graph.cache import Arrays
from cdx_sem.graph.packed import Lists, Strings


class Kind(IntEnum):
    """A concept's semantic tag, in the order that settles a name shared by several concepts."""

    DISORDER = 0
    FINDING = 1
    MORPHOLOGIC_ABNORMALITY = 2
    BODY_STRUCTURE = 3
    PERSON = 4
    ORGANISM = 5
    SPECIMEN = 6
    OTHER = 7


class NameRole(IntEnum):
    PREFERRED = 0
    FULLY_SPECIFIED = 1
    ALTERNATIVE = 2


class Redirect(IntEnum):
    """Why an id stands for another concept."""

    REPLACED = 0
    """It is retired, and has a single replacement."""
    COINCIDES = 1
    """A preferred source has the same concept."""
    MAPPED = 2
    """The graph lacks it, and a mapping gives a single exact match."""


@dataclass(frozen=True)
class Resolution:
    position: int
    redirect: Redirect | None = None


class Concepts:
    def __init__(self, arrays: Arrays) -> None:
        self.iris = Strings(arrays, "iris")
        self.labels = Strings(arrays, "labels")
        """Preferred names; empty for a nameless concept."""
        self.kinds: NDArray[np.int8] = arrays["kinds"]
        self.canonical: NDArray[np.int32] = arrays["canonical"]
        """The concept that takes each concept's votes: itself, unless it is redirected."""
        self._redirected = Strings(arrays, "redirected")
        self._targets = arrays["redirect_targets"]
        self._reasons = arrays["redirect_reasons"]
        self.resolve = lru_cache(maxsize=100_000)(self._resolve)

    def __len__(self) -> int:
        return len(self.iris)

    def _resolve(self, iri: str) -> Resolution | None:
        """The concept that takes a vote for `iri`; None if the graph does not know it."""
        row = self._redirected.find(iri)
        if row >= 0:
            return Resolution(int(self._targets[row]), Redirect(self._reasons[row]))
        position = self.iris.find(iri)
        return Resolution(position) if position >= 0 else None


class Names:
    """Every distinct name of every concept, sorted by concept, then role, then text.

    A fully specified name is kept as it is, with its semantic tag.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.texts = Strings(arrays, "texts")
        self.concepts: NDArray[np.int32] = arrays["concepts"]
        self.roles: NDArray[np.int8] = arrays["roles"]

    def of(self, concept: int) -> range:
        """The rows that hold the concept's names."""
        return range(*np.searchsorted(self.concepts, [concept, concept + 1]))


class Hierarchy:
    """The `broader` edges. They may form cycles, and need not be connected."""

    def __init__(self, arrays: Arrays) -> None:
        self.parents = Lists.unpack(arrays, "parents")
        self.children = Lists.unpack(arrays, "children")
        self.neighbours = Lists.unpack(arrays, "neighbours")
