"""Telling a file's format from its content, and from its name where content cannot tell."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cdx_sem.base.vocabulary import PREFIXES
from cdx_sem.graph.sources.files import File
from cdx_sem.graph.sources.ntriples import read_triples, term

FORMATS = "RF2, OBO, OWL, SKOS, SSSOM or RDF in the HACID shape"
SUFFIXES = (
    *(".ttl", ".turtle", ".trig", ".nt", ".nq", ".n3", ".jsonld", ".rdf", ".owl", ".owx", ".skos"),
    *(".obo", ".sssom.tsv"),
)
"""Of the files in a folder or archive, those that are read."""

_SYNTAX_OF_START = {
    "xml": r"<(\?xml|!--|!DOCTYPE|[\w.-]+(:[\w.-]+)?\s)",
    "jsonld": r"(\[\s*)?\{\s*[\"}]|\[\s*\]\s*$",
    "sssom": r"(#.*\s+)*+.*\bsubject_id\b",
    "functional": r"(#.*\s+)*+(Prefix|Ontology)\s*(\(|:\s)",
    "obo": r"(!.*\s+)*+(\[(Term|Typedef)\]|[a-z][\w-]*: )",
    "trig": r"(?i)[@<#\[{(]|_:|(prefix|base|graph|version)\s",
}
_HACID = "<https://w3id.org/hacid/"
_SKOS_STRUCTURE = {
    term(f"{prefix}:{name}")
    for prefix in ("skos", "skosxl")
    for name in ("broader", "narrower", "Concept", "prefLabel")
}
_OWL_STRUCTURE = {term(each) for each in ("rdfs:subClassOf", "owl:Class", "rdfs:Class")}
_HACID_STRUCTURE = {
    term(f"mdx:{each}") for each in ("broader", "preferredSynonym", "fullySpecifiedName")
}
_REDIRECTS = {term(e) for e in ("skos:exactMatch", "dcterms:isReplacedBy", "cdx:coincidesWith")}
_TYPE, _SKOS_LABEL = term("rdf:type"), term("skos:prefLabel")
OWL_XML_ROOT = f"{PREFIXES['owl']} Ontology"


def syntax_of(file: File) -> str:
    """`obo`, `sssom`, `xml`, `jsonld`, `nquads`, or `trig`, which includes Turtle and N-Triples."""
    start = file.start(1 << 18)
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise file.error(1, "the text is UTF-16. Save it as UTF-8.")
    text = start.decode("utf-8-sig", "replace").lstrip()
    if not text:
        raise file.error(1, "the file is empty.")
    if re.match(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)", text, re.IGNORECASE):
        raise file.error(1, "this is a web page. Give the address of the file itself.")
    if text.startswith("id\teffectiveTime"):
        raise file.error(1, "RF2 files are known by their names. Load the release as it came.")
    if file.suffix == ".obo" or text.startswith("format-version:"):
        return "obo"
    syntax = next((name for name, form in _SYNTAX_OF_START.items() if re.match(form, text)), None)
    if syntax == "functional":
        raise file.error(1, "OWL's functional and Manchester syntaxes are not read. Use RDF/XML.")
    if syntax == "jsonld" and re.search(r'"graphs"\s*:', text[:200]):
        raise file.error(1, "OBO Graphs JSON is not read. Load the .obo or .owl of the release.")
    if file.suffix == ".tsv":
        return "sssom"
    if syntax in (None, "obo", "sssom") and file.suffix in (".ttl", ".trig", ".nt"):
        return "trig"
    if syntax is None:
        raise file.error(1, f"this is not {FORMATS}, plain or packed as zip, tar, gz, bz2 or xz.")
    return "nquads" if syntax == "trig" and (file.suffix == ".nq" or _has_quads(text)) else syntax


def _has_quads(text: str) -> bool:
    node = r"(?:<[^>\s]*+>|_:\S++)"
    value = rf'(?:{node}|"(?:[^"\\\n]|\\.)*+"\S*+)'
    return re.search(rf"^{node} {node} {value} {node} ?\.", text, re.MULTILINE) is not None


def shape_of(paths: Sequence[Path]) -> str | None:
    """`hacid`, `skos` or `owl`; None for RDF that holds nothing of a terminology."""
    used: Counter[str] = Counter()
    for path in paths:
        for _, predicate, value in read_triples(path):
            if predicate in _HACID_STRUCTURE:
                return "hacid"
            used[value if predicate == _TYPE else predicate] += 1
    if any(name.startswith(_HACID) for name in used):
        return "hacid"
    # A thesaurus may declare a few classes, and an ontology may use SKOS's labels.
    skos = sum(used[name] for name in _SKOS_STRUCTURE - {_SKOS_LABEL})
    owl = sum(used[name] for name in _OWL_STRUCTURE)
    if owl > skos:
        return "owl"
    if skos or used[_SKOS_LABEL]:
        return "skos"
    return "hacid" if _REDIRECTS & used.keys() else None
