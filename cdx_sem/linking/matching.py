"""The concepts whose names share the most with a set of terms."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cdx_sem.graph.indexes import Kind
from cdx_sem.linking import weights
from cdx_sem.linking.contrasts import contradict, is_mark
from cdx_sem.linking.lexicon import Lexicon
from cdx_sem.linking.terms import stem

# The cost of a term that only the text has, only the name has, and of one put for another.
_SAID = 0.6
_NAMED = 0.45
_NAMED_IF_SHORT = 0.65
_SHORT = 2
_SWAPPED = 0.1
# What is left of a term's cost where the concept has it in another name, or in a parent's label.
_OWN = 0.25
_OWN_SHARED = 0.4
_INHERITED = 0.4
_PROMINENCE = 0.015
# Factors for a label with a number that the text lacks, and for a name of another kind of trouble.
_UNSAID_SUBTYPE = 0.95
_OTHER_HEAD = 0.9
# Factors for a label that restricts where the text does not, and for one that names a mere risk.
_UNSAID_RESTRICTION = 0.92
_MERE_RISK = 0.62
_OTHER_WORD = 0.8
"""The factor for a name that has another telling word in place of one of a brief text's."""
_BRIEF = 3
_FINDING_FOR_SYNDROME = 0.85
_SYNDROME = stem("syndrome")
_STEPS = 16
"""Weights are summed in sixteenths, which halves the memory to be cleared for each text."""
_SHORTLIST = 6
_NEARLY_AS_GOOD = 0.78
_RARE_FORMS = 8
_MINOR_SHARE = 0.35


class Match(NamedTuple):
    score: float
    form: int


class _Query:
    """Terms, each with its weight when a name has it and its cost when a name lacks it."""

    def __init__(self, lexicon: Lexicon, terms: Sequence[str]) -> None:
        self.costs: dict[int, float] = {}
        self.unknown: list[str] = []
        self.terms = terms
        for term in terms:
            number = lexicon.terms.numbers.get(term)
            if number is None:
                self.unknown.append(term)
            else:
                self.costs[number] = lexicon.weights[number] * weights.share_said(term)
        self.named_share = _NAMED_IF_SHORT if len(terms) <= _SHORT else _NAMED
        """A short text is usually all that was meant, and a long one seldom has every word."""
        self.unknown_cost = weights.UNKNOWN * sum(map(weights.share_said, self.unknown))


