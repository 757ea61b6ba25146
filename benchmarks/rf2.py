"""Loading and indexing a release the size of SNOMED CT, against Oxigraph's bare bulk load.

    python -m benchmarks.rf2 [--scale 0.1] [--release FOLDER] [--keep STORE]

Each step is a process of its own. The bare load reads the very triples that `kg load` stores, from
one N-Triples file into one named graph, with Oxigraph's defaults.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

_TRANSLATE = """
import sys, pathlib
from cdx_sem.graph.sources.reading import translate
target = pathlib.Path(sys.argv[2])
translate([sys.argv[1]], None, target.parent)[0].path.rename(target)
"""
_BARE_LOAD = """
import sys, pyoxigraph as ox
db = ox.Store(sys.argv[2])
db.bulk_load(path=sys.argv[1], to_graph=ox.NamedNode("https://example.org/graph"))
db.flush()
"""
_CASE = """case_id,respondent_id,diagnosis
1,a,Acute bronchitis
1,a,Pneumonia
1,a,asthma attack
1,b,Bronchitis
1,b,pnuemonia
1,b,Influenza
1,c,Pulmonary embolism
1,c,Pneumonia
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_gb: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s, {self.cpu_seconds:6.1f} s of CPU, {self.peak_gb:.2f} GB"


def run(*arguments: str | Path, quiet: bool = False) -> Cost:
    started = time.perf_counter()
    shown = subprocess.DEVNULL if quiet else None
    process = subprocess.Popen([sys.executable, *arguments], stdout=shown, stderr=shown)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"Failed: {arguments}")
    seconds = time.perf_counter() - started
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def measure(release: Path, store: Path, work: Path) -> None:
    ours = run("-m", "cdx_sem", "kg", "load", release, "--store", store)
    print(f"kg load, with all indexes  {ours}", flush=True)
    triples = work / "triples.nt"
    print(f"  translation alone        {run('-c', _TRANSLATE, release, triples)}", flush=True)
    bare = run("-c", _BARE_LOAD, triples, work / "bare")
    print(f"bare bulk load             {bare}")
    print(f"ratio                      {ours.seconds / bare.seconds:6.2f}")

    case = work / "case.csv"
    case.write_text(_CASE)
    command: tuple[str | Path, ...] = ("-m", "cdx_sem", "aggregate", case, "--store", store)
    times = [run(*command, "--no-save", quiet=True).seconds for _ in range(5)]
    print(f"one case, not saved        {statistics.median(times):6.2f} s, first {times[0]:.2f} s")
    print(f"one case, saved            {run(*command, quiet=True).seconds:6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", default="1", help="the share of SNOMED CT's size to generate")
    parser.add_argument("--release", type=Path, help="use this release, or generate it there")
    parser.add_argument("--keep", type=Path, help="make the store there, and leave it")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists, and a first load is what is timed")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        release = options.release or work / "release"
        if not release.exists():
            run("-m", "benchmarks.synthetic_rf2", release, "--scale", options.scale)
        measure(release, options.keep or work / "store", work)


if __name__ == "__main__":
    main()
