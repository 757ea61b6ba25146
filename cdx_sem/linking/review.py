"""Telling the rows of a `link` file that the user changed from those left as they were written."""

from cdx_sem.base.vocabulary import concept_id
from cdx_sem.graph.graph import Graph
from cdx_sem.linking.initials import initials_of
from cdx_sem.linking.proposal import Proposal
from cdx_sem.responses.records import Entry

LINKED_BY_TEXT = frozenset(
    {"exact", "synonym", "abbreviation", "code", "approximate", "encoder", "context"}
)
FROM_TEXT = LINKED_BY_TEXT | {"ambiguous", "unlinked"}
"""The values of `link_method` on rows that were linked, or not, by their text."""


def is_rejected(entry: Entry) -> bool:
    """Deleting a row's concept says the same as writing `rejected`."""
    emptied = entry.link_method in LINKED_BY_TEXT and not entry.concept
    return entry.link_method == "rejected" or emptied


def is_untouched(graph: Graph, entry: Entry, proposal: Proposal) -> bool:
    """Whether a row with a concept still has the one that `link` gave its text.

    What context chose depends on rows that may since have been changed or filtered out. But `link`
    never lists its own choice under `alternatives`, so a concept found there is the user's.
    """
    if entry.link_method != "context":
        first = proposal.first
        return (entry.concept, entry.link_method) == (first.target.iri, first.method)
    listed = {word.strip(";") for word in entry.link_alternatives.split()}
    if concept_id(entry.concept) in listed:
        return False
    rivals = {rival.target.iri for rival in proposal.others[: proposal.rivals]}
    if not listed and (proposal.first.target.iri or len(rivals) > 1):
        return False  # The column was deleted, so there is no telling.
    position = graph.concepts.iris.find(entry.concept)
    spelt_out = position >= 0 and proposal.initials in initials_of(graph.concepts.labels[position])
    return entry.concept in rivals or (bool(proposal.initials) and spelt_out)
