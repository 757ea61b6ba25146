"""Sites and agents, read back from the names that Mondo generates from its logical definitions.

A definition is a genus and a value, and its names put the two together: "lung carcinoma",
"carcinoma of lung", "Histoplasma caused pericarditis". So a name counts only where its genus is
a name of one of the disease's own ancestors, or one of the few that fit any disease.
"""

import re
from collections import Counter
from collections.abc import Iterator

from kg.terms import Term, Terms, ancestors

_ANY_DISEASE = {"disease", "disorder", "disease or disorder", "inflammation"}
_CAUSED = re.compile(r"(.+?) caused (?!by )(.+)")
# Mondo defines ringworm by the taxon Tinea, which is a genus of moths.
_FALSE_AGENTS = {"Tinea"}
# "Blood cancer" and "yolk sac tumor" say what is made or resembled, and not where the disease is.
_FALSE_SITES = {"blood", "meconium", "osteoid", "yolk sac"}


def _plain(name: str) -> str:
    return name.lower().replace(" (disease)", "")


def _genera(mondo: Terms, disease: Term) -> set[str]:
    above = ancestors(mondo, disease.id)
    return _ANY_DISEASE | {_plain(name) for id_ in above for name in mondo[id_].names}


def _site_phrases(name: str, genera: set[str]) -> Iterator[str]:
    words = _plain(name).split()
    for cut in range(1, len(words)):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        if tail in genera:
            yield head
        if head in genera and tail.startswith("of "):
            yield tail.removeprefix("of ").removeprefix("the ")


def direct_sites(mondo: Terms, uberon: Terms) -> dict[str, str]:
    """The Uberon term whose label most of a disease's names use, where one leads."""
    by_label = {
        term.label.lower(): term.id for term in uberon.values() if term.label not in _FALSE_SITES
    }
    sites = {}
    for disease in mondo.values():
        genera = _genera(mondo, disease)
        phrases = (phrase for name in disease.names for phrase in _site_phrases(name, genera))
        votes = Counter(by_label[phrase] for phrase in phrases if phrase in by_label)
        leaders = [site for site, count in votes.items() if count == max(votes.values())]
        if len(leaders) == 1:
            sites[disease.id] = leaders[0]
    return sites


def direct_agents(mondo: Terms) -> dict[str, str]:
    """The name of the organism that a disease's names say it is caused by, where they agree."""
    agents = {}
    for disease in mondo.values():
        matches = [match for name in disease.names if (match := _CAUSED.fullmatch(name))]
        genera = _genera(mondo, disease) if matches else set()
        names = {match[1] for match in matches if _plain(match[2]) in genera}
        names = {name[0].upper() + name[1:] for name in names} - _FALSE_AGENTS
        if len(names) == 1:
            agents[disease.id] = names.pop()
    return agents


def inflammations(mondo: Terms) -> set[str]:
    """The diseases named "inflammation of" something."""
    return {
        disease.id
        for disease in mondo.values()
        if any(name.startswith("inflammation of ") for name in disease.synonyms)
    }
