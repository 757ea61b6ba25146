"""Looking concepts up by name."""

from cdx_sem.graph.graph import Graph
from cdx_sem.linking.candidate import Candidate
from cdx_sem.linking.linkers import lexical_linker
from cdx_sem.linking.proposal import target_at


def search(graph: Graph, text: str, limit: int) -> list[Candidate]:
    """The concepts whose names are most like `text`, best first, each once."""
    findings = lexical_linker(graph).composites.find(text)
    ranked = sorted(findings.items(), key=lambda item: -item[1].score)[:limit]
    return [Candidate(target_at(graph, c), found.method, found.score) for c, found in ranked]
