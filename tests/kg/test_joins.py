"""The rules that join the sources, on tiny model-written terminologies."""

import pytest

from kg.icd import Classification
from kg.joins import find_twins, joining_edges
from kg.names import key
from kg.plain_names import plain_names
from kg.review import Review
from kg.terms import Term, by_id


def term(id_, label, *synonyms, under=None):
    return Term(id_, label, synonyms=synonyms, parents=(under,) if under else ())


def twins(*terms, review=None):
    """Join terms whose ids start with m for Mondo, h for HPO and i for ICD."""
    sources = (by_id(term for term in terms if term.id[0] == letter) for letter in "mhi")
    return find_twins(*sources, review or Review())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Crohn's disease", "crohn disease"),
        ("Oesophageal tumours", "esophageal neoplasm"),
        ("Sprain of the ankle NOS", "ankle sprain"),
        ("Ménière’s disease", "Meniere disease"),
        ("pre-eclampsia", "preeclampsia"),
        ("Haemolytic anaemia, type II", "hemolytic anemia 2"),
    ],
)
def test_spellings_of_one_name(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("hypotension", "hypertension"),
        ("left to right shunt", "right to left shunt"),
        ("hepatitis A", "hepatitis"),
        ("migraine with aura", "migraine without aura"),
        ("non-small cell carcinoma", "small cell carcinoma"),
        ("type 1 with stage 2", "type 2 with stage 1"),
    ],
)
def test_different_names(one, other):
    assert key(one) != key(other)


def test_mondo_is_preferred_and_there_are_no_chains():
    found = twins(term("m", "gout"), term("h", "Podagra", "Gout"), term("i", "Podagra"))
    assert found == {"h": "m", "i": "m"}


@pytest.mark.parametrize(
    "title",
    ["Gout, unspecified", "Unspecified gout", "Gout (primary)", "Gout NOS", "Gout (M10-M14)"],
)
def test_icd_wording_is_seen_through(title):
    assert twins(term("m", "gout"), term("i", title)) == {"i": "m"}


@pytest.mark.parametrize(
    "terms",
    [
        [term("m", "aortic stenosis", "AS"), term("h", "AS")],
        [term("m", "gout"), term("i", "Crystal arthritis", "Gout")],
        [term("m", "other gout"), term("i", "Other gout")],
        [term("m", "familial gout", "gout"), term("h", "Gout")],
        [term("m1", "gout 1", "gout"), term("m2", "gout 2", "gout"), term("h", "Gout")],
    ],
    ids=["abbreviation", "inclusion term", "residual class", "hereditary form", "ambiguous"],
)
def test_doubtful_pairs_stay_apart(terms):
    assert twins(*terms) == {}


def test_a_label_beats_a_rival_s_synonym():
    coma = term("m", "coma", "stupor")
    assert twins(coma, term("i1", "Coma"), term("i2", "Stupor")) == {"i1": "m"}


def test_unspecified_coincides_with_its_parent_or_the_parent_s_target():
    codes = [
        term("i1", "Gout"),
        term("i2", "Gout, unspecified", under="i1"),
        term("i3", "Gout of unspecified joint", "Gout NOS", under="i1"),
        term("i4", "Lead gout", "Gout NOS", under="i1"),
    ]
    assert twins(*codes) == {"i2": "i1", "i3": "i1"}
    assert twins(term("m", "gout"), *codes) == {"i1": "m", "i2": "m", "i3": "m"}


def test_the_review_overrules_the_rules():
    review = Review(same=frozenset({("i", "m")}), distinct=frozenset({("h", "m")}))
    terms = [term("m", "reflux", "heartburn"), term("h", "Heartburn"), term("i", "Backflow")]
    assert twins(*terms) == {"h": "m"}
    assert twins(*terms, review=review) == {"i": "m"}


def test_a_twin_and_its_children_go_under_the_target():
    terms = by_id([term("a", "a"), term("b", "b", under="a"), term("c", "c", under="b")])
    assert set(joining_edges(terms, {"a": "m"})) == {("a", "m"), ("b", "m")}


def test_plain_names_are_added_only_where_they_are_free():
    codes = by_id(
        [
            term("i1", "Non-ST elevation (NSTEMI) myocardial infarction"),
            term("i2", "Anemia due to pyruvate kinase [PKL] deficiency", "Anemia NOS"),
            term("i3", "Sprain of fin"),
        ]
    )
    icd = Classification(codes, {"i3": {"Twisted fin NOS"}})
    assert set(plain_names(icd, {**codes, "m": term("m", "anemia")}, {})) == {
        ("i1", "NSTEMI"),
        ("i1", "Non-ST elevation myocardial infarction"),
        ("i2", "Anemia due to pyruvate kinase deficiency"),
        ("i3", "Twisted fin NOS"),
        ("i3", "Twisted fin"),
    }
