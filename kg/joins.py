"""Where a concept of one source coincides with a concept of a preferred source.

The order of preference is Mondo, HPO, ICD-10-CM. A twin's names and id count as its target's, so
a doubtful pair is left apart.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from kg.names import Key, icd_readings, is_abbreviation, is_residual, key
from kg.terms import Term, Terms, ancestors

Twins = dict[str, str]


def _keys(names: Iterable[str]) -> list[Key]:
    return [key(name) for name in names if not is_abbreviation(name)]


class NameIndex:
    """A source's concepts by label and by exact synonym."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.labels: dict[Key, set[str]] = defaultdict(set)
        self.synonyms: dict[Key, set[str]] = defaultdict(set)
        for term in terms.values():
            for label in _keys([term.label]):
                self.labels[label].add(term.id)
            for synonym in _keys(term.synonyms):
                self.synonyms[synonym].add(term.id)

    def labelled(self, names: Iterable[str]) -> set[str]:
        return {id_ for name in _keys(names) for id_ in self.labels.get(name, ())}

    def also_called(self, names: Iterable[str]) -> set[str]:
        return {id_ for name in _keys(names) for id_ in self.synonyms.get(name, ())}

    def widest(self, ids: set[str]) -> str | None:
        """The one of `ids` that is above all the others, if there is one."""
        for id_ in ids:
            if all(id_ in ancestors(self.terms, other) for other in ids - {id_}):
                return id_
        return None


def _hpo_target(term: Term, mondo: NameIndex) -> str | None:
    for found in (
        mondo.labelled([term.label]),
        mondo.also_called([term.label]),
        mondo.labelled(term.synonyms),
    ):
        if found:
            return mondo.widest(found)
    return None


def hpo_twins(hpo: Terms, mondo: Terms) -> Twins:
    """Pairs in which one concept's label is a name of the other."""
    index = NameIndex(mondo)
    targets = {id_: _hpo_target(term, index) for id_, term in hpo.items()}
    return {id_: target for id_, target in targets.items() if target}


def _icd_target(term: Term, indexes: list[NameIndex]) -> str | None:
    for reading in icd_readings(term.label):
        for index in indexes:
            if found := index.labelled([reading]) or index.also_called([reading]):
                return index.widest(found)
    return None


def _repeats_parent(term: Term, parent: Term) -> bool:
    return key(icd_readings(term.label)[-1]) in _keys(icd_readings(parent.label))


def icd_twins(icd: Terms, mondo: Terms, hpo: Terms, earlier: Mapping[str, str]) -> Twins:
    """Pairs in which an ICD title is a name of the other concept. Parents must come first."""
    indexes = [NameIndex(mondo), NameIndex(hpo)]
    twins: Twins = {}
    for term in icd.values():
        parent = icd[term.parents[0]] if term.parents else None
        if is_residual(term.label):
            continue
        if parent and _repeats_parent(term, parent):
            twins[term.id] = twins.get(parent.id, parent.id)
        elif target := _icd_target(term, indexes):
            twins[term.id] = earlier.get(target, target)
    return twins


def joining_edges(terms: Terms, twins: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The `broader` edges that put each twin and its children under the twin's target."""
    for term in terms.values():
        for id_ in (term.id, *term.parents):
            target = twins.get(id_)
            if target and target not in term.parents:
                yield term.id, target
