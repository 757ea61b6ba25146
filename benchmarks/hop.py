"""Hop distances against networkx, on the pairs of concepts that the real crowds produce."""

import logging
import timeit
from functools import partial
from itertools import combinations
from pathlib import Path

import click
import networkx as nx
import numpy as np

from benchmarks.crowds import real_crowd
from cdx_sem.api.space import Space
from cdx_sem.base.method import Method
from cdx_sem.graph.graph import Graph
from cdx_sem.similarity import hop

_FOLDERS = ("physicians-and-checkers", "language-models", "dermatology")


def as_networkx(graph: Graph) -> nx.Graph:
    parents = graph.hierarchy.parents
    result = nx.Graph(zip(parents.owners.tolist(), parents.values.tolist(), strict=True))
    result.add_nodes_from(range(len(parents)))
    return result


def reference_hops(graph: nx.Graph, pairs: list[tuple[int, int]]) -> list[int]:
    hops = []
    for a, b in pairs:
        try:
            hops.append(nx.shortest_path_length(graph, a, b))
        except nx.NetworkXNoPath:
            hops.append(-1)
    return hops


def report(name: str, pairs: float, slow: float, fast: float) -> None:
    each = 1e6 / pairs
    print(f"{name:26}{pairs:8,.0f}{slow * each:13.1f}{fast * each:9.2f}{slow / fast:7.0f}")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    logging.disable(logging.WARNING)
    space = Space()
    graph = space.graph()
    reference = as_networkx(graph)
    print(f"{'crowd':26}{'pairs':>8}{'networkx µs':>13}{'ours µs':>9}{'ratio':>7}")
    totals = np.zeros(3)
    for folder in _FOLDERS:
        cases = (case.positions.tolist() for case in real_crowd(space, data, folder).cases)
        pairs = sorted({p for case in cases for p in combinations(case, 2) if min(p) >= 0})
        a, b = np.array(pairs, np.int32).T
        ours = partial(hop.build(graph, Method()).hops, a, b)
        theirs = partial(reference_hops, reference, pairs)
        started = timeit.default_timer()
        expected = theirs()
        slow = timeit.default_timer() - started
        if ours().tolist() != expected:
            raise click.ClickException(f"The distances differ on {folder}.")
        fast = timeit.timeit(ours, number=10) / 10
        totals += len(pairs), slow, fast
        report(folder, len(pairs), slow, fast)
    report("all", *totals)


if __name__ == "__main__":
    main()
