"""The SPARQL queries in queries/, which users and the code run alike.

A query takes a parameter through a line `VALUES ?name { UNDEF }`.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache

import pyoxigraph as ox

from cdx_sem.base.errors import QueryError
from cdx_sem.base.shipped import QUERIES

Term = ox.NamedNode | ox.Literal
Bindings = Mapping[str, Sequence[Term]]


@cache
def library_text(name: str) -> str:
    return (QUERIES / f"{name}.rq").read_text(encoding="utf-8")


def library_query(name: str, bindings: Bindings | None = None) -> str:
    """The query's text, with each parameter's values written as RDF terms."""
    bindings = bindings or {}
    unused = set(bindings)

    def fill(slot: re.Match[str]) -> str:
        parameter = slot[1]
        if parameter not in bindings:
            return slot[0]
        unused.discard(parameter)
        return f"VALUES ?{parameter} {{ {' '.join(map(str, bindings[parameter]))} }}"

    text = re.sub(r"VALUES \?(\w+) \{ UNDEF \}", fill, library_text(name))
    if unused:
        raise QueryError(f"The query {name} has no parameter {min(unused)!r}.")
    return text
