"""From paths and URLs to translations: which files make up which source, and who reads them."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyoxigraph as ox

from cdx_sem.base.errors import InputError, UsageError
from cdx_sem.base.notices import progress, some, warn
from cdx_sem.graph.source import Source, Translation
from cdx_sem.graph.sources import detection
from cdx_sem.graph.sources.download import download, is_url
from cdx_sem.graph.sources.files import File, files_at
from cdx_sem.graph.sources.hacid import hacid_lines
from cdx_sem.graph.sources.header import described
from cdx_sem.graph.sources.obo import obo_source, translate_obo
from cdx_sem.graph.sources.owl import read_owl
from cdx_sem.graph.sources.owlxml import owlxml_to_ntriples
from cdx_sem.graph.sources.rdf import to_ntriples
from cdx_sem.graph.sources.rf2.layout import is_rf2
from cdx_sem.graph.sources.skos import read_skos
from cdx_sem.graph.sources.sssom import sssom_source, translate_sssom
from cdx_sem.graph.sources.terms import write_terms
from cdx_sem.graph.sources.xml import check_xml

_FLAT_FORMATS = {"obo": (obo_source, translate_obo), "sssom": (sssom_source, translate_sssom)}
_RDF_SHAPES = {"owl": read_owl, "skos": read_skos}
_RDF_SYNTAXES = {
    "trig": ox.RdfFormat.TRIG,
    "nquads": ox.RdfFormat.N_QUADS,
    "jsonld": ox.RdfFormat.JSON_LD,
    "xml": ox.RdfFormat.RDF_XML,
}


@dataclass(frozen=True)
class _Document:
    """A file, what it says it is, and for RDF its triples."""

    file: File
    source: Source
    triples: Path | None = None


def translate(given: Sequence[str], name: str | None, scratch: Path) -> list[Translation]:
    """A source that neither declares a name nor is given one keeps an empty name."""
    releases: list[list[File]] = []
    sources: dict[tuple[str, str], list[_Document]] = defaultdict(list)
    for each in given:
        rf2, others = _files(each, scratch)
        releases += [rf2] if rf2 else []
        for file in others:
            with progress(f"Reading {file.name}"):
                document = _document(file, scratch)
            sources[document.source.format, name or document.source.name].append(document)
    if name and len(sources) + bool(releases) > 1:
        raise UsageError("--name names one source, but these files are of several formats.")
    translations = []
    if releases:
        from cdx_sem.graph.sources.rf2.release import translate_rf2

        translations.append(translate_rf2(releases, _new_path(scratch)))
    for documents in sources.values():
        with progress(f"Translating {documents[0].file.name}"):
            translations.append(_translated(documents, _new_path(scratch)))
    if name:
        return [replace(each, source=replace(each.source, name=name)) for each in translations]
    return translations


def _files(given: str, scratch: Path) -> tuple[list[File], list[File]]:
    """The RF2 files there, and the other files to be read."""
    if is_url(given):
        path, place, name = download(given, scratch)
    else:
        path, place, name = Path(given).expanduser(), given, Path(given).name
    files, is_package = files_at(path, place, name, scratch)
    rf2 = [file for file in files if is_rf2(file)]
    known = [file for file in files if file.name.lower().endswith(detection.SUFFIXES)]
    if rf2 and known:
        warn(f"Not read in {place}, as no part of RF2: {some([file.name for file in known])}.")
    if rf2 or not is_package:
        return rf2, [] if rf2 else files
    known = known or (files if len(files) == 1 else [])
    if not known:
        raise InputError(f"{place} holds no file that is named like {detection.FORMATS}.")
    if others := [file.name for file in files if file not in known]:
        warn(f"Not read in {place}, as not named like a terminology: {some(others)}.")
    return [], known


def _document(file: File, scratch: Path) -> _Document:
    syntax = detection.syntax_of(file)
    if syntax in _FLAT_FORMATS:
        return _Document(file, _FLAT_FORMATS[syntax][0](file))
    if syntax == "xml" and check_xml(file) == detection.OWL_XML_ROOT:
        triples = owlxml_to_ntriples(file, scratch)
    else:
        triples = to_ntriples(file, _RDF_SYNTAXES[syntax], scratch)
    return _Document(file, described([triples], "rdf"), triples)


def _translated(documents: Sequence[_Document], path: Path) -> Translation:
    first = documents[0]
    source = max((each.source for each in documents), key=lambda each: bool(each.name))
    for other in documents:
        if other.source.name == source.name and other.source.version != source.version:
            raise other.file.error(
                None, f"another release of {source.name} is given too. Give one."
            )
    if source.format in _FLAT_FORMATS:
        files = [each.file for each in documents]
        translation = _FLAT_FORMATS[source.format][1](files, source, path)
    else:
        paths = [each.triples for each in documents if each.triples]
        shape = detection.shape_of(paths)
        if shape is None:
            raise first.file.error(
                None, f"it holds no concepts or mappings. Give {detection.FORMATS}."
            )
        translation = _translated_rdf(paths, replace(source, format=shape), path)
    if not translation.path.stat().st_size:
        left_out = "".join(f" Skipped: {n:,} {why}." for why, n in translation.skipped.items())
        raise first.file.error(None, f"it holds no concepts or exact mappings.{left_out}")
    return translation


def _translated_rdf(paths: Sequence[Path], source: Source, path: Path) -> Translation:
    if source.format in _RDF_SHAPES:
        return write_terms(_RDF_SHAPES[source.format](paths), source, path)
    skipped: Counter[str] = Counter()
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(hacid_lines(paths, skipped))
    return Translation(source, path, skipped)


def _new_path(scratch: Path) -> Path:
    return scratch / f"{secrets.token_hex(8)}.nt"
