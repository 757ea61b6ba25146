"""The concepts that a whole entry may name, which may have brackets and several parts."""

from functools import lru_cache

from cdx_sem.graph.ancestry import ancestors
from cdx_sem.graph.graph import Graph
from cdx_sem.graph.indexes import Kind
from cdx_sem.linking import readings, weights
from cdx_sem.linking.codes import take_codes
from cdx_sem.linking.findings import Findings, Found, best_score, merge, ranked
from cdx_sem.linking.lexicon import lexicon_of
from cdx_sem.linking.normalise import BREAK, tokens
from cdx_sem.linking.phrases import BEYOND_DOUBT, GOOD_ENOUGH, Phrases, Words
from cdx_sem.linking.readings import Reading
from cdx_sem.linking.terms import recent_terms

LONGEST = 400
"""Characters of an entry that are read, unless all of it is a name."""
_TIDIED = 0.99
_CODE = 0.96
_LATER_CODE = 0.8
_ACRONYM_ASIDE = 0.7
_ASIDE_REACH = 0.2
_AGREEMENT = 0.3
_UNREAD = 0.3
_UNREAD_CHOICE = 0.1
_NARROWER = 0.75
_NARROWER_LOSS = 0.05
_BROADER_LOSS = 0.03


class Composites:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._lexicon = lexicon_of(graph)
        self._kinds = graph.concepts.kinds.data
        self.phrases = Phrases(graph)

    def find(self, text: str) -> Findings:
        # "3. Alzheimer disease" has the words of "Alzheimer disease 3".
        text = readings.unnumbered(text)
        findings = dict(self.phrases.named(_words(text)))
        if best_score(findings) >= BEYOND_DOUBT:
            return self._with_namesakes(findings, _words(text))
        rest, coded = take_codes(self._graph.concepts, text[:LONGEST])
        rest = readings.plain(rest)
        if readings.is_denied(rest):
            return findings
        if any(map(str.isalpha, rest)):
            merge(findings, self._read(rest), _TIDIED)
        for order, concept in enumerate(coded):
            merge(findings, {concept: Found(_LATER_CODE if order else _CODE, "code")})
        return findings

    def _with_namesakes(self, findings: Findings, words: Words) -> Findings:
        """A finding's name may also be short for a disorder's, which a reviewer should see."""
        if self._kinds[next(iter(findings))] != Kind.FINDING:
            return findings
        for concept, match in self.phrases.matcher.similar(recent_terms(words)).items():
            if self._kinds[concept] == Kind.DISORDER and match.score >= weights.NAMESAKE:
                findings.setdefault(concept, Found(min(match.score, GOOD_ENOUGH), "approximate"))
        return findings

    def _read(self, text: str) -> Findings:
        words = _words(text)
        outline = readings.outline(text)
        findings = self._pieces(outline, words) if outline else {}
        merge(findings, self.phrases.named(words))
        if bare := readings.without_side(text):
            merge(findings, self._pieces([bare], words, GOOD_ENOUGH + weights.REACH))
        only_acronyms = outline and all(aside.is_acronym for aside in outline[1:])
        if not only_acronyms or best_score(findings) < GOOD_ENOUGH:
            merge(findings, self.phrases.find(words))
        settled = best_score(findings) >= GOOD_ENOUGH
        for reading in outline or [Reading(text, 1.0)]:
            if not settled or (reading.is_aside and not only_acronyms):
                parts = self._parts(reading)
                merge(findings, self._pieces(parts, words, best_score(findings)))
        return self._narrowed(findings, words)

    def _parts(self, reading: Reading) -> list[Reading]:
        """The less of the text a part holds, the less it counts."""
        parts = readings.parts(reading)
        total = self._weight(reading.text) if parts else 0
        if not total:
            return []
        loss = _UNREAD_CHOICE if readings.offers_choice(reading.text) else _UNREAD
        unread = [max(0.0, 1 - self._weight(part.text) / total) for part in parts]
        return [
            part._replace(credit=part.credit * (1 - loss * share))
            for part, share in zip(parts, unread, strict=True)
        ]

    def _pieces(self, pieces: list[Reading], whole: Words, best: float = 0) -> Findings:
        """A concept that two pieces name, as a name and its acronym do, is the surer for it.

        A piece that cannot beat the `best` score so far is not worth a search for similar names.
        """
        findings: Findings = {}
        for piece in pieces:
            words = _words(piece.text)
            if weights.QUALIFIERS.issuperset(set(recent_terms(words)) - weights.LIGHT):
                continue
            credit = piece.credit
            if piece.is_aside and piece.is_acronym:
                found, credit = self.phrases.named(words), credit * _ACRONYM_ASIDE
            elif credit <= max(best - _ASIDE_REACH * piece.is_aside, weights.LINK_SCORE):
                found = self.phrases.named(words)
            else:
                found = self.phrases.find(words)
            best = max(best, credit * best_score(found))
            agreed = {}
            for concept in filter(findings.__contains__, found):
                ours, theirs = findings[concept].score, found[concept].score
                score = max(ours, theirs * credit)
                score += _AGREEMENT * (1 - score) * min(ours, theirs) ** 2
                agreed[concept] = Found(score, "approximate")
            merge(findings, found, credit, "approximate")
            merge(findings, agreed)
        return self._uncontradicted(findings, whole)

    def _uncontradicted(self, findings: Findings, whole: Words) -> Findings:
        """Even where type 1 is also called "diabetes", it is not "diabetes (type 2)"."""
        if not findings:
            return findings
        said = recent_terms(whole)
        contradicts = self.phrases.matcher.contradicts
        return {
            concept: found
            for concept, found in findings.items()
            if found.score >= weights.LEAST_SCORE and not contradicts(said, concept)
        }

    def _narrowed(self, findings: Findings, words: Words) -> Findings:
        """A text that names a concept, and says more that fits a kind of it, means that kind."""
        if len(findings) < 2 or best_score(findings) >= 1:
            return findings
        broad, *others = ranked(findings)[:5]
        best = findings[broad].score
        numbers, own = self._lexicon.terms.numbers, self._lexicon.concept_terms
        said = set(map(numbers.get, set(recent_terms(words)) - weights.LIGHT - weights.ASIDES))
        more = said.difference(own[broad])
        for concept in others:
            fits = findings[concept].score >= _NARROWER * best and more.intersection(own[concept])
            if fits and broad in ancestors(self._graph, concept):
                score = max(findings[concept].score, best - _NARROWER_LOSS)
                most = score - _BROADER_LOSS
                capped = {
                    other: Found(min(findings[other].score, most), "approximate")
                    for other in ranked(findings)
                }
                return capped | {concept: Found(score, "approximate")}
        return findings

    def _weight(self, text: str) -> float:
        return self.phrases.matcher.weight(recent_terms(_words(text)))


@lru_cache(maxsize=1 << 10)
def _words(text: str) -> Words:
    words = tokens(text)
    while words and words[-1] == BREAK:
        words.pop()
    return tuple(words)
