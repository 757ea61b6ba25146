"""What format version 1 wrote must open, whole, for ever. Never regenerate these files."""

import csv
import tarfile
from pathlib import Path

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic

import cdx_sem

FILES = Path(__file__).parent / "version-1"


@pytest.fixture
def workspace(tmp_path):
    with tarfile.open(FILES / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return cdx_sem.open(tmp_path / "store")


def assert_same(table, name):
    with (FILES / name).open(newline="") as file:
        stored = list(csv.DictReader(file))
    assert table.label.tolist() == [row["label"] for row in stored]
    assert table.score.tolist() == pytest.approx([float(row["score"]) for row in stored])


def test_the_store_opens_with_its_graph_and_its_runs(workspace):
    plain, fitted = workspace.runs.list().run
    assert_same(workspace.runs.show(plain).table, "plain.csv")
    assert_same(workspace.runs.show(fitted).table, "fitted.csv")
    assert isomorphic(workspace.runs.export(plain), Graph().parse(FILES / "run.ttl"))
    assert workspace.kg.info().concepts == 14
    workspace.aggregate(FILES / "run.ttl", cdx_sem.Method(damping=0.1), save=True)
    assert len(workspace.runs.list()) == 3


def test_the_exported_run_and_the_model_give_their_rankings_again(workspace):
    assert_same(workspace.aggregate(FILES / "run.ttl").table, "plain.csv")
    assert_same(
        workspace.aggregate(FILES / "run.ttl", model=FILES / "model.json").table, "fitted.csv"
    )