class Matcher:
    def __init__(self, lexicon: Lexicon, kinds: memoryview) -> None:
        self._lexicon = lexicon
        self._kinds = kinds
        self._strings = lexicon.terms.strings
        self._postings = lru_cache(maxsize=1 << 13)(self._posted)
        self._label = lru_cache(maxsize=1 << 14)(self._label_of)

    def equal(self, terms: Sequence[str]) -> dict[int, Match]:
        """By concept, the names with just these terms, light ones aside."""
        forms = self._lexicon.terms.rows([term for term in terms if term not in weights.LIGHT])
        return self._scored(_Query(self._lexicon, terms), forms) if forms else {}

    def similar(self, terms: Sequence[str]) -> dict[int, Match]:
        """By concept, the most similar names that do not contradict the terms."""
        query = _Query(self._lexicon, terms)
        return self._scored(query, self._shortlist(query, _SHORTLIST))

    def containing(self, terms: Sequence[str], most: int) -> dict[int, float]:
        """For a search: by concept, how much of the terms a name has, with short names ahead."""
        lexicon = self._lexicon
        query = _Query(lexicon, terms)
        total = sum(map(lexicon.weights.__getitem__, query.costs)) + query.unknown_cost
        found: dict[int, float] = {}
        for form in self._shortlist(query, most, searching=True):
            numbers = lexicon.form_terms[form]
            shared = sum(lexicon.weights[n] for n in numbers if n in query.costs)
            more = sum(lexicon.weights[n] for n in numbers) - shared
            score = shared / (total + _NAMED * more) * lexicon.form_merits[form]
            concept = lexicon.form_concepts[form]
            found[concept] = max(score * self._prominence(concept), found.get(concept, 0))
        return found

    def weight(self, terms: Sequence[str]) -> float:
        """How much the terms say."""
        query = _Query(self._lexicon, terms)
        return sum(query.costs.values()) + query.unknown_cost

    def contradicts(self, terms: Sequence[str], concept: int) -> bool:
        """Whether the concept's label contradicts terms that none of its names has."""
        label = self._label(concept).difference(terms)
        if not label:
            return False
        own = {self._strings[number] for number in self._lexicon.concept_terms[concept]}
        return contradict(set(terms) - own, label)

    def _shortlist(self, query: _Query, most: int, searching: bool = False) -> list[int]:
        """The best forms by shared weight alone, and all those of a term as rare as a gene's."""
        lexicon = self._lexicon
        telling = [n for n in query.costs if searching or self._strings[n] not in weights.LIGHT]
        if not telling:
            return []
        telling.sort(key=lambda number: (-query.costs[number], number))
        shared = np.zeros(len(lexicon.form_weights), np.uint16)
        total = left = sum(map(query.costs.__getitem__, telling))
        leads = []
        for number in telling:
            forms, steps = self._postings(number)
            np.add.at(shared, forms, steps)
            if left > _MINOR_SHARE * total:  # Sharing only the commonest terms is not enough.
                leads.append(forms)
            left -= query.costs[number]
        forms = np.concatenate(leads)
        scores = shared.take(forms) / (lexicon.form_weights.take(forms) + total)
        wanted = most * len(leads)
        if not searching:
            kept = (scores >= _NEARLY_AS_GOOD * scores[scores.argmax()]).nonzero()[0]
            forms, scores = forms.take(kept), scores.take(kept)
        if len(forms) > 8 * wanted:
            kept = (scores >= np.partition(scores, -wanted)[-wanted]).nonzero()[0]
            forms, scores = forms.take(kept), scores.take(kept)
        ranked = sorted(set(zip((-scores).tolist(), forms.tolist(), strict=True)))
        best = [form for _, form in ranked[:most]]
        if len(leads[0]) <= _RARE_FORMS:
            best += [form for form in leads[0].tolist() if form not in best]
        return best

    def _posted(self, term: int) -> tuple[NDArray[np.intp], np.uint16]:
        """The forms that have a term, and its weight, in the types that numpy need not convert."""
        forms = self._lexicon.term_forms[term].astype(np.intp)
        return forms, np.uint16(_STEPS * self._lexicon.weights[term])

    def _scored(self, query: _Query, forms: list[int]) -> dict[int, Match]:
        found: dict[int, Match] = {}
        floor = weights.LEAST_SCORE
        for form in forms:
            concept = self._lexicon.form_concepts[form]
            least = max(floor, found[concept].score) if concept in found else floor
            score = self._score(query, form, concept, least)
            if score > least:
                found[concept] = Match(score, form)
                floor = max(floor, score - weights.REACH)
        return found

    def _score(self, query: _Query, form: int, concept: int, least: float) -> float:
        """Tversky's index over weighted terms; 0 if they contradict, or it cannot pass `least`."""
        lexicon = self._lexicon
        said = query.costs.copy()
        named = []
        shared = named_cost = 0.0
        for number in lexicon.form_terms[form]:
            if said.pop(number, None) is None:
                named.append(number)
                named_cost += lexicon.costs_named[number]
            else:
                shared += lexicon.weights[number]
        said_cost = query.unknown_cost
        own = lexicon.concept_terms[concept] if said else []
        for number, cost in said.items():
            if number in own:
                shared += _OWN_SHARED * cost
                cost *= _OWN
            elif number in lexicon.inherited_terms[concept]:
                cost *= _INHERITED
            said_cost += cost
        missed = (
            _SAID * said_cost
            + query.named_share * named_cost
            + _SWAPPED * min(said_cost, named_cost)
        )
        score: float = (
            shared / (shared + missed) * lexicon.form_merits[form] * self._prominence(concept)
        )
        if score <= least:
            return 0.0
        foreign = query.unknown + [self._strings[n] for n in said if n not in own]
        label = self._label(concept).difference(query.terms)
        score *= self._doubt(concept, foreign, label, bool(named))
        if score <= least or contradict(foreign, label):
            return 0.0
        if named and (said or foreign):
            score *= self._exchange(query, said, named, foreign)
        return score

    def _exchange(
        self, query: _Query, said: Iterable[int], named: Iterable[int], foreign: list[str]
    ) -> float:
        """What is left of a score where the text and the name each have terms of their own."""
        unmatched = [*query.unknown, *map(self._strings.__getitem__, said)]
        extra = list(map(self._strings.__getitem__, named))
        if contradict(unmatched, extra) or _only_akin(query, unmatched, extra):
            return 0.0
        if len(query.terms) <= _BRIEF and _is_telling(foreign) and _is_telling(extra):
            return _OTHER_WORD
        return 1.0

    def _doubt(self, concept: int, foreign: list[str], label: frozenset[str], named: bool) -> float:
        """A synonym may leave out what the label makes plain, so both are held against the text.

        `foreign` has the terms that the concept lacks, and `label` those that the text lacks.
        """
        factor = _unsaid(label) if label else 1.0
        if _SYNDROME in foreign and self._kinds[concept] == Kind.FINDING:
            factor *= _FINDING_FOR_SYNDROME
        if named and any(map(weights.is_head, foreign)):
            factor *= _OTHER_HEAD
        return factor

    def _label_of(self, concept: int) -> frozenset[str]:
        return frozenset(map(self._strings.__getitem__, self._lexicon.label_terms[concept]))

    def _prominence(self, concept: int) -> float:
        """Just under 1. A concept with many names is one that people often speak of."""
        return 1 - _PROMINENCE / (1 + math.log(self._lexicon.name_counts[concept]))


def _unsaid(label: frozenset[str]) -> float:
    """What is left of a score, given the terms of the concept's label that the text lacks."""
    if not weights.PREDISPOSITIONS.isdisjoint(label):
        return _MERE_RISK
    if not weights.RESTRICTIONS.isdisjoint(label):
        return _UNSAID_RESTRICTION
    return _UNSAID_SUBTYPE if any(map(is_mark, label)) else 1.0


def _only_akin(query: _Query, said: list[str], named: list[str]) -> bool:
    """Whether each is about something else, as cancers of the colon and of the kidney are."""
    particular = set(filterfalse(weights.is_general, query.terms))
    shares_nothing = bool(particular) and particular.issubset(said)
    return shares_nothing and _is_telling(named)


def _is_telling(terms: list[str]) -> bool:
    return not all(map(weights.is_general, terms))
