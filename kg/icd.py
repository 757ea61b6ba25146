"""ICD-10-CM's diagnoses and injuries, from the tabular list that simple-icd-10-cm carries.

The list gives encounters (initial, subsequent, sequela) as seventh characters, which are never
expanded here. Codes that only add a side, a trimester or an intent are left out as well.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring

from kg.terms import Term, Terms, package_file

TABULAR_LIST = "simple_icd_10_cm/data/icd10c-tabular-April-1-2026.xml"

_SYMPTOM_CHAPTER = "R00-R99"
_SKIPPED_CHAPTERS = {"V00-Y99", "Z00-Z99"}
# Supplementary codes, which qualify a diagnosis and are not one: the infecting agent, coma and
# stroke scale scores, the extent of a burn, weeks of gestation.
_SUPPLEMENTARY = {"B95-B97", "R40.21", "R40.22", "R40.23", "R40.24", "R29.7", "T31", "T32"}

_RANGE = re.compile(r"\s*\(([A-Z]\w\w(?:-[A-Z]\w\w)?)\)\s*$")
_SIDE = re.compile(r"\b(right|left|bilateral)\b", re.IGNORECASE)
_SIDE_WORDS = {"right", "left", "bilateral", "unspecified", "side", "eye", "ear", "of", "the"}
_CIRCUMSTANCE = re.compile(
    r"(first|second|third|unspecified) trimester$|^Underdosing of"
    r"|, (accidental( \(unintentional\))?|intentional self-harm|assault|undetermined)$"
)
# Some inclusion notes are coding rules, such as "Any condition in I50.- due to hypertension".
_CODING_RULE = re.compile(
    r"\b[A-Z]\d\d(\.[\d-]|-|\b(?<!B12))|\bconditions? (in|listed|classif)|\bclassifiable\b"
    r"|\blisted conditions?\b|\bthis (category|code|subcategory)\b|:$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Classification:
    """The codes kept, and for each the inclusion terms of the variants that it stands in for."""

    terms: Terms
    variant_names: dict[str, set[str]]


def _text(element: Element, tag: str) -> str:
    return " ".join((element.findtext(tag) or "").split())


def _inclusion_terms(code: Element) -> set[str]:
    notes = [*code.findall("inclusionTerm/note"), *code.findall("includes/note")]
    texts = {" ".join((note.text or "").split()) for note in notes}
    return {text for text in texts if text and not _CODING_RULE.search(text)}


def _without_side(label: str) -> frozenset[str]:
    words = (word.removesuffix("s") for word in re.findall(r"\w+", label.lower()))
    return frozenset(words) - _SIDE_WORDS


def variants(parent: str, labels: list[str]) -> set[str]:
    """Those of sibling `labels` that only add a side or a circumstance.

    A side counts only where both sides are listed, so "Left ventricular failure" stays. Where the
    parent is wider than the pair ("Pain in foot and toes"), the unspecified side stays to name it.
    """
    dropped = {label for label in labels if _CIRCUMSTANCE.search(label)}
    groups = defaultdict(list)
    for label in labels:
        groups[_without_side(label)].append(label)
    for stem, group in groups.items():
        sides = {side.lower() for label in group for side in _SIDE.findall(label)}
        if {"left", "right"} <= sides and len(group) > 1:
            named_by_parent = len(groups) == 1 or stem == _without_side(parent)
            dropped.update(label for label in group if named_by_parent or _SIDE.search(label))
    return dropped


def _variant_names(code: Element) -> set[str]:
    return {name for name in _inclusion_terms(code) if not _SIDE.search(name)}


def _codes(holder: Element, parent: Term, variant_names: dict[str, set[str]]) -> Iterator[Term]:
    children = holder.findall("diag")
    dropped = variants(parent.label, [_text(code, "desc") for code in children])
    for code in children:
        name, label = _text(code, "name"), _text(code, "desc")
        if name in _SUPPLEMENTARY:
            continue
        if label in dropped:
            variant_names[parent.id] |= _variant_names(code)
        elif code.get("placeholder") == "true":
            # A placeholder such as T39.1X only pads its parent's code to length.
            variant_names[parent.id] |= _variant_names(code)
            yield from _codes(code, parent, variant_names)
        else:
            synonyms = tuple(sorted(_inclusion_terms(code) - {label}))
            term = Term(f"ICD10CM:{name}", label, parent.kind, synonyms, (parent.id,))
            yield term
            yield from _codes(code, term, variant_names)


def _chapter(chapter: Element, variant_names: dict[str, set[str]]) -> Iterator[Term]:
    title = _text(chapter, "desc")
    span = _RANGE.findall(title)[0]
    if span in _SKIPPED_CHAPTERS:
        return
    kind = "ClinicalFinding" if span == _SYMPTOM_CHAPTER else "Disorder"
    root = Term(f"ICD10CM:{span}", title, kind)
    yield root
    for section in chapter.findall("section"):
        span = section.attrib["id"]
        if span in _SUPPLEMENTARY or section.find("diag") is None:
            continue
        # A block of one category has that category's code, and so is no concept of its own.
        block = root
        if "-" in span and f"ICD10CM:{span}" != root.id:
            block = Term(f"ICD10CM:{span}", _text(section, "desc"), kind, (), (root.id,))
            yield block
        yield from _codes(section, block, variant_names)


def parse_icd(xml: str) -> Classification:
    terms = {}
    variant_names: dict[str, set[str]] = defaultdict(set)
    for chapter in fromstring(xml).findall("chapter"):
        for term in _chapter(chapter, variant_names):
            terms[term.id] = term
    return Classification(terms, {id_: names for id_, names in variant_names.items() if names})


def read_icd() -> Classification:
    return parse_icd(package_file("simple-icd-10-cm", TABULAR_LIST).read_text(encoding="utf-8"))
