"""A base release and its extensions, resolved together into one source."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from cdx_sem.base.errors import InputError
from cdx_sem.base.notices import progress
from cdx_sem.graph.source import Source, Translation
from cdx_sem.graph.sources.files import File
from cdx_sem.graph.sources.ntriples import TRUE, term
from cdx_sem.graph.sources.rf2.layout import Part, pick
from cdx_sem.graph.sources.rf2.names import write_names
from cdx_sem.graph.sources.rf2.relationships import write_relationships
from cdx_sem.graph.sources.rf2.tables import CORE_MODULE, MODEL_MODULE, UNPUBLISHED, read_latest
from cdx_sem.graph.sources.rf2.writing import Writer, among, concept, distinct

_ROOT_CONCEPT = 138875005
_SAME_AS = 900000000000527005
_REPLACED_BY = 900000000000526001
_NOT_DEFINING = [900000000000225001, 900000000000227009]  # Qualifying, and additional.
_TOGETHER = "Give the base release and its extensions in one command: kg load BASE EXTENSION..."


@dataclass(frozen=True)
class _Release:
    read: Callable[[str], pa.Table]
    writer: Writer
    dates: dict[int, int]
    """The latest effectiveTime of each module seen so far."""

    def latest(self, kind: str) -> pa.Table:
        table = self.read(kind)
        newest = table.group_by("moduleId").aggregate([("effectiveTime", "max")])
        for row in newest.to_pylist():
            module = row["moduleId"]
            self.dates[module] = max(row["effectiveTime_max"], self.dates.get(module, 0))
        return table

    def active(self, kind: str, rows: str) -> pa.Table:
        table = self.latest(kind)
        return self.writer.keep(table, table["active"].to_numpy() == 1, f"inactive {rows}")


def translate_rf2(packages: Sequence[Sequence[File]], path: Path) -> Translation:
    """`packages` holds the RF2 files of each path or URL that was given."""
    skipped: Counter[str] = Counter()
    parts = [part for package in packages for part in pick(package, skipped)]
    _check_complete(parts, packages[0][0])
    with path.open("wb") as stream, progress("Reading the release", len(parts)) as advance:
        read = partial(read_latest, parts=parts, advance=advance)
        release = _Release(read, Writer(stream, skipped), {})
        concepts = release.latest("Concept")
        strangers = _write(release, concepts)
    pa.default_memory_pool().release_unused()
    name = _name(concepts, strangers, packages[0][0])
    source = Source(
        name=name,
        format="rf2",
        title="SNOMED CT",
        version=_version(release.dates, max(part.international_date for part in parts)),
        licence="As licensed to you by SNOMED International or your national release centre",
        triples=release.writer.triples,
    )
    return Translation(source, path, +skipped)


def _check_complete(parts: Sequence[Part], first: File) -> None:
    if parts and all(part.release_type == "Delta" for part in parts):
        raise first.error(None, "a Delta holds changes only. Load it with its Snapshot or Full.")
    for kind in ("Concept", "Description", "Relationship"):
        if not any(part.kind == kind for part in parts):
            raise InputError(
                f"The RF2 release of {first.place} has no sct2_{kind} file. Give the whole "
                f"release, as its zip or folder. {_TOGETHER}"
            )


def _write(release: _Release, concepts: pa.Table) -> int:
    """Returns how many of the concepts that relationships lead to are not in the release."""
    writer = release.writer
    is_active = concepts["active"].to_numpy() == 1
    active, retired = (np.sort(concepts["id"].to_numpy()[rows]) for rows in (is_active, ~is_active))

    def of_active_concepts(table: pa.Table, column: str, rows: str) -> pa.Table:
        table = writer.keep(table, ~among(table[column], retired), f"{rows} of retired concepts")
        return writer.keep(table, among(table[column], active), f"{rows} of undeclared concepts")

    def defining(kind: str, rows: str) -> pa.Table:
        table = of_active_concepts(release.active(kind, rows), "sourceId", rows)
        wanted = ~among(table["characteristicTypeId"], _NOT_DEFINING)
        return writer.keep(table, wanted, f"qualifying and additional {rows}")

    descriptions = release.active("Description", "descriptions")
    descriptions = of_active_concepts(descriptions, "conceptId", "descriptions")
    typed = write_names(writer, descriptions, release.active("Language", "language rows"))
    unseen = active[~among(active, descriptions["conceptId"])]
    del descriptions

    relationships = defining("Relationship", "relationships")
    to_retired = among(relationships["destinationId"], retired)
    relationships = writer.keep(relationships, ~to_retired, "relationships to retired concepts")
    concrete = defining("RelationshipConcreteValues", "concrete values")
    write_relationships(writer, relationships, concrete, typed)
    for column in ("sourceId", "destinationId"):
        unseen = unseen[~among(unseen, relationships[column])]
    writer.skipped["concepts with no description or relationship"] = len(unseen)

    writer.write(*concept(retired), f" {term('owl:deprecated')} {TRUE}")
    _write_replacements(writer, release.active("Association", "associations"), retired)
    return int((~among(relationships["destinationId"].unique(), active)).sum())


def _write_replacements(writer: Writer, associations: pa.Table, retired: object) -> None:
    old, new = "referencedComponentId", "targetComponentId"
    certain = among(associations["refsetId"], [_SAME_AS, _REPLACED_BY])
    associations = writer.keep(associations, certain, "associations but SAME AS and REPLACED BY")
    of_retired = among(associations[old], retired)
    associations = writer.keep(associations, of_retired, "associations of no retired concept")
    pairs = distinct(associations, old, new)
    writer.write(*concept(pairs[old]), f" {term('dcterms:isReplacedBy')} ", *concept(pairs[new]))


def _name(concepts: pa.Table, strangers: int, first: File) -> str:
    """Editions share their concepts' ids, so a store holds one: each replaces any other."""
    modules = Counter(concepts["moduleId"].to_pylist())
    if CORE_MODULE in modules or among(concepts["id"], [_ROOT_CONCEPT]).any():
        return "snomedct"
    if strangers or not modules:
        raise first.error(None, f"this is an extension without its base. {_TOGETHER}")
    return f"rf2-{min(modules, key=lambda module: (-modules[module], module))}"


def _version(dates: dict[int, int], named_date: int) -> str:
    """The international release's date, then `module/date` for each other module."""

    def shown(date: int) -> str:
        return "unpublished" if date == UNPUBLISHED else str(date)

    international = [dates[module] for module in (CORE_MODULE, MODEL_MODULE) if module in dates]
    others = sorted(dates.keys() - {CORE_MODULE, MODEL_MODULE})
    parts = [shown(max(*international, named_date))] if international else []
    return " + ".join(parts + [f"{module}/{shown(dates[module])}" for module in others])
