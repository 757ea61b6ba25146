"""Reading a verb's input files."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from cdx_sem.api.space import Space
from cdx_sem.base.method import Method, conditions
from cdx_sem.pooling.crowd import Inputs
from cdx_sem.responses.reading import (
    Input,
    read_gold,
    read_respondents,
    read_responses,
    read_synonyms,
)
from cdx_sem.responses.records import Responses

ResponsesInput: TypeAlias = "Input | Sequence[Input]"
GoldInput: TypeAlias = "Input | Mapping[str, str | Sequence[str]]"
Columns = Mapping[str, str] | None


def responses_from(
    space: Space, responses: ResponsesInput, method: Method, column: Columns
) -> Responses:
    return read_responses(responses, column=column, where=conditions(method))


def read_inputs(
    space: Space,
    responses: ResponsesInput,
    method: Method,
    *,
    gold: "GoldInput | None",
    respondents: "Input | None",
    synonyms: "Input | None",
    column: Columns,
) -> Inputs:
    return Inputs(
        responses_from(space, responses, method, column),
        None if gold is None else read_gold(gold, column=column),
        {} if respondents is None else read_respondents(respondents, column=column),
        () if synonyms is None else read_synonyms(synonyms),
    )
