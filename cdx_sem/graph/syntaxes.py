"""Writing RDF in each syntax."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, BinaryIO

import pyoxigraph as ox

from cdx_sem.base.vocabulary import PREFIXES

if TYPE_CHECKING:
    import rdflib

SYNTAXES = {
    "turtle": ox.RdfFormat.TURTLE,
    "trig": ox.RdfFormat.TRIG,
    "ntriples": ox.RdfFormat.N_TRIPLES,
    "nquads": ox.RdfFormat.N_QUADS,
    "jsonld": ox.RdfFormat.JSON_LD,
    "rdfxml": ox.RdfFormat.RDF_XML,
}
_PREFIXES = {prefix: iri for prefix, iri in PREFIXES.items() if prefix != "SCTID"}


def write_rdf(
    statements: Iterable[ox.Triple] | Iterable[ox.Quad],
    format_name: str,
    stream: BinaryIO,
    prefixes: Mapping[str, str] | None = None,
) -> None:
    """Graph names are kept by the syntaxes that have them, TriG and N-Quads."""
    if format_name not in ("trig", "nquads"):
        statements = (each.triple if isinstance(each, ox.Quad) else each for each in statements)
    ox.serialize(
        statements, stream, SYNTAXES[format_name], prefixes={**_PREFIXES, **(prefixes or {})}
    )


def as_rdflib(statements: Iterable[ox.Triple] | Iterable[ox.Quad]) -> "rdflib.Graph":
    import rdflib

    def term(node: object) -> rdflib.URIRef | rdflib.BNode | rdflib.Literal:
        if isinstance(node, ox.Literal):
            plain = node.language or node.datatype.value == PREFIXES["xsd"] + "string"
            return rdflib.Literal(node.value, node.language, None if plain else node.datatype.value)
        if isinstance(node, ox.BlankNode):
            return rdflib.BNode(node.value)
        assert isinstance(node, ox.NamedNode)
        return rdflib.URIRef(node.value)

    graph = rdflib.Graph()
    for prefix, iri in _PREFIXES.items():
        graph.bind(prefix, iri)
    for each in statements:
        graph.add((term(each.subject), term(each.predicate), term(each.object)))
    return graph
