"""Reading the part of SHACL Core that ontology/run-shapes.ttl uses. Anything else is refused."""

from dataclasses import dataclass

import pyoxigraph as ox

from cdx_sem.base.vocabulary import PREFIXES
from cdx_sem.exploring.checking.findings import SH
from cdx_sem.exploring.checking.triples import Triples
from cdx_sem.exploring.lookup import term_name
from cdx_sem.exploring.terms import TYPE, Value

_FIRST, _REST, _NIL = (PREFIXES["rdf"] + name for name in ("first", "rest", "nil"))
_CONSTRAINTS = (
    *("minCount", "maxCount", "equals"),
    *("class", "datatype", "nodeKind", "minInclusive", "maxInclusive", "pattern"),
)
_STRUCTURE = ("targetClass", "targetSubjectsOf", "path", "property", "node")


@dataclass(frozen=True)
class Step:
    predicate: str
    backward: bool = False

    def __str__(self) -> str:
        return "^" * self.backward + term_name(self.predicate)


@dataclass(frozen=True)
class Shape:
    name: str
    target_classes: tuple[Value, ...]
    target_predicates: tuple[str, ...]
    path: tuple[Step, ...]
    """Empty for a node shape, whose one value is the node itself."""
    constraints: tuple[tuple[str, Value], ...]
    nodes: tuple["Shape", ...]
    properties: tuple["Shape", ...]


def read_shapes(source: Triples) -> list[Shape]:
    """The node shapes, with their property shapes inside them."""
    named = source.backward(TYPE).get(ox.NamedNode(SH + "NodeShape"), ())
    return [_shape(source, node) for node in named]


def _shape(source: Triples, node: Value) -> Shape:
    def values(name: str) -> tuple[Value, ...]:
        return tuple(source.objects(node, SH + name))

    for predicate, _ in source.about(node):
        if predicate.startswith(SH) and predicate[len(SH) :] not in _CONSTRAINTS + _STRUCTURE:
            raise NotImplementedError(f"A run's shape uses {predicate}, which is not evaluated.")
    return Shape(
        name=node.value.rpartition("#")[2],
        target_classes=values("targetClass"),
        target_predicates=tuple(each.value for each in values("targetSubjectsOf")),
        path=tuple(step for path in values("path") for step in _path(source, path)),
        constraints=tuple((name, each) for name in _CONSTRAINTS for each in values(name)),
        nodes=tuple(_shape(source, each) for each in values("node")),
        properties=tuple(_shape(source, each) for each in values("property")),
    )


def _path(source: Triples, node: Value) -> list[Step]:
    """A predicate, an inverse predicate, or a sequence of those."""
    if isinstance(node, ox.NamedNode):
        return [] if node.value == _NIL else [Step(node.value)]
    parts = dict(source.about(node))
    if isinstance(inverse := parts.get(SH + "inversePath"), ox.NamedNode):
        return [Step(inverse.value, backward=True)]
    if _FIRST in parts:
        return _path(source, parts[_FIRST]) + _path(source, parts[_REST])
    raise NotImplementedError(f"A run's shape has a path of {list(parts)}, which is not evaluated.")
