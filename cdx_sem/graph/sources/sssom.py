"""SSSOM mapping sets as TSV, with their metadata in the leading comment."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from pathlib import Path

import pyoxigraph as ox

from cdx_sem.base.notices import warn
from cdx_sem.base.vocabulary import PREFIXES, concept_iri
from cdx_sem.graph.source import Source, Translation
from cdx_sem.graph.sources.files import File
from cdx_sem.graph.sources.header import release
from cdx_sem.graph.sources.ntriples import as_concept, line, term
from cdx_sem.graph.sources.terms import write_lines

_REQUIRED = ("subject_id", "predicate_id", "object_id")
_EXACT = {term(each) for each in ("skos:exactMatch", "owl:equivalentClass", "owl:sameAs")}
_SETTING = re.compile(r"""#(\s*)["']?([\w.-]+)["']?:(?:\s+(.*))?""")
_SNOMED_PREFIX = re.compile(r"SCTID|SCT|SNOMED(CT(_US)?)?", re.IGNORECASE)
_NO_TERM = "sssom:NoTermFound"


def sssom_source(file: File) -> Source:
    said, _ = _metadata(file)
    set_id = said.get("mapping_set_id", "")
    return Source(
        name=re.sub(r"/releases/[^/]+", "", set_id),
        format="sssom",
        title=said.get("mapping_set_title", ""),
        version=release(said.get("mapping_set_version", said.get("mapping_date", ""))),
        licence=said.get("license", ""),
    )


def translate_sssom(files: Sequence[File], source: Source, path: Path) -> Translation:
    """Only exact matches are kept: any other would move a vote to a different concept."""
    skipped: Counter[str] = Counter()
    asserted, denied = set(), set()
    for file in files:
        _, namespaces = _metadata(file)
        for number, row in _rows(file):
            if _NO_TERM in (row["subject_id"], row["object_id"]):
                skipped["rows that say no term was found"] += 1
                continue
            try:
                subject, predicate, target = (_iri(row, name, namespaces) for name in _REQUIRED)
            except ValueError as error:
                raise file.error(number, str(error)) from None
            modifier = row.get("predicate_modifier", "")
            if modifier.lower() not in ("", "not"):
                raise file.error(number, f"predicate_modifier is {modifier!r}, not Not or empty.")
            if predicate not in _EXACT:
                skipped[f"mappings by {row['predicate_id']}, which is not exact"] += 1
            elif modifier:
                skipped["negated mappings"] += 1
                denied |= {(subject, target), (target, subject)}
            else:
                asserted.add((subject, target))
    skipped["mappings that another row negates"] = len(asserted & denied)
    lines = (line(a, term("skos:exactMatch"), b) for a, b in asserted - denied)
    return write_lines(lines, source, path, skipped)


def _metadata(file: File) -> tuple[dict[str, str], dict[str, str]]:
    """The one-line settings, and the `curie_map`. The rest of the YAML is not needed."""
    said, namespaces = {}, {}
    top, section = None, ""
    for _, text in takewhile(lambda each: _is_preamble(each[1]), file.lines()):
        if setting := _SETTING.fullmatch(text.rstrip()):
            indent, key, value = len(setting[1]), setting[2], (setting[3] or "").strip("\"'")
            top = indent if top is None else top
            if indent <= top:
                section, said[key] = key, value
            elif section == "curie_map":
                namespaces[key] = value
    return said, namespaces


def _is_preamble(text: str) -> bool:
    return text.startswith("#") or not text.strip()


def _rows(file: File) -> Iterator[tuple[int, dict[str, str]]]:
    number = 1

    def texts() -> Iterator[str]:
        nonlocal number
        for number, text in dropwhile(lambda each: _is_preamble(each[1]), file.lines()):  # noqa: B007
            yield text

    try:
        table = csv.reader(texts(), delimiter="\t", strict=True)
        header = [name.strip() for name in next(table, [])]
        for name in _REQUIRED:
            if header.count(name) != 1:
                raise file.error(number, f"SSSOM needs one {name} column, with tabs between.")
        for cells in table:
            if not "".join(cells).strip():
                continue
            if any(cells[len(header) :]) or len(cells) < len(header):
                raise file.error(
                    number,
                    f"the row has {len(cells)} columns, not {len(header)}. Is the file cut short?",
                )
            yield number, {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
    except csv.Error as error:
        raise file.error(number, f"a quoted cell is malformed ({error}).") from None
    if not file.ends_with_line_break():
        warn(f"{file.place}, line {number:,}: no line break ends the file. Is it complete?")


def _iri(row: dict[str, str], column: str, namespaces: dict[str, str]) -> str:
    """A SNOMED CT id is one whatever the `curie_map` expands it to, for sets differ in that."""
    written = row[column]
    prefix, _, local = written.partition(":")
    if _SNOMED_PREFIX.fullmatch(prefix) or local.startswith("//"):
        iri = concept_iri(written)
    elif prefix in namespaces or prefix in PREFIXES:
        iri = namespaces.get(prefix, PREFIXES.get(prefix, "")) + local
    else:
        iri = concept_iri(written)
    try:
        if iri is None or not local:
            raise ValueError
        return as_concept(str(ox.NamedNode(iri)))
    except ValueError:
        found = repr(written[:60]) if written else "empty"
        raise ValueError(f"{column} is {found}, not an id such as MONDO:0005249.") from None
