"""The default linker: wording alone, with no encoder."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cdx_sem.graph.graph import Graph
from cdx_sem.linking import readings, weights
from cdx_sem.linking.candidate import Candidate, Target
from cdx_sem.linking.codes import take_codes
from cdx_sem.linking.normalise import BREAK, normal_form, tokens
from cdx_sem.linking.phrases import Findings, Found, Phrases, best_score, merge
from cdx_sem.linking.proposal import Proposal, target_at
from cdx_sem.linking.readings import Reading
from cdx_sem.linking.terms import terms


class L:
    LINK = 0.55
    FLOOR = 0.42
    REACH = 0.2
    SETTLED = 0.85
    ACR = 0.7
    AGREE = 0.3
    CLOSE = 0.02
    MARGIN = 0.05


_MOST_OTHERS = 5
_LONGEST = 400
_INITIALS = re.compile(r"[A-Z]{2,6}|[a-z]{2,4}")


class LexicalLinker:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._phrases = Phrases(graph)
        self._proposal = lru_cache(maxsize=1 << 17)(self._propose)

    def propose(self, texts: Sequence[str]) -> list[Proposal]:
        return list(map(self._proposal, texts))

    def _propose(self, text: str) -> Proposal:
        return self.decide(text, self.findings(text))

    def findings(self, text: str) -> Findings:
        """Every concept that the text may name."""
        findings = self._phrases.named(_words(text))
        if best_score(findings) >= L.SETTLED:
            return findings
        rest, coded = take_codes(self._graph.concepts, text[:_LONGEST])
        rest = readings.plain(rest)
        if readings.is_denied(rest):
            return {}
        merge(findings, self._read(rest), 0.99)
        for order, concept in enumerate(coded):
            merge(findings, {concept: Found(0.8 if order else 0.96, "code")})
        return findings

    def contradicts(self, text: str, concept: int) -> bool:
        return self._phrases.matcher.contradicts(terms(tokens(readings.plain(text))), concept)

    def reject(self, text: str) -> Proposal:
        return Proposal(_unlinked(text, "rejected"), pools=True)

    def decide(self, text: str, findings: Findings) -> Proposal:
        """Link the text to its best finding, or abstain."""
        ranked = sorted(findings.items(), key=lambda item: -item[1].score)[: _MOST_OTHERS + 1]
        candidates = tuple(
            Candidate(target_at(self._graph, concept), found.method, round(found.score, 3))
            for concept, found in ranked
            if found.score >= L.FLOOR
        )
        letters = _INITIALS.fullmatch(readings.plain(text)) if len(text) < 24 else None
        initials = letters[0].lower() if letters else ""
        if not candidates or candidates[0].score < L.LINK:
            return Proposal(_unlinked(text), candidates, len(candidates), True, initials)
        first, others = candidates[0], candidates[1:]
        is_abbreviation = first.method == "abbreviation" or (initials and text.isupper())
        if not is_abbreviation:
            initials = ""
        rivals = sum(other.score > first.score - L.REACH for other in others)
        if first.score == 1 and not is_abbreviation:
            rivals = sum(other.score == 1 for other in others)
        if others and first.score - others[0].score < L.CLOSE and first.method != "approximate":
            if is_abbreviation:
                return Proposal(
                    _unlinked(text, "ambiguous"), candidates, rivals + 1, True, initials
                )
            first = first._replace(method="ambiguous", score=0.6)
        return Proposal(first, others, rivals, False, initials)

    def _read(self, text: str) -> Findings:
        findings: Findings = {}
        whole = Reading(text, 1.0)
        outline = readings.outline(text)
        if outline:
            merge(findings, self._phrases.named(_words(text)))
        else:
            merge(findings, self._phrases.find(_words(text)))
        for reading in outline:
            self._add(findings, reading)
        if outline and (
            best_score(findings) < L.SETTLED or any(" " in r.text for r in outline[1:])
        ):
            merge(findings, self._phrases.find(_words(text)))
        if best_score(findings) < L.SETTLED:
            for reading in outline or [whole]:
                for part in readings.parts(reading):
                    self._add(findings, part)
        return findings

    def _add(self, findings: Findings, reading: Reading) -> None:
        words = _words(reading.text)
        if not words or weights.QUALIFIERS.issuperset(terms(words)):
            return
        found = self._phrases.find(words)
        credit = reading.credit
        if reading.is_aside:
            if sum(map(str.isupper, reading.text)) > 1 and len(words) < 3 and len(reading.text) < 9:
                credit *= L.ACR
            for concept in findings.keys() & found.keys():
                score = findings[concept].score
                score += L.AGREE * (1 - score) * found[concept].score ** 2
                findings[concept] = Found(score, "approximate")
        merge(findings, found, credit, "approximate")


def _words(text: str) -> tuple[str, ...]:
    words = tokens(text)
    while words and words[-1] == BREAK:
        words.pop()
    return tuple(words)


def _unlinked(text: str, method: str = "unlinked") -> Candidate:
    form = normal_form(readings.plain(text) or text)
    return Candidate(Target("", form), method, 0.0)
