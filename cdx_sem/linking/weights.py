"""How much terms weigh beyond their rarity, and the scores that decide a link."""

from cdx_sem.linking.contrasts import is_mark
from cdx_sem.linking.terms import terms_of

LINK_SCORE = 0.55
"""Below this, an entry stays unlinked unless its case speaks for the concept."""
LEAST_SCORE = 0.42
"""Below this, a concept is no candidate at all."""
REACH = 0.2
"""How far behind the best candidate another may be, and still be chosen by the case."""

UNKNOWN = 8.0
"""The weight of a term that no name has; the rarest that one has weighs about 9."""
LIGHT = terms_of("disease syndrome")
"""Either side may leave these out."""
LIGHT_WEIGHT = 0.5

_IMPLIED = terms_of(
    "infection virus chromosome isolated congenital idiopathic primary classic autosomal partial"
)
QUALIFIERS = _IMPLIED | terms_of(
    "left right bilateral unilateral side sided acute subacute chronic mild moderate severe early "
    "late advanced recurrent persistent intermittent new onset simple uncomplicated complicated "
    "uncontrolled controlled poorly untreated undiagnosed active exacerbation attack episode "
    "crisis worsening progressive stage grade typical atypical common rare underlying known "
    "secondary variant spectrum complex state symptomatic symptom patient case picture hereditary "
    "presentation cause etiology various other adult childhood juvenile infant newborn "
    "localized generalized diffuse focal nonsyndromic sporadic process reaction lesion"
)
"""A text that adds one of these to a name still means that concept, or a kind of it."""
_QUALIFIER_SHARE = 0.5
_IMPLIED_SHARE = 0.5
_MARK_WEIGHT = 6.0


def share_said(term: str) -> float:
    """The part of a term's weight that it costs to have it in the text only."""
    return _QUALIFIER_SHARE if term in QUALIFIERS else 1.0


def cost_named(term: str, weight: float) -> float:
    """What it costs to have a term in the name only. Numbers are common, and yet tell much."""
    if term in _IMPLIED:
        return weight * _IMPLIED_SHARE
    return max(weight, _MARK_WEIGHT) if is_mark(term) else weight
