"""Descriptions as names, and semantic tags as types."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cdx_sem.graph.sources.ntriples import term
from cdx_sem.graph.sources.rf2.alignment import CLASS_OF_TAG
from cdx_sem.graph.sources.rf2.writing import Writer, among, concept, distinct, escaped, mapped

_FULLY_SPECIFIED_NAME = 900000000000003001
_SYNONYM = 900000000000013009
NAME_TYPES = [_FULLY_SPECIFIED_NAME, _SYNONYM]
_PREFERRED = 900000000000548007
_US_ENGLISH = 900000000000509007
_GB_ENGLISH = 900000000000508004
_FULL, _PREFERRED_SYNONYM, _ALTERNATIVE = range(3)
_PROPERTIES = ("mdx:fullySpecifiedName", "mdx:preferredSynonym", "mdx:alternativeSynonym")
_LABEL_LANGUAGES = ("en-us", "en", "en-gb")


def write_names(writer: Writer, descriptions: pa.Table, members: pa.Table) -> pa.Table:
    """Returns the HACID `class` of each `concept` whose semantic tag gives one."""
    names = distinct(_names(descriptions, members), "concept", "role", "language", "term")
    properties = mapped(names["role"], lambda role: f' {term(_PROPERTIES[role])} "')
    subjects = concept(names["concept"])
    writer.write(*subjects, properties, escaped(names["term"]), '"@', names["language"])

    labels = _labels(names)
    subjects = concept(labels["concept"])
    label = f' {term("rdfs:label")} "'
    writer.write(*subjects, label, escaped(labels["term"]), '"@', labels["language"])

    tags = pc.extract_regex(labels["term"], r"\((?P<tag>[^()]*)\) *$").combine_chunks()
    classes = mapped(tags.field("tag"), lambda tag: CLASS_OF_TAG.get(tag, ""))
    typed = pa.table({"concept": labels["concept"], "class": classes})
    typed = typed.filter(pc.not_equal(classes, ""))
    types = mapped(typed["class"], lambda name: term(f"mdx:{name}"))
    writer.write(*concept(typed["concept"]), f" {term('rdf:type')} ", types)
    return typed


def _names(descriptions: pa.Table, members: pa.Table) -> pa.Table:
    """A row for each description in each language reference set that has it.

    One that is in none is still a name: an alternative one, in its own language.
    """
    rows = pc.index_in(members["referencedComponentId"], descriptions["id"].combine_chunks())
    members, rows = members.filter(rows.is_valid()), rows.drop_null().to_numpy()
    in_none = np.flatnonzero(np.bincount(rows, minlength=len(descriptions)) == 0)
    named = descriptions.select(["conceptId", "typeId", "languageCode", "term"])
    named = named.take(np.append(rows, in_none))
    sets = np.pad(members["refsetId"].to_numpy(), (0, len(in_none)))
    preferred = np.pad(members["acceptabilityId"].to_numpy() == _PREFERRED, (0, len(in_none)))

    roles = np.where(preferred, _PREFERRED_SYNONYM, _ALTERNATIVE).astype(np.int8)
    roles[named["typeId"].to_numpy() == _FULLY_SPECIFIED_NAME] = _FULL
    languages = pc.ascii_lower(named["languageCode"])
    english = among(languages, ["en"])
    languages = pc.if_else(english & (sets == _US_ENGLISH), "en-us", languages)
    languages = pc.if_else(english & (sets == _GB_ENGLISH), "en-gb", languages)
    return pa.table(
        {"concept": named["conceptId"], "role": roles, "language": languages, "term": named["term"]}
    )


def _labels(names: pa.Table) -> pa.Table:
    """One fully specified name for each concept, in US English where there is one."""
    full = names.filter(pc.equal(names["role"], _FULL))
    merit = pc.index_in(full["language"], pa.array(_LABEL_LANGUAGES))
    concepts = full["concept"].to_numpy()
    order = np.lexsort((merit.fill_null(len(_LABEL_LANGUAGES)).to_numpy(), concepts))
    return full.take(order[np.unique(concepts[order], return_index=True)[1]])
