"""Build kg/graph from the packages in kg/requirements.txt: `python -m kg.build [DIRECTORY]`."""

import argparse
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from importlib.metadata import PackageNotFoundError
from itertools import chain
from pathlib import Path

from kg import sources
from kg.cellxgene import read_mondo, read_taxa, read_uberon
from kg.descriptions import Description, describe, stated_values
from kg.hpo import read_hpo
from kg.icd import read_icd
from kg.joins import Twins, find_twins, joining_edges
from kg.patterns import direct_agents
from kg.plain_names import plain_names
from kg.review import read_review
from kg.terms import Terminology, Terms, by_id, final_replacements, with_ancestors
from kg.triples import concept_triples, edge, name, replacement_triples, write_triples
from kg.values import organisms


def source_triples(source: Terminology, live: Terms) -> Iterator[str]:
    yield from concept_triples(source.terms)
    yield from replacement_triples(final_replacements(source.replacements, live))


def join_triples(concepts: Terms, twins: Twins) -> Iterator[str]:
    for twin, target in twins.items():
        yield edge(twin, "cdx:coincidesWith", target)
    for child, parent in joining_edges(concepts, twins):
        yield edge(child, "mdx:broader", parent)


def description_triples(descriptions: Mapping[str, Description]) -> Iterator[str]:
    for disease, description in descriptions.items():
        yield edge(disease, "mdx:isDescribedBy", description.id)
    for description in set(descriptions.values()):
        yield edge(description.id, "rdf:type", "mdx:DisorderDescription")
        for attribute, value in description.content:
            yield edge(description.id, f"mdx:{attribute}", value)


def joined(concepts: Terms, twins: Twins) -> Terms:
    """The concepts with their joining edges among their parents."""
    terms = dict(concepts)
    for child, parent in joining_edges(concepts, twins):
        terms[child] = replace(terms[child], parents=(*terms[child].parents, parent))
    return terms


def graph_files() -> dict[sources.Source, Iterable[str]]:
    """The triples of each file."""
    mondo, hpo, icd = read_mondo(), read_hpo(), read_icd()
    concepts = {**mondo.terms, **hpo.terms, **icd.terms}
    twins = find_twins(mondo.terms, hpo.terms, icd.terms, read_review())
    names = plain_names(icd, concepts, twins)

    agents = direct_agents(mondo.terms)
    uberon, taxa = read_uberon(), read_taxa(set(agents.values()))
    stated = stated_values(mondo.terms, uberon, organisms(agents, mondo.terms, taxa))
    described = describe(joined(concepts, twins), stated, uberon | taxa)
    descriptions = {
        id_: description
        for id_, description in described.items()
        if concepts[id_].kind == "Disorder" and id_ not in twins
    }
    values = by_id(value for own in stated.values() for value in own.values())
    minted = {id_: term for id_, term in values.items() if id_.startswith("derived:")}

    return {
        sources.MONDO: source_triples(mondo, concepts),
        sources.HPO: source_triples(hpo, concepts),
        sources.ICD10CM: concept_triples(icd.terms),
        sources.UBERON: concept_triples(with_ancestors(uberon, values.keys() & uberon.keys())),
        sources.NCBITAXON: concept_triples(with_ancestors(taxa, values.keys() & taxa.keys())),
        sources.DERIVED: chain(
            join_triples(concepts, twins),
            (name(code, "mdx:alternativeSynonym", text) for code, text in names),
            description_triples(descriptions),
            concept_triples(minted),
        ),
    }


def build(directory: Path) -> None:
    contents = graph_files()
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
