"""The `kg` verbs that look at concepts. A concept is given by its id, or by an exact name."""

from functools import cached_property
from typing import TYPE_CHECKING

from cdx_sem.api.space import Space
from cdx_sem.base.errors import UsageError
from cdx_sem.base.vocabulary import concept_id, concept_iri
from cdx_sem.exploring.concept import Concept, describe
from cdx_sem.exploring.lookup import find_concept
from cdx_sem.graph.indexes import Kind
from cdx_sem.graph.syntaxes import as_rdflib
from cdx_sem.results.tables import Table

if TYPE_CHECKING:
    import pandas as pd
    import rdflib


class ConceptResult:
    """One concept: its `concept` id, its `label`, and what the graph states about it."""

    def __init__(self, concept: Concept) -> None:
        self._concept = concept
        self.concept = concept.id
        self.label = concept.label

    @cached_property
    def table(self) -> "pd.DataFrame":
        """concept, relation, value, label, language, group; one row for each fact."""
        return concept_table(self._concept).frame().astype({"group": "Int64"})

    def to_rdf(self) -> "rdflib.Graph":
        """The statements behind the table, with a label for each concept they mention."""
        return as_rdflib(self._concept.triples)


class SearchResult:
    """The concepts that a search found, best first."""

    def __init__(self, found: Table) -> None:
        self._found = found

    @cached_property
    def table(self) -> "pd.DataFrame":
        """concept, label, kind, match, score."""
        return self._found.frame()


def show(space: Space, concept: str) -> ConceptResult:
    """A concept's names, parents, role groups, other ids and children."""
    graph = space.graph()
    return ConceptResult(describe(graph, find_concept(graph, concept)))


def search(space: Space, text: str, *, limit: int = 10) -> SearchResult:
    """The concepts whose names are most like `text`, each once."""
    return SearchResult(search_table(space, text, limit))


def concept_table(concept: Concept) -> Table:
    rows = [
        (concept.id, fact.relation, fact.value, fact.label, fact.language, fact.group or None)
        for fact in concept.facts
    ]
    return Table(("concept", "relation", "value", "label", "language", "group"), rows)


def search_table(space: Space, text: str, limit: int) -> Table:
    from cdx_sem.linking.search import search as search_names

    if not text.strip():
        raise UsageError("Give some text to search for.")
    if limit < 1:
        raise UsageError(f"The limit must be 1 or more, not {limit}.")
    graph = space.graph()
    iri = concept_iri(text)
    by_id = graph.concepts.resolve(iri) if iri else None
    if by_id is not None:
        found = [(by_id.position, "id", 1.0)]
    else:
        candidates = search_names(graph, text, limit)
        found = [(each.target.position, each.method, float(each.score)) for each in candidates]
    rows = [
        (
            concept_id(graph.concepts.iris[position]),
            graph.concepts.labels[position],
            Kind(graph.concepts.kinds[position]).name.lower().replace("_", " "),
            match,
            score,
        )
        for position, match, score in found
    ]
    return Table(("concept", "label", "kind", "match", "score"), rows)
