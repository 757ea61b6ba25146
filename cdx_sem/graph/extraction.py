"""Making the core indexes of a graph from the answers to the `index-*` queries."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cdx_sem.base.notices import progress
from cdx_sem.base.vocabulary import FREE_TEXT, MDX
from cdx_sem.graph.answers import Answers, ask
from cdx_sem.graph.backend import Backend
from cdx_sem.graph.cache import Arrays
from cdx_sem.graph.indexes import Kind, NameRole, Redirect
from cdx_sem.graph.packed import Lists, Strings

_KIND_OF_TYPE = {
    MDX + "Disorder": Kind.DISORDER,
    MDX + "ClinicalFinding": Kind.FINDING,
    MDX + "MorphologicallyAbnormalStructure": Kind.MORPHOLOGIC_ABNORMALITY,
    MDX + "BodyStructure": Kind.BODY_STRUCTURE,
    MDX + "Person": Kind.PERSON,
    MDX + "Organism": Kind.ORGANISM,
    MDX + "Specimen": Kind.SPECIMEN,
}
_KIND_OF_TAG = {kind.name.lower().replace("_", " "): kind for kind in Kind}
_SEMANTIC_TAG = r" \((?P<tag>[a-z /+]+)\)$"
# Where a name comes from, in the order that a concept's label is chosen.
_SOURCES = {"preferred": 0, "full": 1, "label": 2, "naming": 3, "alternative": 4}
_PREFERRED, _FULL, _LABEL, _NAMING, _ALTERNATIVE = _SOURCES.values()
_ROLE_OF_SOURCE = np.array(
    [
        NameRole.PREFERRED,
        NameRole.FULLY_SPECIFIED,
        NameRole.PREFERRED,
        NameRole.ALTERNATIVE,
        NameRole.ALTERNATIVE,
    ],
    np.int8,
)
_LABEL_LANGUAGES = {"en-us": 0, "en": 1, "": 2, "en-gb": 3}
_REASONS = {reason.name.lower(): reason for reason in Redirect}

Numbers = NDArray[Any]
Steps = dict[str, dict[Redirect, set[str]]]


@dataclass(frozen=True)
class Extraction:
    concepts: Arrays
    names: Arrays
    hierarchy: Arrays


def extract(backend: Backend) -> Extraction:
    with progress("Indexing the graph", 5) as advance:
        return index(ask(backend, advance))


def index(answers: Answers) -> Extraction:
    iris = _concept_iris(answers)
    names = _usable_names(answers.names, iris)
    concepts = {
        **_packed("iris", iris),
        **_packed("labels", _labels(names, len(iris))),
        "kinds": _kinds(answers.types, names, iris),
        **_redirects(answers.redirects, iris),
    }
    return Extraction(concepts, _names(names), _hierarchy(answers.broader, iris))


def _concept_iris(answers: Answers) -> pa.Array:
    """Cases and people may have labels and namings too, so those alone make no concept."""
    weak = pc.is_in(answers.names["source"], pa.array(["label", "naming"]))
    named = answers.names["concept"].filter(pc.invert(weak))
    columns = (named, *answers.broader.columns, answers.types["concept"])
    iris = pa.chunked_array([c for each in columns for c in each.chunks], pa.string()).unique()
    return iris.filter(pc.invert(pc.starts_with(iris, FREE_TEXT))).sort()


def _positions(column: pa.ChunkedArray, among: pa.Array) -> Numbers:
    """-1 for what is not among them."""
    return np.asarray(pc.index_in(column, among).fill_null(-1).to_numpy(), np.int32)


def _coded(column: pa.ChunkedArray, codes: Mapping[str, int], otherwise: int = -1) -> Numbers:
    return np.array([*codes.values(), otherwise], np.int8)[_positions(column, pa.array(codes))]


def _usable_names(answer: pa.Table, iris: pa.Array) -> pa.Table:
    """The concepts' names that are not blank, with all but the text as numbers."""
    names = pa.table(
        {
            "concept": _positions(answer["concept"], iris),
            "source": _coded(answer["source"], _SOURCES),
            "language": _coded(pc.ascii_lower(answer["language"]), _LABEL_LANGUAGES, 4),
            "text": answer["name"],
        }
    )
    blank = pc.or_(pc.utf8_is_space(names["text"]), pc.equal(names["text"], ""))
    return names.filter(pc.and_not(pc.greater_equal(names["concept"], 0), blank)).combine_chunks()


def _sorted(table: pa.Table, *columns: str) -> pa.Table:
    return table.sort_by([(name, "ascending") for name in columns]).combine_chunks()


