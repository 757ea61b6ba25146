"""The concepts whose names share the most with a set of terms."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from cdx_sem.linking import weights
from cdx_sem.linking.contrasts import contradict
from cdx_sem.linking.lexicon import Lexicon

# The cost of a term that only the text has, only the name has, and of one put for another.
_SAID = 0.6
_NAMED = 0.5
_SWAPPED = 0.2
# What is left of a term's cost where the concept has it in another name, or in a parent's label.
_OWN = 0.25
_OWN_SHARED = 0.4
_INHERITED = 0.4
_PROMINENCE = 0.015
_SHORTLIST = 8
_RARE_FORMS = 12
_MINOR_SHARE = 0.3


class Match(NamedTuple):
    score: float
    form: int


class _Query:
    """Terms, each with its weight when a name has it and its cost when a name lacks it."""

    def __init__(self, lexicon: Lexicon, terms: Sequence[str]) -> None:
        self.costs: dict[int, float] = {}
        self.unknown: list[str] = []
        for term in terms:
            number = lexicon.terms.numbers.get(term)
            if number is None:
                self.unknown.append(term)
            else:
                self.costs[number] = lexicon.weights[number] * weights.share_said(term)
        self.unknown_cost = weights.UNKNOWN * sum(map(weights.share_said, self.unknown))


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._strings = lexicon.terms.strings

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
        for form in self._shortlist(query, most, keep_light=True):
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
        own = {self._strings[number] for number in self._lexicon.concept_terms[concept]}
        label = {self._strings[number] for number in self._lexicon.label_terms[concept]}
        return contradict(set(terms) - own, label.difference(terms))

    def _shortlist(self, query: _Query, most: int, keep_light: bool = False) -> list[int]:
        """The best forms by shared weight alone, and all those of a term as rare as a gene's."""
        lexicon = self._lexicon
        telling = [n for n in query.costs if keep_light or self._strings[n] not in weights.LIGHT]
        if not telling:
            return []
        telling.sort(key=lambda number: (-query.costs[number], number))
        shared = np.zeros(len(lexicon.form_weights), np.float32)
        total = left = sum(map(query.costs.__getitem__, telling))
        leads = []
        for number in telling:
            forms = lexicon.term_forms[number]
            np.add.at(shared, forms, np.float32(lexicon.weights[number]))
            if left > _MINOR_SHARE * total:  # Sharing only the commonest terms is not enough.
                leads.append(forms)
            left -= query.costs[number]
        forms = np.concatenate(leads)
        scores = shared.take(forms) / (lexicon.form_weights.take(forms) + np.float32(total))
        wanted = most * len(leads)
        if len(forms) > wanted:
            kept = np.flatnonzero(scores >= np.partition(scores, -wanted)[-wanted])
            forms, scores = forms.take(kept), scores.take(kept)
        ranked = forms.take(np.lexsort((forms, -scores))[:wanted]).tolist()
        best = list(dict.fromkeys(ranked))[:most]
        if len(leads[0]) <= _RARE_FORMS:
            best += [form for form in leads[0].tolist() if form not in best]
        return best

    def _scored(self, query: _Query, forms: list[int]) -> dict[int, Match]:
        found: dict[int, Match] = {}
        floor = weights.LEAST_SCORE
        for form in forms:
            concept = self._lexicon.form_concepts[form]
            least = max(floor, found[concept].score) if concept in found else floor
            if score := self._score(query, form, concept, least):
                found[concept] = Match(score, form)
                floor = max(floor, score - weights.REACH)
        return found

    def _score(self, query: _Query, form: int, concept: int, least: float) -> float:
        """Tversky's index over weighted terms; 0 if it is `least` at most, or they contradict."""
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
        missed = _SAID * said_cost + _NAMED * named_cost + _SWAPPED * min(said_cost, named_cost)
        score: float = (
            shared / (shared + missed) * lexicon.form_merits[form] * self._prominence(concept)
        )
        if score <= least or self._crosses(query, concept, said, named, own):
            return 0.0
        return score

    def _prominence(self, concept: int) -> float:
        """Just under 1. A concept with many names is one that people often speak of."""
        return 1 - _PROMINENCE / (1 + math.log(self._lexicon.name_counts[concept]))

    def _crosses(
        self, query: _Query, concept: int, said: Collection[int], named: list[int], own: list[int]
    ) -> bool:
        """A synonym may leave out what the label makes plain, so both are checked."""
        if not said and not query.unknown:
            return False
        strings = self._strings
        if named and contradict(
            query.unknown + [strings[n] for n in said], [strings[n] for n in named]
        ):
            return True
        label = [strings[n] for n in self._lexicon.label_terms[concept] if n not in query.costs]
        return contradict(query.unknown + [strings[n] for n in said if n not in own], label)
