"""One case of a saved run, from its own triples: what it shows never depends on today's graph."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import pyoxigraph as ox

from cdx_sem.base.vocabulary import CDX, FREE_TEXT, PREFIXES, concept_id
from cdx_sem.graph.store import Store
from cdx_sem.responses.records import natural_order
from cdx_sem.results.archive import SavedRun
from cdx_sem.results.statements import segment
from cdx_sem.web.case_view import CaseView, Line, Named, RespondentsList, Vote


def case_iri(run: SavedRun, case_id: str) -> str:
    return f"{run.iri}/case/{segment(case_id)}"


def case_triples(store: Store, run: SavedRun, case_id: str) -> list[ox.Triple]:
    """About the case's own nodes, and the judges and texts they point to; none if it is unknown."""
    graph, case = ox.NamedNode(run.iri), ox.NamedNode(case_iri(run, case_id))

    def is_own(node: ox.NamedNode) -> bool:
        return node == case or node.value.startswith(case.value + "/")

    def walk(db: ox.Store) -> list[ox.Triple]:
        found: list[ox.Triple] = []
        seen, waiting = {case, graph}, [case]
        while waiting:
            node = waiting.pop()
            stated = [quad.triple for quad in db.quads_for_pattern(node, None, None, graph)]
            found += stated
            if is_own(node):
                incoming = db.quads_for_pattern(None, None, node, graph)
                ends = [*(each.object for each in stated), *(quad.subject for quad in incoming)]
                new = {end for end in ends if isinstance(end, ox.NamedNode)} - seen
                seen |= new
                waiting += new
        return found

    return store.read(walk)


def graph_key(store: Store, run: SavedRun) -> str:
    """Of the graph that the run was made with."""
    node, key = ox.NamedNode(run.iri), ox.NamedNode(CDX + "graphKey")
    stated = store.read(lambda db: list(db.quads_for_pattern(node, key, None, node)))
    return next((each.object.value for each in stated if isinstance(each.object, ox.Literal)), "")


class _Nodes:
    def __init__(self, triples: Iterable[ox.Triple]) -> None:
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        for subject, predicate, value in ((t.subject, t.predicate, t.object) for t in triples):
            if isinstance(subject, ox.NamedNode) and isinstance(value, ox.NamedNode | ox.Literal):
                self._values[subject.value, predicate.value].append(value.value)

    def all(self, node: str, name: str) -> list[str]:
        prefix, _, local = name.partition(":")
        return self._values.get((node, PREFIXES[prefix] + local), [])

    def one(self, node: str, name: str) -> str:
        return next(iter(self.all(node, name)), "")

    def number(self, node: str, name: str) -> float | None:
        written = self.one(node, name)
        return float(written) if written else None

    def subjects(self, name: str) -> list[str]:
        return [node for node in {node for node, _ in self._values} if self.all(node, name)]

    def entries(self, owner: str) -> list[str]:
        return sorted(self.all(owner, "cdx:hasEntry"), key=natural_order)

    def concept(self, entry: str) -> str:
        return self.one(f"{entry}/description", "top:describes")


def saved_view(run: SavedRun, case_id: str, triples: Iterable[ox.Triple]) -> CaseView:
    nodes, collective = _Nodes(triples), f"{case_iri(run, case_id)}/collective"
    labels = {nodes.concept(e): nodes.one(e, "cdx:label") for e in nodes.subjects("cdx:label")}
    selected = set(nodes.all(collective, "prov:wasDerivedFrom"))
    differentials = [node for node in nodes.subjects("cdx:forCase") if node != collective]
    differentials.sort(key=lambda node: natural_order(_respondent(nodes, node)))
    voters = _voters(nodes, [node for node in differentials if node in selected])
    return CaseView(
        case_id,
        [_line(nodes, entry, voters) for entry in nodes.entries(collective)],
        [_list(nodes, node, labels, selected=node in selected) for node in differentials],
        nodes.number(collective, "cdx:noneProbability"),
        nodes.one(collective, "cdx:noneInSet") == "true",
        nodes.one(collective, "cdx:erased") == "true",
    )


def _respondent(nodes: _Nodes, differential: str) -> str:
    return nodes.one(nodes.one(differential, "prov:wasAttributedTo"), "top:identifier")


def _voters(nodes: _Nodes, differentials: list[str]) -> dict[str, dict[str, int]]:
    """For each concept, each respondent's best rank for it."""
    voters: dict[str, dict[str, int]] = defaultdict(dict)
    for node in differentials:
        for entry in nodes.entries(node):
            rank = int(nodes.one(entry, "cdx:rank"))
            voters[nodes.concept(entry)].setdefault(_respondent(nodes, node), rank)
    return voters


def _line(nodes: _Nodes, entry: str, voters: Mapping[str, Mapping[str, int]]) -> Line:
    concept, in_set = nodes.concept(entry), nodes.one(entry, "cdx:inSet")
    return Line(
        int(nodes.one(entry, "cdx:rank")),
        _named(concept, nodes.one(entry, "cdx:label") or nodes.one(entry, "cdx:text")),
        float(nodes.one(entry, "cdx:score")),
        nodes.number(entry, "cdx:ownScore"),
        int(nodes.one(entry, "cdx:votes")),
        sorted(voters.get(concept, {}).items(), key=lambda voter: voter[1]),
        in_set=in_set == "true" if in_set else None,
    )


def _list(
    nodes: _Nodes, differential: str, labels: Mapping[str, str], *, selected: bool
) -> RespondentsList:
    votes = [
        Vote(
            int(nodes.one(entry, "cdx:rank")),
            _wording(nodes, entry),
            _named(nodes.concept(entry), labels.get(nodes.concept(entry), "")),
            nodes.one(entry, "cdx:linkMethod"),
            nodes.number(entry, "cdx:linkScore") or 0.0,
        )
        for entry in nodes.entries(differential)
    ]
    role, weight = nodes.one(differential, "cdx:role"), nodes.number(differential, "cdx:weight")
    return RespondentsList(_respondent(nodes, differential), role, weight or 0.0, selected, votes)


def _wording(nodes: _Nodes, entry: str) -> str:
    given = nodes.one(entry, "cdx:givenConcept") or nodes.concept(entry)
    return nodes.one(entry, "cdx:text") or concept_id(given)


def _named(iri: str, label: str) -> Named:
    return Named("" if iri.startswith(FREE_TEXT) else iri, label)
