"""Links as a SSSOM mapping set: https://mapping-commons.github.io/sssom/."""

import csv
import hashlib
import io
import json
import re

from cdx_sem.base.vocabulary import (
    DEFAULT_BASE_IRI,
    FREE_TEXT,
    HACID_DATA,
    OBO,
    PREFIXES,
    SNOMED,
    concept_id,
)
from cdx_sem.linking.candidate import Candidate
from cdx_sem.responses.cells import guarded
from cdx_sem.results.links import Links
from cdx_sem.version import __version__

_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "object_id", "object_label"),
    *("mapping_justification", "confidence", "comment"),
)
_BUILT_IN = {
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": PREFIXES["skos"],
    "text": FREE_TEXT,
}
_JUSTIFICATIONS = {
    "exact": "LexicalMatching",
    "abbreviation": "LexicalMatching",
    "ambiguous": "LexicalMatching",
    "code": "LexicalMatching",
    "approximate": "LexicalSimilarityThresholdMatching",
    "encoder": "SemanticSimilarityThresholdMatching",
    "context": "CompositeMatching",
    "synonym": "ManualMappingCuration",
    "corrected": "ManualMappingCuration",
}
_SAME_MEANING = {"exact", "synonym", "abbreviation"}
_OBO_ID = re.compile(r"([A-Za-z][A-Za-z0-9]*)_\w+")
_LOCAL_PART = re.compile(r"[^/#:]*$")


def sssom_text(links: Links) -> str:
    """A row for each distinct text and concept, with the score of its surest link."""
    best: dict[tuple[str, str], Candidate] = {}
    for entry, chosen, _ in links.links:
        key = (" ".join(entry.text.split()), chosen.target.iri)
        if all(key) and (key not in best or chosen.score > best[key].score):
            best[key] = chosen
    prefixes = dict(_BUILT_IN)
    body = io.StringIO()
    writer = csv.writer(body, delimiter="\t", lineterminator="\n")
    writer.writerow(_COLUMNS)
    for (text, iri), link in sorted(best.items()):
        writer.writerow(
            (
                f"text:{_digest(text)}",
                guarded(text),
                "skos:exactMatch" if link.method in _SAME_MEANING else "skos:closeMatch",
                _curie(iri, prefixes),
                guarded(" ".join(links.label(link).split())),
                "semapv:" + _JUSTIFICATIONS.get(link.method, "UnspecifiedMatching"),
                link.score,
                link.method,
            )
        )
    return _metadata(prefixes, _digest(body.getvalue())) + body.getvalue()


def _metadata(prefixes: dict[str, str], digest: str) -> str:
    lines = [
        "curie_map:",
        *(f"  {json.dumps(prefix)}: {json.dumps(iri)}" for prefix, iri in sorted(prefixes.items())),
        f"mapping_set_id: {DEFAULT_BASE_IRI}mappings/{digest}",
        "license: https://w3id.org/sssom/license/unspecified",
        "mapping_tool: cdx-sem",
        f'mapping_tool_version: "{__version__}"',
    ]
    return "".join(f"# {line}\n" for line in lines)


def _curie(iri: str, prefixes: dict[str, str]) -> str:
    """SSSOM allows no full IRIs, so a namespace without a usual prefix gets a numbered one."""
    if (short := concept_id(iri)) != iri:
        prefix = short.partition(":")[0]
        prefixes[prefix] = SNOMED if PREFIXES[prefix] == HACID_DATA else PREFIXES[prefix]
        return short
    obo = _OBO_ID.fullmatch(iri.removeprefix(OBO))
    namespace = f"{OBO}{obo[1]}_" if obo else _LOCAL_PART.sub("", iri, count=1)
    if namespace not in prefixes.values():
        is_free = obo and obo[1] not in prefixes and obo[1] not in PREFIXES
        prefixes[obo[1] if obo and is_free else f"ns{len(prefixes)}"] = namespace
    prefix = next(prefix for prefix, known in prefixes.items() if known == namespace)
    return f"{prefix}:{iri.removeprefix(namespace)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
