"""The graph that ships with cdx-sem, which is already in the HACID shape."""

import json
import lzma
import shutil
from pathlib import Path

from cdx_sem.base.shipped import KG
from cdx_sem.graph.source import Source, Translation


def unpack_bundled(scratch: Path) -> list[Translation]:
    translations = []
    for described in json.loads((KG / "graph" / "sources.json").read_bytes()):
        packed = KG / "graph" / described.pop("file")
        path = scratch / packed.stem
        with lzma.open(packed) as compressed, path.open("wb") as plain:
            shutil.copyfileobj(compressed, plain, 1 << 20)
        translations.append(Translation(Source(format="bundled", **described), path))
    return translations
