"""The real crowds in the evaluation data, as the benchmarks use them."""

from pathlib import Path
from typing import NamedTuple

from cdx_sem.api.inputs import read_inputs
from cdx_sem.api.space import Space
from cdx_sem.base.method import Method
from cdx_sem.pooling.crowd import Crowd


class Labelled(NamedTuple):
    folder: str
    roles: tuple[str, ...] = ()


LABELLED = {
    "physicians": Labelled("physicians-and-checkers", ("physician",)),
    "physicians and checkers": Labelled("physicians-and-checkers"),
    "language models": Labelled("language-models"),
}


def real_crowd(space: Space, data: Path, folder: str, roles: tuple[str, ...] = ()) -> Crowd:
    """Linked with the default options. Only gold that gives a concept is used."""
    method = Method(role=roles, gold_linking="none")
    gold = data / "crowds" / folder / "gold.csv"
    inputs = read_inputs(
        space,
        gold.with_name("responses.csv"),
        method,
        gold=gold if gold.exists() else None,
        respondents=None,
        synonyms=None,
        column=None,
    )
    return Crowd(space.graph(), inputs, method, for_scoring=True)
