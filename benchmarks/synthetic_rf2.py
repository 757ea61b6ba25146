"""A made-up RF2 Snapshot with the size and rough shape of SNOMED CT, for timing only.

    python -m benchmarks.synthetic_rf2 FOLDER [--scale 0.1]

At scale 1: 370,000 active concepts, 1.5 million descriptions, 3 million language rows, and
3 million relationship rows, of which 590,000 are active is-a edges and 610,000 active attributes.
Its words come from the bundled graph, and its first disorders and findings carry real names, so
that real responses link. What it says about them is nonsense.
"""

import argparse
import lzma
import random
import re
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cdx_sem.base.shipped import KG
from cdx_sem.graph.sources.rf2.layout import COLUMNS

ACTIVE, RETIRED, DESCRIPTIONS = 370_000, 130_000, 1_500_000
IS_A_EDGES, ATTRIBUTES, RELATIONSHIPS = 590_000, 610_000, 3_000_000

_MODULE, _ROOT, _IS_A = 900000000000207008, 138875005, 116680003
_FULL, _SYNONYM = 900000000000003001, 900000000000013009
_PREFERRED, _ACCEPTABLE = 900000000000548007, 900000000000549004
_DIALECTS = (900000000000509007, 900000000000508004)
_ASSOCIATIONS = (900000000000527005, 900000000000526001, 900000000000523009)
_SITE, _MORPHOLOGY = (363698007, "body structure"), (116676008, "morphologic abnormality")
_METHOD, _INGREDIENT = (260686004, "qualifier value"), (127489000, "substance")


@dataclass(frozen=True)
class Branch:
    tag: str
    share: int
    """Thousands of concepts at scale 1."""
    extra_parents: float = 0.2
    attributes: tuple[tuple[int, str], ...] = ()
    real_names: tuple[str, ...] = ()


_BRANCHES = (
    Branch(
        "disorder",
        88,
        1.1,
        (_SITE, _MORPHOLOGY, (246075003, "organism"), (370135005, "qualifier value")),
        ("mondo", "icd10cm"),
    ),
    Branch("finding", 37, 0.5, (_SITE, (363714003, "observable entity")), ("hpo",)),
    Branch("procedure", 60, 0.9, (_METHOD, (405813007, "body structure"))),
    Branch("body structure", 37, 0.7),
    Branch("morphologic abnormality", 5),
    Branch("organism", 34, 0.05),
    Branch("substance", 28, 0.4),
    Branch("product", 25, 0.6, (_INGREDIENT, (411116001, "qualifier value"))),
    Branch("physical object", 14),
    Branch("qualifier value", 12, 0.05),
    Branch("observable entity", 11, 0.1),
    Branch("situation", 5, 0.2, ((246090004, "finding"),)),
    Branch("occupation", 5, 0.05),
    Branch("event", 3),
    Branch("specimen", 2),
    Branch("environment", 4, 0.05),
)


@dataclass
class Concept:
    id: int
    branch: Branch
    name: str
    parents: list["Concept"] = field(default_factory=list)
    children: list["Concept"] = field(default_factory=list)
    groups: list[list[tuple[int, int]]] = field(default_factory=list)


