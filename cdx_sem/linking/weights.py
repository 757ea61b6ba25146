"""Terms that weigh less than their rarity suggests."""

from cdx_sem.linking.terms import terms_of

LIGHT = terms_of("disease syndrome")
"""Either side may leave these out."""
LIGHT_WEIGHT = 0.5

IMPLIED = terms_of(
    "infection virus chromosome isolated congenital hereditary idiopathic primary classic "
    "autosomal partial"
)
"""People often leave these out of a name."""
IMPLIED_SHARE = 0.5

QUALIFIERS = IMPLIED | terms_of(
    "left right bilateral unilateral side sided acute subacute chronic mild moderate severe early "
    "late advanced recurrent persistent intermittent new onset simple uncomplicated complicated "
    "uncontrolled controlled poorly untreated undiagnosed active exacerbation attack episode "
    "crisis worsening progressive stage grade typical atypical common rare underlying known "
    "secondary variant spectrum complex state symptomatic symptom patient case picture "
    "presentation cause etiology various other adult childhood juvenile infant newborn "
    "localized generalized diffuse focal nonsyndromic sporadic benign process reaction lesion"
)
"""A text that adds one of these to a name still means that concept, or a kind of it."""
QUALIFIER_SHARE = 0.3
