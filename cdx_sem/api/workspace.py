"""The object that `cdx_sem.open` gives: the verbs, bound to one store."""

import functools
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from cdx_sem.api import (
    aggregate,
    embedding,
    evaluate,
    exploring,
    fit,
    info,
    link,
    loading,
    query,
    runs,
    similarity,
    study,
    validation,
)
from cdx_sem.api.space import Space

P = ParamSpec("P")
R = TypeVar("R")


class _Bound:
    def __init__(self, space: Space) -> None:
        self._space = space


def _verb(function: Callable[Concatenate[Space, P], R]) -> Callable[Concatenate[_Bound, P], R]:
    @functools.wraps(function)
    def method(self: _Bound, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return function(self._space, *args, **kwargs)

    return method


class Runs(_Bound):
    """Saved runs."""

    list = _verb(runs.list_runs)
    show = _verb(runs.show)
    export = _verb(runs.export)
    delete = _verb(runs.delete)
    forget = _verb(runs.forget)


class KnowledgeGraph(_Bound):
    """The graph: changing it, and looking into it."""

    load = _verb(loading.load)
    drop = _verb(loading.drop)
    export = _verb(info.export)
    info = _verb(info.info)
    search = _verb(exploring.search)
    show = _verb(exploring.show)
    paths = _verb(exploring.paths)
    subgraph = _verb(exploring.subgraph)
    similarity = _verb(similarity.similarity)
    embed_text = _verb(embedding.embed_text)
    embed_rotate = _verb(embedding.embed_rotate)
    validate = _verb(validation.validate)


class Workspace(_Bound):
    """A store and its graph. It holds nothing open, and may be shared between threads."""

    def __init__(self, space: Space) -> None:
        super().__init__(space)
        self.runs = Runs(space)
        self.kg = KnowledgeGraph(space)

    aggregate = _verb(aggregate.aggregate)
    link = _verb(link.link)
    evaluate = _verb(evaluate.evaluate)
    fit = _verb(fit.fit)
    study = _verb(study.study)
    query = _verb(query.query)
