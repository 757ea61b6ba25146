"""The concepts that one phrase may name."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from cdx_sem.graph.graph import Graph
from cdx_sem.graph.indexes import Kind
from cdx_sem.linking.exact import ExactNames, Hit
from cdx_sem.linking.lexicon import lexicon_of
from cdx_sem.linking.matching import Match, Matcher
from cdx_sem.linking.respelling import Respeller, Spelling
from cdx_sem.linking.tables import Abbreviation, abbreviations
from cdx_sem.linking.terms import terms


class F:
    OUTRANKED = 0.9
    NOTDX = 0.75
    APPROX = 0.97
    SURFACE = 0.04
    LATER = 0.88
    GRAPHACR = 0.8
    ENOUGH = 0.85
    RETHINK = 0.75


class Found(NamedTuple):
    score: float
    method: str


Findings = dict[int, Found]
"""By concept."""


def merge(into: Findings, more: Findings, credit: float = 1.0, method: str = "") -> None:
    """Keep each concept's best score."""
    for concept, found in more.items():
        score = found.score * credit
        if concept not in into or score > into[concept].score:
            into[concept] = Found(score, method or found.method)


def best_score(findings: Findings) -> float:
    return max(findings.values()).score if findings else 0.0


class Phrases:
    def __init__(self, graph: Graph) -> None:
        self._lexicon = lexicon_of(graph)
        self._texts = graph.names.texts
        self._has_diagnoses = bool((graph.concepts.kinds <= Kind.FINDING).any())
        self._exact = ExactNames(graph)
        self._respeller = Respeller(self._lexicon)
        self.matcher = Matcher(self._lexicon)
        self.find = lru_cache(maxsize=1 << 16)(self._find)

    def named(self, words: tuple[str, ...]) -> Findings:
        """The concepts with exactly this name or abbreviation."""
        hits = self._exact.find(list(words))
        findings = {hit.concept: Found(self._merit(hit, hits[0]), "exact") for hit in hits}
        if len(words) == 1 and words[0] in abbreviations():
            return self._abbreviated(abbreviations()[words[0]], hits) or findings
        return findings

    def _find(self, words: tuple[str, ...]) -> Findings:
        """Do not change what is returned: it is cached."""
        findings = self.named(words)
        if best_score(findings) < F.ENOUGH:
            merge(findings, self._approximate(self._respeller.spellings(words)))
        return findings

    def _merit(self, hit: Hit, best: Hit) -> float:
        merit = 1.0 if hit.ties(best) else F.OUTRANKED
        if self._has_diagnoses and hit.kind > Kind.MORPHOLOGIC_ABNORMALITY:
            merit *= F.NOTDX
        return merit

    def _abbreviated(self, abbreviation: Abbreviation, hits: list[Hit]) -> Findings:
        """The usual senses outrank the rare diseases that the graph abbreviates the same way."""
        findings: Findings = {}
        for order, sense in enumerate(abbreviation.senses):
            exact = self._exact.find(list(sense))
            meant = {hit.concept: Found(self._merit(hit, hit), "") for hit in exact[:1]}
            if best_score(meant) < F.ENOUGH:
                merge(meant, self._approximate([Spelling(sense, 1.0)]))
            if best_score(meant) >= 0.7:
                concept = max(meant, key=meant.__getitem__)
                credit = F.LATER if order and abbreviation.has_usual else 0.98
                merge(findings, {concept: meant[concept]}, credit, "abbreviation")
        if not findings:
            return {}
        best = best_score(findings)
        for hit in hits:
            if hit.concept not in findings:
                label = not hit.is_synonym and not hit.is_acronym and hit.kind <= Kind.FINDING
                findings[hit.concept] = Found(1.0 if label else best * F.GRAPHACR, "exact")
            elif findings[hit.concept].score == best and abbreviation.has_usual:
                findings[hit.concept] = Found(1.0, "exact")
        return findings

    def _approximate(self, spellings: list[Spelling]) -> Findings:
        findings = self._equal(spellings)
        if best_score(findings) >= F.ENOUGH:
            return findings
        for spelling in spellings[:1] + [s for s in spellings[1:] if s.credit > 0.96][:1]:
            merge(findings, self._rated(spelling, self.matcher.similar(terms(spelling.words))))
        if best_score(findings) < F.RETHINK and len(spellings[0].words) < 5:
            merge(findings, self._equal(self._respeller.second_thoughts(spellings[0])))
        return findings

    def _equal(self, spellings: list[Spelling]) -> Findings:
        findings: Findings = {}
        for spelling in spellings:
            merge(findings, self._rated(spelling, self.matcher.equal(terms(spelling.words))))
        return findings

    def _rated(self, spelling: Spelling, matches: dict[int, Match]) -> Findings:
        """Among names that mean the same, the one that also reads the same comes first."""
        if not matches:
            return {}
        written = " ".join(sorted(spelling.words))
        findings = {}
        for concept, match in sorted(matches.items(), key=lambda item: -item[1].score)[:8]:
            name = self._texts[self._lexicon.form_names[match.form]]
            unlike = Indel.normalized_distance(written, " ".join(sorted(name.lower().split())))
            score = match.score * spelling.credit * (1 - F.SURFACE * unlike) * F.APPROX
            findings[concept] = Found(score, "approximate")
        return findings
