"""Changing which graphs a store holds. The new database is built aside, then switched to."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import pyoxigraph as ox

from cdx_sem.base.notices import Advance, progress
from cdx_sem.graph.manifest import Manifest
from cdx_sem.graph.source import Source, Translation
from cdx_sem.graph.store import Store, lend


def rebuild(
    store: Store, add: Sequence[Translation] = (), drop: Collection[str] = ()
) -> tuple[Source, ...]:
    """As the store's sole writer, add or replace sources and drop the graphs named in `drop`.

    Returns the added sources. What is dropped or replaced leaves no trace in the new files.
    """
    before = store.manifest().sources if store.exists() else ()
    added = {each.source.graph for each in add}
    leaving = set(drop) | (added & {source.graph for source in before})
    target = store.new_database()
    if store.exists():
        with progress("Copying what the store keeps"):
            _copy(store, target, leaving)
    size = sum(each.path.stat().st_size for each in add)
    with progress("Loading the graph", size) as advance:
        loaded = lend(target, lambda db: _load_all(db, add, advance), read_only=False)
    kept = [source for source in before if source.graph not in leaving]
    store.switch(Manifest(target.name, (*kept, *loaded)))
    return loaded


def _copy(store: Store, target: Path, leaving: set[str]) -> None:
    if not leaving:
        store.read(lambda db: db.backup(target))  # Hard links: next to no time or space.
        return
    # Removing a large graph in a transaction takes far longer than copying all the others.
    dump = store.scratch() / "kept.nq"

    def write_kept(db: ox.Store) -> None:
        with dump.open("wb") as stream:
            for graph in db.named_graphs():
                if graph.value not in leaving:
                    quads = db.quads_for_pattern(None, None, None, graph)
                    ox.serialize(quads, stream, ox.RdfFormat.N_QUADS)

    store.read(write_kept)
    lend(target, lambda db: db.bulk_load(path=dump, lenient=True), read_only=False)


def _load_all(db: ox.Store, add: Sequence[Translation], advance: Advance) -> tuple[Source, ...]:
    loaded = []
    for each in add:
        graph = ox.NamedNode(each.source.graph)
        db.bulk_load(path=each.path, format=ox.RdfFormat.N_TRIPLES, to_graph=graph, lenient=True)
        with each.path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        loaded.append(replace(each.source, digest=digest, triples=_size(db, graph)))
        advance(each.path.stat().st_size)
    db.flush()
    return tuple(loaded)


def _size(db: ox.Store, graph: ox.NamedNode) -> int:
    solutions = db.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", default_graph=graph)
    assert isinstance(solutions, ox.QuerySolutions)
    return int(next(solutions)["n"].value)
