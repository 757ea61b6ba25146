"""Drawing the core indexes out of a graph, with the `index-*` queries."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cdx_sem.base.notices import progress
from cdx_sem.base.vocabulary import FREE_TEXT, MDX
from cdx_sem.graph.backend import Backend, Rows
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
_SEMANTIC_TAG = re.compile(r" \(([a-z /+]+)\)$")
_NAME_ROLES = {
    "preferred": NameRole.PREFERRED,
    "full": NameRole.FULLY_SPECIFIED,
    "alternative": NameRole.ALTERNATIVE,
    "naming": NameRole.ALTERNATIVE,
}
_LABEL_SOURCES = {"preferred": 0, "full": 1, "label": 2, "naming": 3, "alternative": 4}
_LABEL_LANGUAGES = {"en-us": 0, "en": 1, "": 2, "en-gb": 3}


@dataclass(frozen=True)
class Extraction:
    concepts: Arrays
    names: Arrays
    hierarchy: Arrays


def extract(backend: Backend) -> Extraction:
    with progress("Indexing the graph", 5) as advance:
        answers = []
        for query in ("index-names", "index-broader", "index-types", "index-redirects"):
            answers.append(backend.rows(query))
            advance(1)
        names, edges, types, redirects = answers
        iris = _concept_iris(names, edges, types)
        position = {iri: index for index, iri in enumerate(iris)}
        names = [row for row in names if row[0] in position and row[2].strip()]
        concepts = {
            **Strings.pack("iris", iris),
            **Strings.pack("labels", _labels(names, iris)),
            "kinds": np.array(_kinds(types, names, position), np.int8),
            **_redirects(redirects, position),
        }
        return Extraction(concepts, _names(names, position), _hierarchy(edges, position))


def _concept_iris(names: Rows, edges: Rows, types: Rows) -> list[str]:
    """Cases and people may have labels and namings too, so those alone make no concept."""
    found = {row[0] for row in names if row[1] not in ("label", "naming")}
    found.update(iri for edge in edges for iri in edge)
    found.update(iri for iri, _ in types)
    return sorted(iri for iri in found if not iri.startswith(FREE_TEXT))


def _labels(names: Rows, iris: list[str]) -> list[str]:
    best: dict[str, tuple[int, int, str]] = {}
    for iri, source, text, language in names:
        if source in ("full", "label"):
            text = _SEMANTIC_TAG.sub("", text)
        merit = (_LABEL_SOURCES[source], _LABEL_LANGUAGES.get(language.lower(), 4), text)
        if iri not in best or merit < best[iri]:
            best[iri] = merit
    return [best[iri][2] if iri in best else "" for iri in iris]


def _kinds(types: Rows, names: Rows, position: dict[str, int]) -> list[Kind]:
    """By type; failing that, by the semantic tag of the fully specified name."""
    kinds = [Kind.OTHER] * len(position)
    for iri, type_iri in types:
        if iri in position:
            kinds[position[iri]] = min(kinds[position[iri]], _KIND_OF_TYPE[type_iri])
    typed = {iri for iri, _ in types}
    for iri, source, text, _ in names:
        if source == "full" and iri not in typed and (tag := _SEMANTIC_TAG.search(text)):
            kinds[position[iri]] = min(kinds[position[iri]], _KIND_OF_TAG.get(tag[1], Kind.OTHER))
    return kinds


def _names(names: Rows, position: dict[str, int]) -> Arrays:
    """An `rdfs:label` counts as the preferred name of a concept that has none."""
    named = {row[0] for row in names if row[1] in ("preferred", "full")}
    roles: dict[tuple[int, str], NameRole] = {}
    for iri, source, text, _ in names:
        if source != "label" or iri not in named:
            role = _NAME_ROLES.get(source, NameRole.PREFERRED)
            key = (position[iri], text)
            roles[key] = min(role, roles.get(key, role))
    rows = sorted((concept, role, text) for (concept, text), role in roles.items())
    return {
        "concepts": np.array([row[0] for row in rows], np.int32),
        "roles": np.array([row[1] for row in rows], np.int8),
        **Strings.pack("texts", [row[2] for row in rows]),
    }


def _hierarchy(edges: Rows, position: dict[str, int]) -> Arrays:
    pairs = [(position[a], position[b]) for a, b in edges if a in position and b in position]
    child, parent = np.array(pairs, np.int32).reshape(-1, 2).T
    size = len(position)
    both_ways = Lists.from_pairs(size, np.append(child, parent), np.append(parent, child))
    return {
        **Lists.from_pairs(size, child, parent).pack("parents"),
        **Lists.from_pairs(size, parent, child).pack("children"),
        **both_ways.pack("neighbours"),
    }


def _redirects(rows: Rows, position: dict[str, int]) -> Arrays:
    steps: dict[str, dict[Redirect, set[str]]] = defaultdict(lambda: defaultdict(set))
    for iri, why, target in rows:
        reason = Redirect[why.upper()]
        if reason is not Redirect.MAPPED or iri not in position:
            steps[iri][reason].add(target)
    canonical = np.arange(len(position), dtype=np.int32)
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
    iri: str, steps: dict[str, dict[Redirect, set[str]]], position: dict[str, int], seen: set[str]
) -> tuple[str, Redirect] | None:
    """The one concept of the graph that `iri` leads to, and the reason for the first step."""
    if len(seen) > 20:
        return None
    for reason, targets in sorted(steps.get(iri, {}).items()):
        ends = set()
        for target in targets - seen:
            further = _follow(target, steps, position, seen | targets)
            ends.add(further[0] if further else target)
        if reason is Redirect.MAPPED:
            ends = {end for end in ends if end in position}
        if len(ends) == 1 and (end := ends.pop()) in position:
            return end, reason
    return None
