"""The concepts that description nodes point to. Those that no source has are minted here."""

import re
from collections.abc import Mapping

from kg.terms import Term, Terms, ancestors

PARASITIC_DISEASE = "MONDO:0005135"

# The Mondo class whose members all have each morphology or process.
MORPHOLOGIES = {
    "MONDO:0005227": "abscess",
    "MONDO:0004970": "adenocarcinoma",
    "MONDO:0004972": "adenoma",
    "MONDO:0019065": "amyloid deposition",
    "MONDO:0005165": "benign neoplasm",
    "MONDO:0004993": "carcinoma",
    "MONDO:0004647": "carcinoma in situ",
    "MONDO:0005559": "degeneration",
    "MONDO:0005315": "fracture",
    "MONDO:0021042": "glioma",
    "MONDO:0006499": "hamartoma",
    "MONDO:0006500": "hemangioma",
    "MONDO:0005043": "hyperplasia",
    "MONDO:0021166": "inflammation",
    "MONDO:0005059": "leukemia",
    "MONDO:0005106": "lipoma",
    "MONDO:0005062": "lymphoma",
    "MONDO:0004992": "malignant neoplasm",
    "MONDO:0005105": "melanoma",
    "MONDO:0005070": "neoplasm",
    "MONDO:0002363": "papilloma",
    "MONDO:0005079": "polyp",
    "MONDO:0005089": "sarcoma",
    "MONDO:0005096": "squamous cell carcinoma",
    "MONDO:0002601": "teratoma",
    "MONDO:0000831": "thrombus",
    "MONDO:0043839": "ulcer",
}
PROCESSES = {
    "MONDO:0005271": "allergic",
    "MONDO:0007179": "autoimmune",
    "MONDO:0000605": "hypersensitivity",
    "MONDO:0005550": "infectious",
    "MONDO:0005053": "ischemic",
    PARASITIC_DISEASE: "parasitic",
    "MONDO:0019755": "pathological developmental",
}


def _minted(group: str, name: str, label: str, kind: str) -> Term:
    slug = "-".join(re.findall(r"[a-z0-9]+", name.lower()))
    return Term(f"derived:{group}/{slug}", label, kind)


def morphology(name: str) -> Term:
    """The label differs from the disease's, so that "melanoma" still names one concept."""
    return _minted("morphology", name, f"{name} morphology", "MorphologicallyAbnormalStructure")


def process(name: str) -> Term:
    return _minted("process", name, f"{name} process", "Process")


def organisms(agents: Mapping[str, str], mondo: Terms, animals: Terms) -> dict[str, Term]:
    """Each disease's agent as a concept.

    The NCBITaxon at hand holds animals only, and some share a name with a microbe. So its terms
    are used for the agents of parasitic diseases alone, and any other agent is minted.
    """
    parasites = {
        name for disease, name in agents.items() if PARASITIC_DISEASE in ancestors(mondo, disease)
    }
    taxa = {term.label: term for term in animals.values() if term.label in parasites}
    return {
        disease: taxa.get(name) or _minted("organism", name, name, "Organism")
        for disease, name in agents.items()
    }
