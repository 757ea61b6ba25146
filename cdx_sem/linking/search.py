"""Looking concepts up by name."""

from cdx_sem.graph.graph import Graph
from cdx_sem.linking.candidate import Candidate, Target
from cdx_sem.linking.exact import exact_match


def search(graph: Graph, text: str, limit: int) -> list[Candidate]:
    """The concepts whose names are most like `text`, best first, each once."""
    position = exact_match(graph, text)
    if position < 0:
        return []
    return [Candidate(Target(graph.concepts.iris[position], "", position), "exact", 1.0)][:limit]
