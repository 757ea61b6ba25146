"""RDF terms out of a backend's rows, whose cells are plain text."""

import hashlib

import pyoxigraph as ox

from cdx_sem.base.vocabulary import MDX, PREFIXES

Resource = ox.NamedNode | ox.BlankNode
Value = ox.NamedNode | ox.BlankNode | ox.Literal

TYPE = PREFIXES["rdf"] + "type"
LABEL = PREFIXES["rdfs"] + "label"
BROADER = MDX + "broader"
DESCRIBED_BY = MDX + "isDescribedBy"


def resource(cell: str) -> Resource:
    """An IRI or a blank node. Only remote graphs have blank nodes, labelled at will."""
    if not cell.startswith(("_:", "nodeID://")):
        try:
            return ox.NamedNode(cell)
        except ValueError:
            pass
    return ox.BlankNode("b" + hashlib.sha256(cell.encode()).hexdigest()[:16])


def value(cell: str, form: str, language: str, datatype: str) -> Value:
    if form != "literal":
        return resource(cell)
    if language:
        return ox.Literal(cell, language=language)
    if datatype == PREFIXES["xsd"] + "boolean":  # Virtuoso answers with 1 and 0.
        cell = {"1": "true", "0": "false"}.get(cell, cell)
    return ox.Literal(cell, datatype=ox.NamedNode(datatype) if datatype else None)
