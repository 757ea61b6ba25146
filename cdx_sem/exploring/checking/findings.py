"""What a check finds, and the same as a SHACL validation report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyoxigraph as ox

from cdx_sem.base.vocabulary import PREFIXES
from cdx_sem.exploring.terms import TYPE, Value

SH = "http://www.w3.org/ns/shacl#"
SHAPES = "https://w3id.org/cdx-sem/shapes#"
REPORT_PREFIXES = {"sh": SH, "shape": SHAPES}

VIOLATION = "violation"
WARNING = "warning"


@dataclass(frozen=True)
class Finding:
    severity: str
    check: str
    """The local name of the shape."""
    constraint: str
    """The SHACL parameter that is not met, such as `minCount`."""
    message: str
    node: Value
    value: Value | None = None
    run: str = ""
    """The id of the run that it is in; empty for the graph."""


def report_triples(findings: Sequence[Finding]) -> Iterator[ox.Triple]:
    """By SHACL's rule, a report with only warnings does not conform either."""
    report = ox.BlankNode("report")
    yield ox.Triple(report, ox.NamedNode(TYPE), _sh("ValidationReport"))
    yield ox.Triple(report, _sh("conforms"), ox.Literal(not findings))
    results = [ox.BlankNode(f"result{number}") for number in range(1, len(findings) + 1)]
    yield from (ox.Triple(report, _sh("result"), result) for result in results)
    for result, finding in zip(results, findings, strict=True):
        yield ox.Triple(result, ox.NamedNode(TYPE), _sh("ValidationResult"))
        yield ox.Triple(result, _sh("resultSeverity"), _sh(finding.severity.title()))
        yield ox.Triple(result, _sh("sourceConstraintComponent"), _component(finding.constraint))
        yield ox.Triple(result, _sh("focusNode"), finding.node)
        if finding.value is not None:
            yield ox.Triple(result, _sh("value"), finding.value)
        yield ox.Triple(result, _sh("resultMessage"), ox.Literal(finding.message))
        # A run's finding may come from a nameless property shape within the named one.
        source = ox.NamedNode(PREFIXES["rdfs"] + "seeAlso") if finding.run else _sh("sourceShape")
        yield ox.Triple(result, source, ox.NamedNode(SHAPES + finding.check))


def _component(constraint: str) -> ox.NamedNode:
    name = "SPARQL" if constraint == "sparql" else constraint[0].upper() + constraint[1:]
    return _sh(f"{name}ConstraintComponent")


def _sh(name: str) -> ox.NamedNode:
    return ox.NamedNode(SH + name)
