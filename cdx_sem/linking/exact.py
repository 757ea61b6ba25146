"""Names whose word set is identical to a text's."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cdx_sem.graph.graph import Graph
from cdx_sem.graph.indexes import NameRole
from cdx_sem.linking.candidate import Candidate, Target
from cdx_sem.linking.lexicon import lexicon_of
from cdx_sem.linking.name_forms import is_acronym, literal_forms
from cdx_sem.linking.normalise import tokens, word_set
from cdx_sem.linking.proposal import Proposal, target_at


class Hit(NamedTuple):
    """Hits sort best first."""

    kind: int
    is_synonym: bool
    is_reordered: bool
    obscurity: int
    concept: int
    is_acronym: bool = False

    def ties(self, other: "Hit") -> bool:
        return self[:3] == other[:3]


class ExactNames:
    def __init__(self, graph: Graph) -> None:
        self._lexicon = lexicon_of(graph)
        self._texts = graph.names.texts
        self._roles = graph.names.roles.data
        self._owners = graph.names.concepts.data
        self._canonical = graph.concepts.canonical.data
        self._kinds = graph.concepts.kinds.data

    def find(self, words: Sequence[str]) -> list[Hit]:
        """Each concept once: by semantic tag, then labels first, then the same word order first."""
        rows = self._lexicon.words.rows(word_set(words))
        if not rows:
            return []
        concepts = [self._canonical[self._owners[row]] for row in rows]
        contested = len(set(concepts)) > 1
        hits = sorted(
            self._hit(row, concept, words, contested)
            for row, concept in zip(rows, concepts, strict=True)
        )
        best: dict[int, Hit] = {}
        for hit in hits:
            best.setdefault(hit.concept, hit)
        return list(best.values())

    def _hit(self, row: int, concept: int, words: Sequence[str], contested: bool) -> Hit:
        role = self._roles[row]
        forms = literal_forms(self._texts[row], role) if contested or len(words) == 1 else []
        return Hit(
            self._kinds[concept],
            role == NameRole.ALTERNATIVE,
            contested and len(words) > 1 and words not in map(tokens, forms),
            -self._lexicon.name_counts[concept],
            concept,
            len(words) == 1 and any(map(is_acronym, forms)),
        )


class ExactLinker:
    """The report's pipeline, up to its encoder."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._names = ExactNames(graph)
        self._proposal = lru_cache(maxsize=1 << 17)(self._propose)

    def propose(self, texts: Sequence[str]) -> list[Proposal]:
        return list(map(self._proposal, texts))

    def reject(self, text: str) -> Proposal:
        return _unlinked(text, "rejected")

    def _propose(self, text: str) -> Proposal:
        hits = self._names.find(tokens(text))
        if not hits:
            return _unlinked(text, "unlinked")
        tied = sum(map(hits[0].ties, hits))
        first, *others = (
            Candidate(target_at(self._graph, hit.concept), "exact", round(1 / tied, 3))
            for hit in hits
        )
        if tied > 1:
            first = first._replace(method="ambiguous")
        return Proposal(first, tuple(others))


def _unlinked(text: str, method: str) -> Proposal:
    form = " ".join(sorted(word_set(tokens(text)))) or text.strip()
    return Proposal(Candidate(Target("", form), method, 0.0))
