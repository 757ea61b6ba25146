"""Checking an XML file before a parser that would expand its entities, or miss a cut, reads it."""

import re
from xml.parsers import expat

from cdx_sem.graph.sources.files import File
from cdx_sem.graph.sources.rdf import DEEPEST

# Ontologies use entities to shorten namespaces, so they cannot simply be forbidden.
LONGEST_ENTITY = 300
_DECLARATION = re.compile(rb"""<!ENTITY(?:\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'))?""")
_REFERENCE = re.compile(rb"&([^\s&;]+);")


def check_xml(file: File) -> str:
    """Refuse what is malformed, or a bomb. Returns the root element, as `namespace name`."""
    _check_entities(file)
    parser = expat.ParserCreate(namespace_separator=" ")
    root, depth = "", 0

    def enter(name: str, _attributes: object) -> None:
        nonlocal root, depth
        root = root or name
        depth += 1
        if depth > DEEPEST:
            raise file.error(parser.CurrentLineNumber, f"elements nest over {DEEPEST} deep.")

    def leave(_name: str) -> None:
        nonlocal depth
        depth -= 1

    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        with file.path.open("rb") as stream:
            parser.ParseFile(stream)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        raise file.error(error.lineno, f"the XML is malformed or cut short ({problem}).") from None
    except (LookupError, ValueError) as error:
        raise file.error(1, f"the XML cannot be read ({error}). Save it as UTF-8.") from None
    return root


def _check_entities(file: File) -> None:
    """Every declaration counts, wherever it stands: parsers differ in which of them they heed."""
    lengths: dict[bytes, int] = {}
    text = file.mapped()
    for declared in _DECLARATION.finditer(text):
        name, value = declared[1], declared[2] or declared[3] or b""
        length = len(value) + sum(lengths.get(used, 0) for used in _REFERENCE.findall(value))
        if name is not None and length <= LONGEST_ENTITY:
            lengths[name] = max(length, lengths.get(name, 0))
            continue
        problem = (
            "an external or parameter XML entity is declared, and these are never read."
            if name is None
            else f"an XML entity grows past {LONGEST_ENTITY} characters, like an entity bomb."
        )
        raise file.error(text[: declared.start()].count(b"\n") + 1, problem)
