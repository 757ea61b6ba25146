"""Whole commands on a simulated crowd of the report's size, or a multiple of it.

`evaluate` is also set beside a plain loop over networkx, timed on a sample of its groups.
"""

import logging
import math
import random
import shutil
import tempfile
import time
from itertools import combinations
from pathlib import Path

import click
import networkx as nx
import pandas as pd

from benchmarks.commands import measured
from benchmarks.hop import as_networkx, reference_hops
from cdx_sem.api.space import Space
from cdx_sem.similarity.hop import NO_PATH_HOPS

_CASES, _DIFFERENTIALS, _RESPONDENTS = 2133, 40762, 3669
_SIZES, _GROUPS, _SAMPLED_CASES = range(1, 11), 100, 4
_STEPS = ("aggregate", "save", "evaluate", "fit")


def plain_loop_seconds(space: Space, responses: Path) -> float:
    """For one case, all sizes and groups. Each distance is computed only once a case."""
    graph = space.graph()
    hierarchy = as_networkx(graph)
    rows = pd.read_csv(responses, nrows=10_000)
    draw, started = random.Random(0), time.perf_counter()
    for case_id in rows.case_id.unique()[:_SAMPLED_CASES]:
        lists = [
            list(map(graph.position, own.concept))
            for _, own in rows[rows.case_id == case_id].groupby("respondent_id")
        ]
        pairs = list(combinations(sorted({concept for own in lists for concept in own}), 2))
        hops = dict(zip(pairs, reference_hops(hierarchy, pairs), strict=True))
        for size in _SIZES:
            for _ in range(min(_GROUPS, math.comb(len(lists), size))):
                plain_ranking(draw.sample(lists, size), hops)
    return (time.perf_counter() - started) / _SAMPLED_CASES


def plain_ranking(group: list[list[int]], hops: dict[tuple[int, int], int]) -> list[int]:
    base: dict[int, float] = {}
    for own in group:
        for rank, concept in enumerate(own, 1):
            base[concept] = base.get(concept, 0) + 1 / rank
    network = nx.Graph()
    network.add_nodes_from(base)
    for pair in combinations(sorted(base), 2):
        network.add_edge(*pair, weight=1 / (1 + (NO_PATH_HOPS if hops[pair] < 0 else hops[pair])))
    scores = nx.pagerank(network, 0.4, personalization=base)
    return sorted(scores, key=scores.get, reverse=True)


@click.command(help=__doc__)
@click.argument("steps", nargs=-1, type=click.Choice(_STEPS))
@click.option("--times", default=1, help="The multiple of the report's size.")
@click.option("--store", help="It is copied, not changed. [default: your own]")
def main(steps: tuple[str, ...], times: int, store: str | None) -> None:
    logging.disable(logging.WARNING)
    steps = steps or _STEPS
    with tempfile.TemporaryDirectory() as folder:
        copy = ("--store", shutil.copytree(Space(store).store.root, Path(folder, "store")))
        size = ("--cases", _CASES * times, "--respondents", _RESPONDENTS * times)
        measured("simulate", "-o", folder, *size, "--per-case", _DIFFERENTIALS / _CASES, *copy)
        responses = Path(folder, "simulated-responses.csv")
        gold = ("--gold", Path(folder, "simulated-gold.csv"))
        from_text = ("aggregate", responses, "--relink", "--format", "csv", *copy)
        if "aggregate" in steps:
            print(f"aggregate from text       {measured(*from_text, '--no-save')}", flush=True)
        if "save" in steps:
            print(f"  with the run saved      {measured(*from_text)}", flush=True)
        if "evaluate" in steps:
            cost = measured("evaluate", responses, *gold, "--sizes", "1-10", *copy)
            plain = plain_loop_seconds(Space(copy[1]), responses) * _CASES * times
            print(f"evaluate, concepts given  {cost}")
            print(
                f"  networkx, extrapolated  {plain:7.0f} s: {plain / cost.seconds:.0f} times ours"
            )
        if "fit" in steps:
            cost = measured("fit", responses, *gold, "-o", Path(folder, "model.json"), *copy)
            print(f"fit, concepts given       {cost}")


if __name__ == "__main__":
    main()