class _Generator:
    def __init__(self, scale: float, seed: int) -> None:
        self.scale, self.random = scale, random.Random(seed)
        self.real = {name: _bundled_names(name) for name in ("mondo", "icd10cm", "hpo")}
        names = [name for each in self.real.values() for name in each]
        self.words: list[str] = [word for name in names for word in re.findall(r"[a-z]{4,}", name)]
        self.rare_words = sorted(set(self.words))
        self.taken: set[str] = set()
        self.last_id = 1_000_000
        self.root = Concept(_ROOT, Branch("SNOMED RT+CTV3", 0), "SNOMED CT Concept")
        self.branches = {branch.tag: self._grow(branch) for branch in _BRANCHES}
        self.active = [each for members in self.branches.values() for each in members]
        self._add_parents()
        self._add_groups()
        self.active.append(self.root)
        models = self.random.choices(self.active, k=self.size(RETIRED))
        self.retired = [Concept(self.new_id(0), m.branch, self._name(m.name)) for m in models]

    def size(self, full: int) -> int:
        return round(full * self.scale)

    def new_id(self, partition: int) -> int:
        self.last_id += self.random.randint(1, 30)
        return self.last_id * 1000 + partition * 10 + self.last_id % 10

    def _grow(self, branch: Branch) -> list[Concept]:
        """Copying another's parent makes hubs, and picking any concept makes depth."""
        real = [name for source in branch.real_names for name in self.real[source]]
        self.random.shuffle(real)
        members = [self._child(self.root, branch, branch.tag.capitalize())]
        while len(members) < self.size(branch.share * 1000) - (branch is _BRANCHES[0]):
            parent = self.random.choice(members)
            if parent is not members[0] and self.random.random() < 0.45:
                parent = parent.parents[0]
            name = real.pop() if real and real[-1].lower() not in self.taken else ""
            if real and not name:
                real.pop()
            members.append(self._child(parent, branch, name or self._name(parent.name)))
        return members

    def _child(self, parent: Concept, branch: Branch, name: str) -> Concept:
        self.taken.add(name.lower())
        child = Concept(self.new_id(0), branch, name[0].upper() + name[1:], [parent])
        parent.children.append(child)
        return child

    def _word(self) -> str:
        return self.random.choice(self.words if self.random.random() < 0.6 else self.rare_words)

    def _name(self, like: str) -> str:
        """A new name that shares words with another, as a child's does with its parent's."""
        kept = " ".join(like.lower().split()[-self.random.randint(1, 4) :])
        while True:
            form = self.random.choice(("{0} {1}", "{0} {1}", "{1} of {0}", "{0} {1} due to {2}"))
            name = form.format(self._word(), kept, self._word()).capitalize()
            if name.lower() not in self.taken:
                self.taken.add(name.lower())
                return name

    def _add_parents(self) -> None:
        """Mostly a near relative; always an older concept, so that there is no cycle."""
        weights = [each.branch.extra_parents for each in self.active]
        missing = self.size(IS_A_EDGES) - len(self.active)
        while missing > 0:
            for child in self.random.choices(self.active, weights, k=missing):
                parent = self.random.choice(self.branches[child.branch.tag])
                if self.random.random() < 0.6:
                    parent = self._relative(child)
                elif self.random.random() < 0.5:
                    parent = parent.parents[0]
                known = any(parent is each for each in child.parents)
                if parent.branch is child.branch and parent.id < child.id and not known:
                    child.parents.append(parent)
                    missing -= 1

    def _relative(self, concept: Concept) -> Concept:
        for _ in range(3):
            concept = concept.parents[0] if concept.parents else concept
        for _ in range(2):
            concept = self.random.choice(concept.children or [concept])
        return concept

    def _add_groups(self) -> None:
        """A concept often repeats a group of its parent, and a few values are very common."""
        described = [each for each in self.active if each.branch.attributes]
        missing = self.size(ATTRIBUTES)
        while missing > 0:
            for concept in described:
                if missing <= 0 or self.random.random() < 0.3:
                    continue
                inherited = [g for g in concept.parents[0].groups if g not in concept.groups]
                if inherited and self.random.random() < 0.5:
                    group = self.random.choice(inherited)
                else:
                    kinds = self.random.sample(concept.branch.attributes * 2, k=2)
                    group = [(kind, self._value(tag)) for kind, tag in sorted(set(kinds))]
                concept.groups.append(group[:missing])
                missing -= len(group)

    def _value(self, tag: str) -> int:
        values = self.branches[tag]
        return values[int(len(values) * self.random.random() ** 4)].id

    def descriptions(self) -> Iterator[tuple[int, int, int, str, int]]:
        """Active, concept, type, term and acceptability."""
        everyone = self.active + self.retired
        for concept in everyone:
            yield 1, concept.id, _FULL, f"{concept.name} ({concept.branch.tag})", _PREFERRED
            yield 1, concept.id, _SYNONYM, concept.name, _PREFERRED
        for concept in self.random.choices(everyone, k=self.size(DESCRIPTIONS) - 2 * len(everyone)):
            active = int(self.random.random() < 0.75)
            yield active, concept.id, _SYNONYM, self._name(concept.name), _ACCEPTABLE

    def relationships(self) -> Iterator[tuple[int, int, int, int, int]]:
        """Active, source, destination, group and type."""
        for concept in self.active:
            for parent in concept.parents:
                yield 1, concept.id, parent.id, 0, _IS_A
            for number, group in enumerate(concept.groups, 1):
                for kind, value in group:
                    yield 1, concept.id, value, number, kind
        ids = [concept.id for concept in self.active + self.retired]
        for _ in range(self.size(RELATIONSHIPS - IS_A_EDGES - ATTRIBUTES)):
            yield 0, self.random.choice(ids), self.random.choice(ids), 0, _IS_A

    def member_id(self) -> uuid.UUID:
        return uuid.UUID(int=self.random.getrandbits(128))

    def write(self, folder: Path, kind: str, rows: Iterable[tuple[object, ...]]) -> None:
        """Each row is its id, `active`, and what follows the module."""
        start = {"Language": "der2_cRefset_Language", "Association": "der2_cRefset_Association"}
        name = f"{start.get(kind, f'sct2_{kind}_')}Snapshot_INT_20250101.txt"
        dates = [f"{year}0101" for year in range(2002, 2026)]
        lines = [
            "\t".join(map(str, (row_id, self.random.choice(dates), active, _MODULE, *rest)))
            for row_id, active, *rest in rows
        ]
        self.random.shuffle(lines)
        with (folder / name).open("w", encoding="utf-8", newline="\r\n") as stream:
            stream.writelines(f"{each}\n" for each in ["\t".join(COLUMNS[kind]), *lines])


def _bundled_names(source: str) -> list[str]:
    text = lzma.decompress((KG / "graph" / f"{source}.nt.xz").read_bytes()).decode()
    return re.findall(r'preferredSynonym> "([^"\\]+)"', text)


def write_release(folder: Path, scale: float = 1.0, seed: int = 0) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    made = _Generator(scale, seed)
    concepts = [(each.id, 1) for each in made.active] + [(each.id, 0) for each in made.retired]
    made.write(folder, "Concept", ((*row, 900000000000074008) for row in concepts))

    descriptions = [(made.new_id(1), *row) for row in made.descriptions()]
    rows: Iterable[tuple[object, ...]] = (
        (row_id, active, concept, "en", kind, term, 900000000000448009)
        for row_id, active, concept, kind, term, _ in descriptions
    )
    made.write(folder, "Description", rows)
    rows = (
        (made.member_id(), active, dialect, row_id, acceptability)
        for row_id, active, *_, acceptability in descriptions
        for dialect in _DIALECTS
    )
    made.write(folder, "Language", rows)

    inferred = (900000000000011006, 900000000000451002)
    rows = ((made.new_id(2), *row, *inferred) for row in made.relationships())
    made.write(folder, "Relationship", rows)
    pick = made.random.choice
    rows = (
        (made.member_id(), 1, pick(_ASSOCIATIONS), each.id, pick(made.active).id)
        for each in made.retired
    )
    made.write(folder, "Association", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1.0)
    options = parser.parse_args()
    write_release(options.folder, options.scale)
