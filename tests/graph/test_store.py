"""The store under damage, crowding and sudden death."""

import json
import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cdx_sem
from cdx_sem import StoreError
from tests.toy import TOY, make_store, records

ROOT = Path(__file__).resolve().parents[2]
ROWS = records({"1": {"a": ["Bronchitis", "Asthma"], "b": ["Acute bronchitis"]}})

# Dies, with no chance to tidy up, at its n-th call into the file system.
DYING = """
import os, signal, sys
from cdx_sem.api.aggregate import aggregate
from cdx_sem.api.space import Space
from cdx_sem.results import archive
from tests.toy import TOY, make_store, records

store, work, left = Space(sys.argv[1]), sys.argv[2], int(sys.argv[3])
def hook(event, arguments):
    global left
    if event in ("open", "os.rename", "os.remove", "os.mkdir", "shutil.rmtree"):
        left -= str(arguments[0]).startswith(sys.argv[1])
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
if work == "load":
    make_store(store.store.root, TOY | {100050: ("Gout", [])}, version="2")
else:
    archive._FEW_ENTRIES = 0
    aggregate(store, records({"2": {"c": ["Pneumonia"]}}), save=True)
"""


def command(*arguments, **options):
    return subprocess.Popen([sys.executable, *map(str, arguments)], cwd=ROOT, **options)


@pytest.mark.parametrize("work", ["load", "save"])
def test_a_killed_writer_leaves_the_old_state_or_the_new(toy_store, work):
    old = cdx_sem.open(toy_store).aggregate(ROWS, save=True)
    for calls in range(3, 400, 11 if work == "load" else 5):
        status = command("-c", DYING, toy_store, work, calls).wait()
        workspace = cdx_sem.open(toy_store)
        assert workspace.runs.show(old.run_id).table.equals(old.table)
        assert all(len(workspace.runs.show(run).table) for run in workspace.runs.list().run)
        (source,) = json.loads((toy_store / "manifest.json").read_text())["sources"]
        gout = workspace.aggregate(records({"1": {"a": ["Gout"]}})).table.concept.item()
        assert gout == {"1": "", "2": "SCTID:100050"}[source["version"]]
        if status != -signal.SIGKILL:
            break
    assert status == 0
    assert calls > 10
    assert len([*toy_store.glob("db-*"), *toy_store.glob("work-*")]) == 1


def test_commands_at_once_lose_nothing(toy_store, tmp_path):
    running = []
    for number in range(8):
        path = tmp_path / f"{number}.csv"
        path.write_text(f"case_id,respondent_id,diagnosis\n{number},a,Asthma\n")
        arguments = ("aggregate", path, "--format", "csv", "--store", toy_store)
        running.append(command("-m", "cdx_sem", *arguments, stdout=subprocess.DEVNULL))
    assert [process.wait() for process in running] == [0] * 8
    assert len(cdx_sem.open(toy_store).runs.list()) == 8


def test_threads_may_share_a_workspace(toy_store):
    workspace = cdx_sem.open(toy_store)

    def save_and_read(number):
        result = workspace.aggregate(records({str(number): {"a": ["Asthma"]}}), save=True)
        return workspace.runs.show(result.run_id).table.case_id.item()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(save_and_read, range(8))) == list(map(str, range(8)))


def test_a_damaged_cache_is_rebuilt(toy_store):
    expected = cdx_sem.open(toy_store).aggregate(ROWS).table
    draw = random.Random(0)
    for round_ in range(12):
        files = sorted(toy_store.glob("cache/*/*.npz"))
        assert len(files) >= 3
        for path in files:
            content = bytearray(path.read_bytes())
            for _ in range(3):
                content[draw.randrange(len(content))] ^= 0xFF
            path.write_bytes(content[: len(content) // 2] if round_ % 4 == 0 else content)
        assert cdx_sem.open(toy_store).aggregate(ROWS).table.equals(expected)


def test_a_long_lived_workspace_sees_a_new_release(toy_store):
    workspace = cdx_sem.open(toy_store)
    assert "Asthma" in workspace.aggregate(ROWS).table.label.tolist()
    make_store(toy_store, TOY | {100016: ("ASTHMA", [100010])}, version="2")
    assert "ASTHMA" in workspace.aggregate(ROWS).table.label.tolist()


def test_a_newer_or_damaged_manifest_is_refused_by_name(toy_store):
    path = toy_store / "manifest.json"
    stored = json.loads(path.read_text())
    for content, message in {
        json.dumps(stored | {"format_version": 2, "written_by": "9.0"}): r"cdx-sem 9\.0",
        json.dumps(stored | {"database": "../elsewhere"}): "manifest.json is damaged",
        "{": "manifest.json is damaged",
    }.items():
        path.write_text(content)
        with pytest.raises(StoreError, match=message):
            cdx_sem.open(toy_store)


def test_a_store_is_never_made_among_other_files(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(StoreError, match="holds other files"):
        cdx_sem.open(tmp_path, create=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
    assert cdx_sem.open(tmp_path / "new", create=True).runs.list().empty


def test_a_closed_pipe_ends_quietly(toy_store, tmp_path):
    path = tmp_path / "responses.csv"
    path.write_text("case_id,respondent_id,diagnosis\n1,a,Asthma\n")
    reading, writing = os.pipe()
    os.close(reading)
    arguments = ("aggregate", path, "--no-save", "--store", toy_store)
    process = command("-m", "cdx_sem", *arguments, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert process.communicate()[1] == b""
    assert process.returncode == 0
