"""Erasing cases or respondents from a run's triples."""

import json
from collections.abc import Collection
from dataclasses import dataclass

import pyoxigraph as ox

from cdx_sem.base.vocabulary import CDX, FREE_TEXT, PREFIXES
from cdx_sem.results.statements import segment

_TEXT = ox.NamedNode(CDX + "text")
_VALUE = ox.NamedNode(CDX + "value")
_ERASED = ox.NamedNode(CDX + "erased")
_WEIGHT = ox.NamedNode(CDX + "weight")
_DESCRIBES = ox.NamedNode(PREFIXES["top"] + "describes")
_DERIVED_FROM = ox.NamedNode(PREFIXES["prov"] + "wasDerivedFrom")
_HISTORY = (ox.NamedNode(CDX + "trackRecord"), ox.NamedNode(CDX + "decisionSimilarity"))
_LABEL = ox.NamedNode(PREFIXES["rdfs"] + "label")


@dataclass(frozen=True)
class Node:
    """Where in a run an IRI lies. The parts are as they stand in the IRI, or empty."""

    case: str = ""
    respondent: str = ""


class Erasure:
    def __init__(self, run_iri: str, cases: Collection[str], respondents: Collection[str]) -> None:
        self._run = run_iri
        self._names = (set(cases), set(respondents))
        self._cases = {segment(case) for case in cases}
        self._respondents = {segment(respondent) for respondent in respondents}

    def apply(self, triples: list[ox.Triple]) -> list[ox.Triple]:
        """What is left of the run; nothing, if no differential is."""
        kept = [t for t in triples if not (self._goes(t.subject) or self._goes(t.object))]
        marked = self._resting_on_erased(triples) if len(kept) < len(triples) else set()
        lists = [self._node(each.subject) for each in kept if each.predicate == _WEIGHT]
        cases = {self._node(each.subject).case for each in kept} - {""}
        if not lists:
            return []
        respondents = {node.respondent for node in lists}
        kept = self._without_orphans(kept, respondents | {""})
        counts = {CDX + "caseCount": len(cases), CDX + "respondentCount": len(respondents)}
        return [
            *(self._updated(each, counts) for each in kept),
            *(
                ox.Triple(
                    ox.NamedNode(f"{self._run}/case/{case}/collective"), _ERASED, ox.Literal(True)
                )
                for case in marked & cases
            ),
        ]

    def _resting_on_erased(self, triples: list[ox.Triple]) -> set[str]:
        """Cases that counted an erased list; all cases, if the run used respondents' histories."""
        if any(each.predicate in _HISTORY for each in triples):
            return {self._node(each.subject).case for each in triples}
        derived = (each for each in triples if each.predicate == _DERIVED_FROM)
        return {self._node(each.subject).case for each in derived if self._goes(each.object)}

    def _without_orphans(self, triples: list[ox.Triple], respondents: set[str]) -> list[ox.Triple]:
        """Drop respondents who have no list left, and text that only erased lists held."""
        typed = [t for t in triples if t.predicate in (_TEXT, _DESCRIBES)]
        named = {t.object for t in typed if t.predicate == _DESCRIBES}
        typed = [t for t in typed if self._node(t.subject).respondent]
        texts = {(self._node(t.subject).case, t.object) for t in typed}
        still_typed = {t.object for t in typed}

        def stays(triple: ox.Triple) -> bool:
            node = self._node(triple.subject)
            if triple.predicate == _TEXT:
                return (node.case, triple.object) in texts
            if isinstance(triple.subject, ox.NamedNode) and triple.subject.value.startswith(
                FREE_TEXT
            ):
                return triple.subject in (still_typed if triple.predicate == _LABEL else named)
            return node.respondent in respondents

        return list(filter(stays, triples))

    def _updated(self, triple: ox.Triple, counts: dict[str, int]) -> ox.Triple:
        """The run's counts as they now are, and its parameters without the erased ids."""
        value = triple.object
        if triple.predicate.value in counts:
            value = ox.Literal(counts[triple.predicate.value])
        elif triple.predicate == _VALUE and isinstance(value, ox.Literal):
            if triple.subject == ox.NamedNode(f"{self._run}/parameter/model.rule"):
                rule = json.loads(value.value)
                for respondent in self._names[1]:
                    rule["respondents"].pop(respondent, None)
                value = ox.Literal(json.dumps(rule, sort_keys=True, separators=(",", ":")))
            elif triple.subject == ox.NamedNode(f"{self._run}/parameter/where"):
                column, _, wanted = value.value.partition("=")
                if any(wanted in names for names in self._names):
                    value = ox.Literal(f"{column}=(erased)")
        return ox.Triple(triple.subject, triple.predicate, value)

    def _goes(self, term: object) -> bool:
        node = self._node(term)
        return node.case in self._cases or node.respondent in self._respondents

    def _node(self, term: object) -> Node:
        if not (isinstance(term, ox.NamedNode) and term.value.startswith(self._run + "/")):
            return Node()
        match term.value[len(self._run) + 1 :].split("/"):
            case ["respondent", respondent]:
                return Node(respondent=respondent)
            case ["case", case, "differential", respondent, *_]:
                return Node(case, respondent)
            case ["case", case, *_]:
                return Node(case)
        return Node()
