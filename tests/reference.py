"""The methods written out plainly, with networkx and loops, to hold the fast forms to."""

import math
from itertools import permutations, product

import networkx as nx

RANK_SCORES = {
    "1": lambda r, longest: 1,
    "1/r": lambda r, longest: 1 / r,
    "1/r2": lambda r, longest: 1 / r**2,
    "borda": lambda r, longest: longest + 1 - r,
    "rrf": lambda r, longest: 1 / (60 + r),
}


def hop_similarity(concepts):
    """sim(i, j) over a graph in the form of `toy.TOY`; anything else is 10 hops from all."""
    graph = nx.Graph((child, p) for child, (_, parents) in concepts.items() for p in parents)
    hops = dict(nx.all_pairs_shortest_path_length(graph))
    return lambda i, j: 1.0 if i == j else 1 / (1 + hops.get(i, {}).get(j, 10))


def equation_one(lists, rule="1/r", sim=lambda i, j: i == j, weights=None, longest=None):
    """The report's equation 1. `lists` is {respondent: [(rank, concept), ...]}."""
    rho = {
        u: {c: min(r for r, named in own if named == c) for _, c in own} for u, own in lists.items()
    }
    nominated = {c for ranks in rho.values() for c in ranks}
    last = max(r for own in lists.values() for r, _ in own)
    longest = longest or max(last, *map(len, lists.values()))
    return {
        j: sum(
            (weights[u] if weights else 1)
            * RANK_SCORES[rule](r, longest)
            * (rho[u].get(i) == r)
            * sim(i, j)
            for i in nominated
            for u in lists
            for r in range(1, last + 1)
        )
        for j in nominated
    }


def pagerank(base, sim, damping=0.4):
    graph = nx.DiGraph()
    graph.add_nodes_from(base)
    graph.add_weighted_edges_from(
        (i, j, sim(i, j)) for i, j in permutations(base, 2) if sim(i, j) >= 1e-9
    )
    return nx.pagerank(graph, damping, personalization=base, tol=1e-14, max_iter=10_000)


def orders(scores):
    """Every order of the concepts that falls in score."""
    levels = []
    for concept in sorted(scores, key=scores.get, reverse=True):
        if levels and math.isclose(scores[concept], scores[levels[-1][0]], rel_tol=1e-9):
            levels[-1].append(concept)
        else:
            levels.append([concept])
    for parts in product(*map(permutations, levels)):
        yield [concept for part in parts for concept in part]


def metrics(scores, accepted):
    """Top-1, top-3, top-5 and reciprocal rank, averaged over every order of the ties."""
    ranks = [
        next((rank for rank, concept in enumerate(order, 1) if concept in accepted), math.inf)
        for order in orders(scores)
    ]
    values = [(rank <= 1, rank <= 3, rank <= 5, 1 / rank) for rank in ranks]
    return [sum(column) / len(values) for column in zip(*values, strict=True)]
