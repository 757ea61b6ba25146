"""Checking a run against ontology/run-shapes.ttl, one constraint at a time for all its nodes.

It gives the results that pySHACL gives, in a small part of the time and without that library.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import pyoxigraph as ox

from cdx_sem.base.notices import count
from cdx_sem.base.vocabulary import PREFIXES
from cdx_sem.exploring.checking.findings import SH, VIOLATION, Finding
from cdx_sem.exploring.checking.shapes import Shape, Step, read_shapes
from cdx_sem.exploring.checking.triples import Arcs, Triples, shipped_shapes
from cdx_sem.exploring.lookup import term_name
from cdx_sem.exploring.terms import TYPE, Value

_XSD = PREFIXES["xsd"]
_NODE_KINDS = {SH + "IRI": (ox.NamedNode, "an IRI"), SH + "Literal": (ox.Literal, "a literal")}
_NUMBERS = {_XSD + name for name in ("integer", "decimal", "double", "float")}
_PARSERS: dict[str, Callable[[str], object]] = {
    _XSD + "integer": int,
    _XSD + "double": float,
    _XSD + "boolean": ("true", "false", "1", "0").index,
    _XSD + "dateTime": datetime.fromisoformat,
}


class _Fault(NamedTuple):
    node: Value
    value: Value | None
    constraint: str
    demand: str


def check_run(run: str, triples: Iterable[ox.Triple]) -> list[Finding]:
    """`run` is the id under which findings are reported."""
    data = Triples(triples)
    findings = [
        Finding(VIOLATION, shape.name, fault.constraint, fault.demand, fault.node, fault.value, run)
        for shape in read_shapes(shipped_shapes("run-shapes"))
        for fault in _faults(data, shape, _targets(data, shape))
    ]
    return sorted(findings, key=lambda f: (f.check, f.message, str(f.node), str(f.value)))


def _targets(data: Triples, shape: Shape) -> set[Value]:
    nodes = {node for each in shape.target_classes for node in data.backward(TYPE).get(each, ())}
    return nodes.union(*(data.forward(predicate) for predicate in shape.target_predicates))


def _faults(data: Triples, shape: Shape, nodes: set[Value]) -> Iterator[_Fault]:
    values = _follow(data, shape.path, nodes)
    reached = {each for found in values.values() for each in found}
    subject = "/".join(map(str, shape.path)) or "The node"
    for name, parameter in shape.constraints:
        if name in ("minCount", "maxCount"):
            yield from _miscounted(subject, name, int(parameter.value), nodes, values)
        elif name == "equals":
            yield from _unequal(subject, data, parameter.value, nodes, values)
        else:
            passes, demand = _test(data, name, parameter)
            wrong = {each for each in reached if not passes(each)}
            yield from _having(values, wrong, name, f"{subject} must {demand}.")
    for inner in shape.nodes:
        wrong = {fault.node for fault in _faults(data, inner, reached)}
        needs = " and ".join(str(each.path[0]) for each in inner.properties)
        yield from _having(values, wrong, "node", f"{subject} must be {inner.name}, with {needs}.")
    for inner in shape.properties:
        yield from _faults(data, inner, reached)


def _follow(data: Triples, path: Sequence[Step], nodes: set[Value]) -> Arcs:
    """The values of each node that has any."""
    if not path:
        return {node: (node,) for node in nodes}
    first, *others = ((data.backward if s.backward else data.forward)(s.predicate) for s in path)
    values = {node: found for node, found in first.items() if node in nodes}
    for arcs in others:
        values = {
            node: list({onward for each in found for onward in arcs.get(each, ())})
            for node, found in values.items()
        }
    return {node: found for node, found in values.items() if found} if others else values


def _miscounted(
    subject: str, name: str, limit: int, nodes: set[Value], values: Arcs
) -> Iterator[_Fault]:
    if name == "minCount":
        wrong = nodes.difference(node for node, found in values.items() if len(found) >= limit)
    else:
        wrong = {node for node, found in values.items() if len(found) > limit}
    bound = "at least" if name == "minCount" else "at most"
    demand = f"{subject} must have {bound} {count(limit, 'value')}."
    return (_Fault(node, None, name, demand) for node in wrong)


def _unequal(
    subject: str, data: Triples, predicate: str, nodes: set[Value], values: Arcs
) -> Iterator[_Fault]:
    demand = f"{term_name(predicate)} must equal {subject}."
    others = data.forward(predicate)
    for node in nodes:
        for each in set(values.get(node, ())).symmetric_difference(others.get(node, ())):
            yield _Fault(node, each, "equals", demand)


def _having(values: Arcs, wrong: set[Value], name: str, demand: str) -> Iterator[_Fault]:
    if wrong:
        for node, found in values.items():
            yield from (_Fault(node, each, name, demand) for each in found if each in wrong)


def _test(data: Triples, name: str, parameter: Value) -> tuple[Callable[[Value], bool], str]:
    """What each value must pass, and the same in words."""
    text = parameter.value
    if name == "class":
        members = set(data.backward(TYPE).get(parameter, ()))
        return members.__contains__, f"be a {term_name(text)}"
    if name == "datatype":
        return lambda value: _is_valid(value, text), f"be an {term_name(text)}"
    if name == "nodeKind":
        kind, words = _NODE_KINDS[text]
        return lambda value: isinstance(value, kind), f"be {words}"
    if name == "minInclusive":
        return lambda value: _number(value) >= float(text), f"be {text} or more"
    if name == "maxInclusive":
        return lambda value: _number(value) <= float(text), f"be {text} or less"
    assert name == "pattern"
    return lambda value: _matches(value, text), f"match {text}"


def _is_valid(value: Value, datatype: str) -> bool:
    if not isinstance(value, ox.Literal) or value.datatype.value != datatype:
        return False
    try:
        _PARSERS.get(datatype, str)(value.value)
    except ValueError:
        return False
    return True


def _number(value: Value) -> float:
    """Not a number, which is within no bound, for anything but a numeric literal."""
    try:
        numeric = isinstance(value, ox.Literal) and value.datatype.value in _NUMBERS
        return float(value.value if numeric else "nan")
    except ValueError:
        return float("nan")


def _matches(value: Value, pattern: str) -> bool:
    return isinstance(value, ox.NamedNode | ox.Literal) and bool(re.search(pattern, value.value))
