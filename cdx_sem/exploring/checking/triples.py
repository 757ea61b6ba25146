"""Triples in memory, for following predicates either way."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import pyoxigraph as ox

from cdx_sem.base.shipped import ONTOLOGY
from cdx_sem.exploring.terms import Value

Arcs = Mapping[Value, Sequence[Value]]


class Triples:
    def __init__(self, triples: Iterable[ox.Triple] | Iterable[ox.Quad]) -> None:
        """The triples must be distinct."""
        self._forward: dict[str, dict[Any, list[Any]]] = defaultdict(dict)
        self._backward: dict[str, Arcs] = {}
        for each in triples:
            self._forward[each.predicate.value].setdefault(each.subject, []).append(each.object)

    @property
    def predicates(self) -> list[str]:
        return sorted(self._forward)

    def forward(self, predicate: str) -> Arcs:
        """Each subject's objects."""
        return self._forward.get(predicate, {})

    def backward(self, predicate: str) -> Arcs:
        """Each object's subjects."""
        if predicate not in self._backward:
            arcs: dict[Value, list[Value]] = {}
            for subject, objects in self.forward(predicate).items():
                for each in objects:
                    arcs.setdefault(each, []).append(subject)
            self._backward[predicate] = arcs
        return self._backward[predicate]

    def objects(self, subject: Value, predicate: str) -> Sequence[Value]:
        return self.forward(predicate).get(subject, ())

    def about(self, subject: Value) -> list[tuple[str, Value]]:
        return [(name, each) for name in self.predicates for each in self.objects(subject, name)]


@cache
def shipped_shapes(name: str) -> Triples:
    return Triples(ox.parse(path=ONTOLOGY / f"{name}.ttl"))
