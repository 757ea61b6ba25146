"""Names whose word set is identical to a text's."""

import re
import unicodedata

import numpy as np

from cdx_sem.graph.cache import Arrays
from cdx_sem.graph.graph import Graph
from cdx_sem.graph.packed import Strings

_WORD = re.compile(r"\w+")


def key(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("'s", "")
    return " ".join(sorted(set(_WORD.findall(plain)) - {"of", "the"})) or text


def exact_match(graph: Graph, text: str) -> int:
    """The concept with this name, or -1."""
    arrays = graph.keep("exact", lambda: graph.cache.get("exact-0", lambda: _build(graph)))
    row = Strings(arrays, "keys").find(key(text))
    return int(arrays["concepts"][row]) if row >= 0 else -1


def _build(graph: Graph) -> Arrays:
    concepts = graph.concepts.canonical[graph.names.concepts]
    kinds = graph.concepts.kinds[concepts].tolist()
    roles = graph.names.roles.tolist()
    rows = sorted(zip(map(key, graph.names.texts), kinds, roles, concepts.tolist(), strict=True))
    return {
        **Strings.pack("keys", [row[0] for row in rows]),
        "concepts": np.array([row[3] for row in rows], np.int32),
    }
