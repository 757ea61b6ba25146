"""The concepts whose names share the most with a set of terms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from cdx_sem.linking import weights
from cdx_sem.linking.contrasts import contradict, is_mark
from cdx_sem.linking.lexicon import Lexicon


class P:
    SAID = 0.7
    NAMED = 0.8
    OWN = 0.25
    INH = 0.5
    UNKNOWN = 7.0
    K = 14
    PROM = 0.01
    KIN = 0.75
    MARK = 6.0
    QUAL = 0.3
    COMMON = 3000
    LABEL = 0.0
    GEN = 0.0


class Match(NamedTuple):
    score: float
    form: int


class Query:
    """Terms, each with its weight when a name has it and its cost when a name lacks it."""

    def __init__(self, lexicon: Lexicon, terms: Sequence[str]) -> None:
        self.terms = terms
        self.weights: dict[int, float] = {}
        self.costs: dict[str, float] = {}
        for term in terms:
            number = lexicon.terms.numbers.get(term)
            weight = P.UNKNOWN
            if number is not None:
                weight = self.weights[number] = lexicon.weights[number]
            self.costs[term] = weight * (P.QUAL if term in weights.QUALIFIERS else 1)


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def equal(self, terms: Sequence[str]) -> dict[int, Match]:
        """By concept, the names with just these terms, light ones aside."""
        forms = self._lexicon.terms.rows(term for term in terms if term not in weights.LIGHT)
        return self._scored(Query(self._lexicon, terms), forms) if forms else {}

    def similar(self, terms: Sequence[str]) -> dict[int, Match]:
        """By concept, the most similar names that do not contradict the terms."""
        query = Query(self._lexicon, terms)
        return self._scored(query, self.shortlist(query, P.K))

    def shortlist(self, query: Query, most: int) -> list[int]:
        """The best forms by shared weight alone."""
        lexicon = self._lexicon
        strings = lexicon.terms.strings
        postings = [
            (lexicon.term_forms[number], weight)
            for number, weight in query.weights.items()
            if strings[number] not in weights.LIGHT
        ]
        if not postings:
            return []
        shared = np.zeros(len(lexicon.form_weights), np.float32)
        for forms, weight in postings:
            np.add.at(shared, forms, np.float32(weight))
        forms = np.concatenate([forms for forms, _ in postings])
        overlap = shared.take(forms)
        total = sum(query.weights.values())
        scores = overlap / (lexicon.form_weights.take(forms) + np.float32(0.6 * total))
        wanted = most * len(postings)
        if len(forms) > wanted:
            keep = scores >= np.partition(scores, -wanted)[-wanted]
            forms, scores = forms[keep], scores[keep]
        ranked = forms[np.lexsort((forms, -scores))[:wanted]]
        return list(dict.fromkeys(ranked.tolist()))[:most]

    def contradicts(self, terms: Sequence[str], concept: int) -> bool:
        """Whether the concept's label contradicts terms that none of its names has."""
        lexicon = self._lexicon
        strings = lexicon.terms.strings
        own = {strings[number] for number in lexicon.concept_terms[concept]}
        label = {strings[number] for number in lexicon.label_terms[concept]}
        return contradict(set(terms) - own, label.difference(terms))

    def _scored(self, query: Query, forms: list[int]) -> dict[int, Match]:
        found: dict[int, Match] = {}
        for form in forms:
            concept = self._lexicon.form_concepts[form]
            score = self._score(query, form, concept)
            if score > (found[concept].score if concept in found else 0):
                found[concept] = Match(score, form)
        return found

    def _score(self, query: Query, form: int, concept: int) -> float:
        """Tversky's index over weighted terms."""
        lexicon = self._lexicon
        strings = lexicon.terms.strings
        said = dict(query.costs)
        named: dict[str, float] = {}
        shared = 0.0
        for number in lexicon.form_terms[form]:
            term = strings[number]
            if term in said:
                del said[term]
                shared += query.weights[number]
            elif term in weights.IMPLIED:
                named[term] = lexicon.weights[number] * weights.IMPLIED_SHARE
            elif is_mark(term):
                named[term] = max(lexicon.weights[number], P.MARK)
            else:
                named[term] = lexicon.weights[number]
        if said:
            foreign = self._discount(said, concept)
            label = [strings[n] for n in lexicon.label_terms[concept] if n not in query.weights]
            if contradict(foreign, [*named, *label]):
                return 0.0
            shared += _pair_kin(said, named)
        score = shared / (shared + P.SAID * sum(said.values()) + P.NAMED * sum(named.values()))
        prominence = 1 - P.PROM * 4 / (1 + math.log(lexicon.name_counts[concept]))
        merit: float = lexicon.form_merits[form]
        return score * merit * prominence

    def _discount(self, said: dict[str, float], concept: int) -> list[str]:
        """Lower the cost of terms that the concept has elsewhere; return those it lacks."""
        lexicon = self._lexicon
        own = lexicon.concept_terms[concept]
        inherited = lexicon.inherited_terms[concept]
        foreign = []
        for term in said:
            number = lexicon.terms.numbers.get(term)
            if number in own:
                said[term] *= P.OWN
            else:
                foreign.append(term)
                if number in inherited:
                    said[term] *= P.INH
        return foreign


def _pair_kin(said: dict[str, float], named: dict[str, float]) -> float:
    """Count as partly shared the terms that have one root, as vacuolar and vacuolated have."""
    shared = 0.0
    for one in said:
        for other in named:
            if one[:5] == other[:5] and len(one) > 4:
                root = Prefix.similarity(one, other)
                likeness = P.KIN * root / max(len(one), len(other))
                shared += likeness * min(said[one], named[other])
                said[one] *= 1 - likeness
                named[other] *= 1 - likeness
    return shared
