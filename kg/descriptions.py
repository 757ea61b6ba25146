"""Description nodes: each disease's most specific site, agent, morphology and process."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from kg import values
from kg.patterns import direct_sites, inflammations
from kg.terms import Term, Terms, ancestors

# For each attribute, the value that a disease has in its own right.
Stated = Mapping[str, Mapping[str, Term]]


@dataclass(frozen=True)
class Description:
    """Sorted pairs of an attribute and a value's id. Equal content gives an equal id."""

    content: tuple[tuple[str, str], ...]

    @property
    def id(self) -> str:
        text = "".join(f"{attribute} {value}\n" for attribute, value in self.content)
        return f"derived:description/{hashlib.sha256(text.encode()).hexdigest()[:16]}"


def stated_values(mondo: Terms, uberon: Terms, agents: Mapping[str, Term]) -> Stated:
    morphologies = dict.fromkeys(inflammations(mondo), "inflammation") | values.MORPHOLOGIES
    return {
        "findingSite": {id_: uberon[site] for id_, site in direct_sites(mondo, uberon).items()},
        "causativeAgent": agents,
        "associatedMorphology": {
            id_: values.morphology(name) for id_, name in morphologies.items()
        },
        "pathologicalProcess": {
            id_: values.process(name) for id_, name in values.PROCESSES.items()
        },
    }


def _most_specific(ids: set[str], terms: Terms) -> set[str]:
    if len(ids) < 2:
        return ids
    return ids.difference(*(ancestors(terms, id_) for id_ in ids & terms.keys()))


def describe(diseases: Terms, stated: Stated, hierarchy: Terms) -> dict[str, Description]:
    """Give each disease the values of its nearest ancestors that have one, itself included.

    Of those, a value is dropped if `hierarchy` puts it above another.
    """
    contents = defaultdict(list)
    for disease in diseases:
        lineage = {disease, *ancestors(diseases, disease)}
        for attribute, own in stated.items():
            nearest = _most_specific({id_ for id_ in lineage if id_ in own}, diseases)
            for value in _most_specific({own[id_].id for id_ in nearest}, hierarchy):
                contents[disease].append((attribute, value))
    return {disease: Description(tuple(sorted(pairs))) for disease, pairs in contents.items()}
