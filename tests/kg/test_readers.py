"""Each source's reader, on a tiny model-written release."""

import lzma

import pyoxigraph

from kg.cellxgene import DISEASE, HUMAN_DISEASE, INJURY, NON_HUMAN_DISEASE, human_mondo
from kg.hpo import parse_hpo
from kg.icd import parse_icd, variants
from kg.terms import Term, by_id, final_replacements
from kg.triples import concept_triples, write_triples

OBO = r"""format-version: 1.2

[Term]
id: HP:0000001
name: All

[Term]
id: HP:0000118
name: Phenotypic abnormality
is_a: HP:0000001 ! All

[Term]
id: HP:1
name: Swoon
alt_id: HP:7
synonym: "A \"turn\"" EXACT layperson []
synonym: "Swoon" EXACT []
synonym: "Dizziness" BROAD []
synonym: "Vapours" EXACT obsolete_synonym []
is_a: HP:0000118 ! Phenotypic abnormality
is_a: HP:2 ! Onset

[Term]
id: HP:2
name: Onset
is_a: HP:0000001 ! All

[Term]
id: HP:8
name: obsolete Faint
is_obsolete: true
replaced_by: HP:1

[Term]
id: HP:9
name: obsolete Early faint
is_obsolete: true
replaced_by: HP:1
replaced_by: HP:2
"""


def code(name, label, *children, notes=()):
    terms = "".join(f"<note>{note}</note>" for note in notes)
    inner = f"<inclusionTerm>{terms}</inclusionTerm>{''.join(children)}"
    return f"<diag><name>{name}</name><desc>{label}</desc>{inner}</diag>"


def chapter(title, block, *codes):
    section = f'<section id="{block}"><desc>Block ({block})</desc>{"".join(codes)}</section>'
    return f"<chapter><desc>{title}</desc>{section}</chapter>"


def test_hpo_keeps_abnormalities_with_exact_synonyms():
    hpo = parse_hpo(OBO)
    assert hpo.terms.keys() == {"HP:0000118", "HP:1"}
    swoon = Term("HP:1", "Swoon", "ClinicalFinding", ('A "turn"',), ("HP:0000118",))
    assert hpo.terms["HP:1"] == swoon
    assert hpo.replacements == {"HP:7": "HP:1", "HP:8": "HP:1"}


def test_mondo_keeps_human_diseases_and_injuries():
    def entry(above, **more):
        return {"label": "x", "ancestors": above, "deprecated": False, **more}

    mondo = human_mondo(
        {
            DISEASE: entry({}),
            HUMAN_DISEASE: entry({DISEASE: 1}),
            INJURY: entry({}),
            NON_HUMAN_DISEASE: entry({DISEASE: 1}),
            "MONDO:1": entry({HUMAN_DISEASE: 1, DISEASE: 2}),
            "MONDO:2": entry({INJURY: 1, NON_HUMAN_DISEASE: 1}),
            "MONDO:3": entry({}, deprecated=True, replaced_by="MONDO:1"),
        }
    )
    assert mondo.terms.keys() == {DISEASE, HUMAN_DISEASE, INJURY, "MONDO:1"}
    assert mondo.terms["MONDO:1"].parents == (HUMAN_DISEASE,)
    assert mondo.replacements == {"MONDO:3": "MONDO:1"}


def test_replacements_are_followed_to_a_live_term():
    live = by_id([Term("c", "c")])
    chains = {"a": "b", "b": "c", "lost": "gone", "p": "q", "q": "p"}
    assert final_replacements(chains, live) == {"a": "c", "b": "c"}


def test_icd_drops_sides_and_keeps_their_inclusion_terms():
    sprain = code(
        "S01",
        "Sprain of fin",
        code("S01.1", "Sprain of right fin", notes=["Twisted right fin"]),
        code("S01.2", "Sprain of left fin"),
        code("S01.9", "Sprain of unspecified fin", notes=["Twisted fin NOS"]),
        notes=["Wrenched fin", "Any condition in S02.- with a sprain"],
    )
    icd = parse_icd(
        "<list>"
        + chapter("Injuries (S00-T88)", "S00-S09", sprain)
        + chapter("Symptoms (R00-R99)", "R55", code("R55", "Swoon"))
        + chapter("Contacts (Z00-Z99)", "Z00-Z13", code("Z00", "Check-up"))
        + "</list>"
    )
    codes = [id_.removeprefix("ICD10CM:") for id_ in icd.terms]
    assert codes == ["S00-T88", "S00-S09", "S01", "R00-R99", "R55"]
    assert icd.terms["ICD10CM:S01"].synonyms == ("Wrenched fin",)
    assert icd.terms["ICD10CM:R55"].kind == "ClinicalFinding"
    assert icd.variant_names == {"ICD10CM:S01": {"Twisted fin NOS"}}


def test_a_side_that_is_part_of_the_diagnosis_stays():
    assert not variants("Heart failure", ["Left ventricular failure", "Right heart failure"])


def test_the_unspecified_side_stays_where_the_parent_is_wider():
    sided = {f"Pain in {side} {part}" for side in ("left", "right") for part in ("foot", "toe")}
    labels = [*sided, "Pain in unspecified foot", "Pain in unspecified toe"]
    assert variants("Pain in foot and toes", labels) == sided


def test_names_survive_writing_and_order_does_not_matter(tmp_path):
    label = 'Sjögren "dry" \\ eye\n'
    triples = list(concept_triples(by_id([Term("MONDO:1", label)])))
    write_triples(tmp_path / "a", triples)
    write_triples(tmp_path / "b", triples[::-1] * 2)
    written = (tmp_path / "a").read_bytes()
    assert written == (tmp_path / "b").read_bytes()
    quads = pyoxigraph.parse(lzma.decompress(written), pyoxigraph.RdfFormat.N_TRIPLES)
    assert pyoxigraph.Literal(label, language="en") in [quad.object for quad in quads]
