"""A visitor's corrections, written into the responses as an edited `link` file would have them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cdx_sem.base.errors import InputError
from cdx_sem.base.vocabulary import concept_id, concept_iri
from cdx_sem.responses.records import Differential, Entry, InputRow, Responses


@dataclass(frozen=True)
class Correction:
    """For every entry of one case that is worded so."""

    case: str
    wording: str
    concept: str
    """An id; empty to leave the wording unlinked."""


def wording_of(entry: Entry) -> str:
    return entry.text or concept_id(entry.concept)


def corrected(responses: Responses, corrections: Sequence[Correction]) -> Responses:
    """A later correction overrides an earlier one."""
    if not corrections:
        return responses
    by_case: dict[str, list[Correction]] = {}
    for correction in corrections:
        if correction.concept and concept_iri(correction.concept) is None:
            raise InputError(f"{correction.concept!r} is not a concept's id.")
        by_case.setdefault(correction.case, []).append(correction)
    changed = {
        (each.case_id, each.respondent_id): _differential(each, by_case.get(each.case_id, ()))
        for each in responses.differentials
    }
    return Responses(tuple(changed.values()), _Origin(responses, changed, by_case))


@dataclass(frozen=True)
class _Origin:
    """The rows as they were uploaded, beside the corrected entries."""

    before: Responses
    differentials: Mapping[tuple[str, str], Differential]
    corrections: Mapping[str, Sequence[Correction]]

    def columns(self) -> tuple[str, ...]:
        return self.before.input_columns()

    def rows(self) -> Iterator[InputRow]:
        for owner, entry, cells in self.before.input_rows():
            now = _entry(entry, self.corrections.get(owner.case_id, ()))
            yield self.differentials[owner.case_id, owner.respondent_id], now, cells


def _differential(differential: Differential, corrections: Sequence[Correction]) -> Differential:
    entries = sorted(_entry(entry, corrections) for entry in differential.entries)
    return replace(differential, entries=tuple(entries))


def _entry(entry: Entry, corrections: Sequence[Correction]) -> Entry:
    for correction in corrections:
        if correction.wording != wording_of(entry):
            continue
        if correction.concept:
            entry = entry._replace(concept=concept_iri(correction.concept) or "")
        method = "corrected" if correction.concept else "rejected"
        entry = entry._replace(link_method=method, link_alternatives="")
    return entry
