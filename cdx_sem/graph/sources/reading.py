"""From paths and URLs to translations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyoxigraph as ox

from cdx_sem.graph.source import Translation
from cdx_sem.graph.sources.files import files_at
from cdx_sem.graph.sources.hacid import hacid_lines
from cdx_sem.graph.sources.header import described
from cdx_sem.graph.sources.rdf import to_ntriples


def translate(given: Sequence[str], name: str | None, scratch: Path) -> list[Translation]:
    if not given:
        return []
    files = [f for each in given for f in files_at(Path(each), each, Path(each).name, scratch)[0]]
    paths = [
        to_ntriples(
            file, ox.RdfFormat.from_extension(file.suffix[1:]) or ox.RdfFormat.TRIG, scratch
        )
        for file in files
    ]
    source = described(paths, "hacid")
    skipped: Counter[str] = Counter()
    path = scratch / "hacid.nt"
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(hacid_lines(paths, skipped))
    return [Translation(replace(source, name=name or source.name or "hacid"), path, skipped)]
