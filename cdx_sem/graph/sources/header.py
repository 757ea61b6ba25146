"""What an RDF file says about itself: name, version, licence."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from cdx_sem.base.vocabulary import OBO
from cdx_sem.graph.source import Source
from cdx_sem.graph.sources.ntriples import read_triples, term, text_of

_TYPE = term("rdf:type")
_WHOLES = [term(each) for each in ("owl:Ontology", "skos:ConceptScheme", "void:Dataset")]
_SAID_BY = {
    "title": ("dcterms:title", "dc:title", "skos:prefLabel", "rdfs:label"),
    "version": (
        "owl:versionInfo",
        "owl:versionIRI",
        "dcterms:hasVersion",
        "dcterms:modified",
        "dcterms:issued",
    ),
    "licence": ("dcterms:license", "dc:license", "dcterms:rights", "dc:rights"),
    "citation": ("dcterms:bibliographicCitation",),
}
_OBO_ONTOLOGY = re.compile(re.escape(OBO) + r"(.+?)(?:\.owl|\.obo)*")
# Other files of an ontology that is bundled, which should replace it.
_BUNDLED_AS = {"hp": "hpo"}
_DATE = re.compile(r"/(\d{4}-\d\d-\d\d)(?:/|$)")


def ontology_name(iri: str) -> str:
    """An OBO ontology goes by its short name, whether it comes as OBO or OWL; others by IRI."""
    obo = _OBO_ONTOLOGY.fullmatch(iri)
    return _BUNDLED_AS.get(obo[1], obo[1]) if obo else iri


def release(version: str) -> str:
    """The date out of a version such as `releases/2024-01-31/doid.obo`."""
    dated = _DATE.search(version)
    return dated[1] if dated else version


def described(paths: Sequence[Path], format_name: str) -> Source:
    """The source that these triples declare. Its name is empty if they declare none."""
    wholes: list[tuple[int, str]] = []
    imported: Counter[str] = Counter()
    imports = term("owl:imports")
    for path in paths:
        for subject, predicate, value in read_triples(path):
            if predicate == _TYPE and value in _WHOLES and subject.startswith("<"):
                wholes.append((_WHOLES.index(value), subject))
            elif predicate == imports:
                imported[value] += 1
    if not wholes:
        return Source(name="", format=format_name)
    _, whole = min(wholes, key=lambda each: (imported[each[1]], each))
    said: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        for subject, predicate, value in read_triples(path):
            if subject == whole and not value.startswith("_:"):
                said[predicate].append(value)

    def first(field: str) -> str:
        values = next((said[term(p)] for p in _SAID_BY[field] if said[term(p)]), [""])
        return text_of(min(values, key=lambda value: ('"@en' not in value, value)))

    return Source(
        name=ontology_name(text_of(whole)),
        format=format_name,
        title=first("title"),
        version=release(first("version")),
        licence=first("licence"),
        citation=first("citation"),
    )