def _labels(names: pa.Table, size: int) -> pa.Array:
    concepts = names["concept"].to_numpy()
    merit = names["source"].to_numpy() * 8 + names["language"].to_numpy()
    best = np.full(size, 127, np.int8)
    np.minimum.at(best, concepts, merit)
    names = names.filter(merit == best[concepts])
    tagged = np.isin(names["source"].to_numpy(), (_FULL, _LABEL))
    texts = names["text"].combine_chunks()
    untagged = pc.replace_substring_regex(texts.filter(tagged), _SEMANTIC_TAG, "")
    texts = pc.replace_with_mask(texts, pa.array(tagged), untagged)
    names = _sorted(pa.table({"concept": names["concept"], "text": texts}), "concept", "text")
    labelled, first = np.unique(names["concept"].to_numpy(), return_index=True)
    rows = np.full(size, -1)
    rows[labelled] = first
    return names["text"].combine_chunks().take(pa.array(rows, mask=rows < 0)).fill_null("")


def _kinds(types: pa.Table, names: pa.Table, iris: pa.Array) -> Numbers:
    """By type; failing that, by the semantic tag of the fully specified name."""
    kinds = np.full(len(iris), Kind.OTHER, np.int8)
    typed = _positions(types["concept"], iris)
    np.minimum.at(kinds, typed[typed >= 0], _coded(types["type"], _KIND_OF_TYPE)[typed >= 0])
    untyped = kinds[names["concept"].to_numpy()] == Kind.OTHER
    full = names.filter(untyped & (names["source"].to_numpy() == _FULL))
    tags = pc.struct_field(pc.extract_regex(full["text"], _SEMANTIC_TAG), "tag")
    np.minimum.at(kinds, full["concept"].to_numpy(), _coded(tags, _KIND_OF_TAG, Kind.OTHER))
    return kinds


def _names(names: pa.Table) -> Arrays:
    """An `rdfs:label` counts as the preferred name of a concept that has none."""
    concepts, sources = names["concept"].to_numpy(), names["source"].to_numpy()
    named = np.isin(concepts, concepts[sources <= _FULL])
    rows = pa.table({"concept": concepts, "role": _ROLE_OF_SOURCE[sources], "text": names["text"]})
    rows = rows.filter((sources != _LABEL) | ~named)
    rows = rows.group_by(["concept", "text"], use_threads=False).aggregate([("role", "min")])
    rows = _sorted(rows.combine_chunks(), "concept", "role_min", "text")
    return {
        "concepts": rows["concept"].to_numpy(),
        "roles": rows["role_min"].to_numpy(),
        **_packed("texts", rows["text"].combine_chunks()),
    }


def _packed(name: str, texts: pa.Array) -> Arrays:
    """What `Strings.pack` gives, without making a Python string of each."""
    starts = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(pc.binary_length(texts).to_numpy(), out=starts[1:])
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")[0].as_buffer()
    return {f"{name}_bytes": np.frombuffer(whole, np.uint8), f"{name}_starts": starts}


def _hierarchy(edges: pa.Table, iris: pa.Array) -> Arrays:
    child, parent = _positions(edges["concept"], iris), _positions(edges["parent"], iris)
    known = (child >= 0) & (parent >= 0)
    child, parent, size = child[known], parent[known], len(iris)
    both_ways = Lists.from_pairs(size, np.append(child, parent), np.append(parent, child))
    return {
        **Lists.from_pairs(size, child, parent).pack("parents"),
        **Lists.from_pairs(size, parent, child).pack("children"),
        **both_ways.pack("neighbours"),
    }


def _redirects(answer: pa.Table, iris: pa.Array) -> Arrays:
    mentioned = pa.chunked_array(answer["concept"].chunks + answer["target"].chunks, pa.string())
    known = np.flatnonzero(pc.is_in(iris, mentioned.combine_chunks()))
    position = dict(zip(iris.take(known).to_pylist(), known.tolist(), strict=True))
    steps: Steps = defaultdict(dict)
    columns = (
        answer["concept"].to_pylist(),
        answer["why"].to_pylist(),
        answer["target"].to_pylist(),
    )
    for iri, why, target in zip(*columns, strict=True):
        if why != "mapped" or iri not in position:
            steps[iri].setdefault(_REASONS[why], set()).add(target)
    canonical = np.arange(len(iris), dtype=np.int32)
    resolved = []
    for iri in sorted(steps):
        end = _follow(iri, steps, position, {iri})
        if end is not None:
            resolved.append((iri, position[end[0]], end[1]))
            if iri in position:
                canonical[position[iri]] = position[end[0]]
    return {
        "canonical": canonical,
        **Strings.pack("redirected", [row[0] for row in resolved]),
        "redirect_targets": np.array([row[1] for row in resolved], np.int32),
        "redirect_reasons": np.array([row[2] for row in resolved], np.int8),
    }


def _follow(
    iri: str, steps: Steps, position: dict[str, int], seen: set[str]
) -> tuple[str, Redirect] | None:
    """The one concept of the graph that `iri` leads to, and the reason for the first step."""
    if len(seen) > 20:
        return None
    for reason, targets in sorted(steps.get(iri, {}).items()):
        ends = set()
        for target in targets - seen:
            further = _follow(target, steps, position, seen | targets) if target in steps else None
            ends.add(further[0] if further else target)
        if reason is Redirect.MAPPED:
            ends = {end for end in ends if end in position}
        if len(ends) == 1 and (end := ends.pop()) in position:
            return end, reason
    return None
