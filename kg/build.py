"""Build kg/graph from the packages in kg/requirements.txt: `python -m kg.build [DIRECTORY]`."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError
from pathlib import Path

from kg import sources
from kg.cellxgene import read_mondo
from kg.hpo import read_hpo
from kg.icd import Classification, read_icd
from kg.joins import hpo_twins, icd_twins, joining_edges
from kg.terms import Terminology, Terms, final_replacements
from kg.triples import concept_triples, edge, name, replacement_triples, write_triples


def source_triples(source: Terminology, live: Terms) -> Iterator[str]:
    yield from concept_triples(source.terms)
    yield from replacement_triples(final_replacements(source.replacements, live))


def join_triples(mondo: Terms, hpo: Terms, icd: Classification) -> Iterator[str]:
    twins = hpo_twins(hpo, mondo)
    twins |= icd_twins(icd.terms, mondo, hpo, twins)
    for twin, target in twins.items():
        yield edge(twin, "cdx:coincidesWith", target)
    for child, parent in joining_edges({**hpo, **icd.terms}, twins):
        yield edge(child, "mdx:broader", parent)
    for code, names in icd.variant_names.items():
        for text in names.difference(icd.terms[code].names):
            yield name(code, "mdx:alternativeSynonym", text)


def build(directory: Path) -> None:
    mondo, hpo, icd = read_mondo(), read_hpo(), read_icd()
    live = {**mondo.terms, **hpo.terms}
    contents = {
        sources.MONDO: source_triples(mondo, live),
        sources.HPO: source_triples(hpo, live),
        sources.ICD10CM: concept_triples(icd.terms),
        sources.DERIVED: join_triples(mondo.terms, hpo.terms, icd),
    }
    directory.mkdir(parents=True, exist_ok=True)
    for source, triples in contents.items():
        count = write_triples(directory / source.file, triples)
        print(f"{source.file}: {count:,} triples")
    rows = [{**asdict(source), "file": source.file} for source in contents]
    (directory / "sources.json").write_bytes(json.dumps(rows, indent=2).encode() + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the bundled graph.")
    parser.add_argument("directory", nargs="?", type=Path, default=Path(__file__).parent / "graph")
    try:
        build(parser.parse_args().directory)
    except (PackageNotFoundError, ModuleNotFoundError, FileNotFoundError) as error:
        parser.exit(1, f"{error}\nInstall the sources: pip install -r kg/requirements.txt\n")


if __name__ == "__main__":
    main()
