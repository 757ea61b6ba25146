"""Linking whole cases, and gold."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from cdx_sem.base.method import Method
from cdx_sem.graph.graph import Graph
from cdx_sem.linking.candidate import Candidate, Target
from cdx_sem.linking.exact import exact_match, key
from cdx_sem.linking.slate import Slate
from cdx_sem.responses.records import Answer, Differential


def build_indexes(graph: Graph) -> None:
    """Build whatever linking needs, so that the first command need not."""
    exact_match(graph, "")


def link_cases(
    graph: Graph,
    differentials: Sequence[Differential],
    method: Method,
    synonyms: Sequence[Answer] = (),
) -> list[Slate]:
    """One slate for each case, in order."""
    slates = []
    for _, case in groupby(differentials, lambda differential: differential.case_id):
        lists = tuple(case)
        entries = tuple(entry for one in lists for entry in one.entries)
        members = np.repeat(np.arange(len(lists)), [len(one.entries) for one in lists])
        options = tuple((_link(graph, entry.text, entry.concept),) for entry in entries)
        targets = tuple(sorted({option[0].target for option in options}))
        slot = {target: index for index, target in enumerate(targets)}
        slots = np.array([[slot[option[0].target]] for option in options], np.intp)
        slates.append(Slate(lists, entries, members, targets, options, slots))
    return slates


def link_answers(
    graph: Graph, answers: Sequence[Answer], method: Method, synonyms: Sequence[Answer] = ()
) -> list[Target | None]:
    """The concept of each accepted answer, or None."""
    found: list[Target | None] = []
    for answer in answers:
        target = _link(graph, answer.text, answer.concept).target
        wanted = answer.concept or method.gold_linking != "none"
        found.append(target if wanted and target.iri else None)
    return found


def _link(graph: Graph, text: str, concept: str) -> Candidate:
    if concept:
        resolution = graph.concepts.resolve(concept)
        if resolution is None:
            return Candidate(Target(concept), "unknown", 1.0)
        position, method = resolution.position, "given"
    else:
        position, method = exact_match(graph, text), "exact"
    if position < 0:
        return Candidate(Target("", key(text)), "unlinked", 0.0)
    return Candidate(Target(graph.concepts.iris[position], "", position), method, 1.0)
