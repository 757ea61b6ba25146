import random
from itertools import product

import numpy as np

from cdx_sem.base.method import Method
from cdx_sem.linking.linking import link_cases
from cdx_sem.linking.summary import links_of

TEXTS = [
    *("PE", "AD", "TOC", "Pulmonary embolism", "Pleural effusion", "Atopic dermatitis"),
    *("Alzheimer disease", "Thoracic outlet compression", "pneumonia / tuberculosis"),
    *("Tuberculosis", "Pneumonia", "pancreatitis, maybe acute", "Acute pancreatitis"),
    *("perimenopause", "Perimenopuase", "perimenopausal?", "dusty weather", "weather, dusty"),
]


def test_an_abbreviation_takes_its_usual_sense_unless_others_name_another(graph, labels):
    assert labels(graph, ["PE"]) == ["Pulmonary embolism"]
    assert labels(graph, ["PE"], ["Pleural effusion"])[0] == "Pleural effusion"
    both = ["Pleural effusion", "Pulmonary embolism"]
    assert labels(graph, ["PE"], both)[0] == "Pulmonary embolism"


def test_a_respondents_own_list_is_no_context(graph, labels):
    assert labels(graph, ["PE", "Pleural effusion"])[0] == "Pulmonary embolism"


def test_an_ambiguous_abbreviation_waits_for_the_case(graph, labels, case_of):
    (slate,) = link_cases(graph, case_of(["AD"], ["AD"]), Method())
    assert [(link.method, link.target.iri) for link in links_of(slate)] == [("ambiguous", "")] * 2
    assert labels(graph, ["AD"], ["Atopic dermatitis"])[0] == "Atopic dermatitis"


def test_unlisted_initials_follow_what_someone_wrote_out(graph, labels):
    written = "Thoracic outlet compression"
    assert labels(graph, ["TOC"]) == [None]
    assert labels(graph, ["TOC"], [written]) == [written, written]


def test_an_exact_name_is_never_outvoted(graph, labels):
    assert labels(graph, ["Pancreatitis"], *[["Acute pancreatitis"]] * 9)[0] == "Pancreatitis"


def test_unlinked_texts_pool_only_if_they_say_the_same(graph, case_of):
    same = ["Perimenopause", "likely perimenopuase", "2) perimenopause?"]
    different = ["hypokalemic myopathy", "hyperkalemic myopathy", "stage 3 zork", "stage 4 zork"]
    (slate,) = link_cases(graph, case_of(*[[text] for text in same + different]), Method())
    targets = [link.target for link in links_of(slate)]
    assert len(set(targets[:3])) == 1
    assert len(set(targets)) == 5
    assert not any(target.iri for target in targets)


def test_a_group_chooses_as_if_it_were_alone(graph, case_of):
    draw = random.Random(0)
    moved = set()
    for _ in range(40):
        case = case_of(*[draw.sample(TEXTS, draw.randint(1, 4)) for _ in range(5)])
        (slate,) = link_cases(graph, case, Method())
        groups = np.array(list(product([False, True], repeat=5))[1:])
        chosen = np.broadcast_to(slate.choose(groups), (len(groups), len(slate.entries)))
        for group, options in zip(groups, chosen, strict=True):
            entries = np.flatnonzero(group[slate.members])
            links = [slate.options[entry][options[entry]] for entry in entries]
            (alone,) = link_cases(graph, [case[m] for m in np.flatnonzero(group)], Method())
            assert links == links_of(alone)
            assert [slate.targets[s] for s in slate.slots[entries, options[entries]]] == [
                link.target for link in links
            ]
            moved.update(slate.options[e][options[e]].method for e in entries if options[e])
    assert {"context", "unlinked"} <= moved


def test_the_order_of_respondents_decides_nothing(graph, case_of):
    draw = random.Random(1)
    for _ in range(30):
        lists = [draw.sample(TEXTS, 1) for _ in range(8)]
        (forward,) = link_cases(graph, case_of(*lists), Method())
        (backward,) = link_cases(graph, case_of(*lists[::-1]), Method())
        assert links_of(forward) == links_of(backward)[::-1]
        assert forward.targets == backward.targets
