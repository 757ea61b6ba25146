"""The rules that derive description nodes, on tiny model-written terminologies."""

from kg.descriptions import describe
from kg.patterns import direct_agents, direct_sites
from kg.terms import Term, by_id
from kg.values import PARASITIC_DISEASE, organisms

UBERON = by_id(
    [
        Term("chest", "chest"),
        Term("lung", "lung", parents=("chest",)),
        Term("skin", "skin"),
    ]
)


def disease(id_, *synonyms, under=()):
    return Term(id_, id_, synonyms=synonyms, parents=under)


def test_a_site_needs_a_genus_that_the_disease_is_under():
    mondo = by_id(
        [
            disease("carcinoma"),
            disease("a", "lung carcinoma (disease)", under=("carcinoma",)),
            disease("b", "carcinoma of the skin", under=("carcinoma",)),
            disease("c", "inflammation of lung"),
            disease("not under the genus", "lung carcinoma"),
            disease("no genus", "chest cold"),
            disease("a tie", "lung disease", "skin disease"),
        ]
    )
    assert direct_sites(mondo, UBERON) == {"a": "lung", "b": "skin", "c": "lung"}


def test_agents_are_read_from_generated_names_only():
    mondo = by_id(
        [
            disease("pneumonia"),
            disease("a", "Histoplasma caused disease or disorder"),
            disease("b", "viruses caused pneumonia", under=("pneumonia",)),
            disease("c", "cough caused by pneumonia", under=("pneumonia",)),
        ]
    )
    assert direct_agents(mondo) == {"a": "Histoplasma", "b": "Viruses"}


def test_an_animal_is_never_taken_for_the_microbe_of_the_same_name():
    mondo = by_id(
        [disease(PARASITIC_DISEASE), disease("a", under=(PARASITIC_DISEASE,)), disease("b")]
    )
    animals = by_id([Term("NCBITaxon:1", "Toxocara"), Term("NCBITaxon:2", "Bacillus")])
    found = organisms({"a": "Toxocara", "b": "Bacillus"}, mondo, animals)
    assert (found["a"].id, found["b"].id) == ("NCBITaxon:1", "derived:organism/bacillus")


def test_the_most_specific_values_are_inherited():
    diseases = by_id(
        [
            disease("of chest"),
            disease("of lung"),
            disease("of skin"),
            disease("part and whole", under=("of chest", "of lung")),
            disease("two organs", under=("of skin", "of lung")),
            disease("own site", under=("of chest",)),
            disease("unplaced"),
        ]
    )
    sites = {"of chest": "chest", "of lung": "lung", "of skin": "skin", "own site": "skin"}
    found = describe(diseases, {"site": {id_: UBERON[site] for id_, site in sites.items()}}, UBERON)
    assert found["part and whole"].content == (("site", "lung"),)
    assert found["two organs"].content == (("site", "lung"), ("site", "skin"))
    assert found["own site"].content == (("site", "skin"),)
    assert "unplaced" not in found
    assert found["part and whole"].id == found["of lung"].id != found["two organs"].id
