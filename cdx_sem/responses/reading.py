"""Responses, gold, respondents and synonyms from files and tables."""

import csv
import io
import sys
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cdx_sem.base.errors import InputError
from cdx_sem.base.vocabulary import concept_iri
from cdx_sem.responses.records import (
    Answer,
    Differential,
    Entry,
    Gold,
    Place,
    Respondent,
    Responses,
    natural_order,
)

if TYPE_CHECKING:
    import pandas as pd


class Upload(NamedTuple):
    name: str
    content: bytes


Input: TypeAlias = "str | PathLike[str] | pd.DataFrame | Sequence[Mapping[str, Any]] | Upload"


def _rows(
    source: Any, column: Mapping[str, str] | None, *needed: str
) -> Iterator[tuple[Place, dict[str, str]]]:
    name = "the table"
    if isinstance(source, str | PathLike):
        content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
        source = Upload(str(source), content)
    if isinstance(source, Upload):
        name = source.name
        source = csv.DictReader(io.StringIO(source.content.decode("utf-8-sig"), newline=""))
    elif hasattr(source, "to_dict"):
        source = source.to_dict("records")
    for number, record in enumerate(source, 2):
        row = {k: "" if v is None or v != v else str(v).strip() for k, v in record.items()}
        row |= {ours: row[theirs] for ours, theirs in (column or {}).items() if theirs in row}
        for header in needed:
            if header not in row:
                raise InputError(f"{name} has no {header} column.")
        yield Place(name, number), row


def _answer(place: Place, row: dict[str, str]) -> Answer:
    return Answer(row.get("diagnosis", ""), concept_iri(row.get("concept", "")) or "", place)


def read_responses(
    sources: "Input | Responses | Sequence[Input | Responses]",
    *,
    column: Mapping[str, str] | None = None,
    where: Sequence[tuple[str, str]] = (),
) -> Responses:
    several = type(sources) in (list, tuple) and not any(isinstance(s, Mapping) for s in sources)
    lists: dict[tuple[str, str], tuple[dict[str, str], list[Entry]]] = {}
    found: list[Differential] = []
    for source in sources if several else [sources]:
        if isinstance(source, Responses):
            found += source.differentials
            continue
        for place, row in _rows(source, column, "case_id", "respondent_id"):
            if any(name in row and (name, row[name]) not in where for name, _ in where):
                continue
            _, entries = lists.setdefault((row["case_id"], row["respondent_id"]), (row, []))
            text, concept, _ = _answer(place, row)
            rank = int(row.get("rank") or len(entries) + 1)
            entries.append(Entry(rank, text, concept, place, row.get("link_method", "")))
    for key, (row, entries) in lists.items():
        sure, time = (
            float(row[n]) if row.get(n) else None for n in ("confidence", "response_time")
        )
        found.append(Differential(*key, tuple(sorted(entries)), row.get("role", ""), sure, time))
    found.sort(key=lambda one: (natural_order(one.case_id), natural_order(one.respondent_id)))
    return Responses(tuple(found))


def read_gold(
    source: "Input | Mapping[Any, Any]", *, column: Mapping[str, str] | None = None
) -> Gold:
    answers: dict[str, tuple[Answer, ...]] = {}
    for place, row in _rows(source, column, "case_id"):
        answers[row["case_id"]] = (*answers.get(row["case_id"], ()), _answer(place, row))
    return Gold(answers)


def read_respondents(
    source: Input, *, column: Mapping[str, str] | None = None
) -> dict[str, Respondent]:
    def number(cell: str | None, kind: Any) -> Any:
        return kind(cell) if cell else None

    return {
        row["respondent_id"]: Respondent(
            row.get("role", ""),
            number(row.get("track_record"), float),
            number(row.get("track_record_cases"), int),
            number(row.get("decision_similarity"), float),
            number(row.get("decision_similarity_cases"), int),
            frozenset(row.get("counted", "").split()),
        )
        for _, row in _rows(source, column, "respondent_id")
    }


def read_synonyms(source: Input) -> list[Answer]:
    return [_answer(place, row) for place, row in _rows(source, None, "diagnosis", "concept")]
