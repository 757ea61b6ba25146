"""How much terms weigh beyond their rarity, and the scores that decide a link."""

from functools import lru_cache

from cdx_sem.linking.contrasts import is_mark
from cdx_sem.linking.terms import terms_of

LINK_SCORE = 0.55
"""Below this, an entry stays unlinked unless its case speaks for the concept."""
RIVAL_SCORE = 0.5
"""Below this, not even the case can speak for it."""
LEAST_SCORE = 0.42
"""Below this, a concept is no candidate at all."""
NAMESAKE = 0.75
"""A disorder that scores this casts doubt on a link to a finding of the very name."""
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
ASIDES = terms_of("left right side sided mild moderate severe known new underlying patient case")
_COURSES = terms_of(
    "bilateral unilateral acute subacute chronic early late advanced recurrent persistent "
    "intermittent onset simple uncomplicated complicated uncontrolled controlled poorly untreated "
    "undiagnosed active exacerbation attack episode crisis worsening progressive stage grade "
    "typical atypical common rare secondary variant spectrum complex state symptomatic symptom "
    "picture hereditary presentation cause etiology various other adult childhood juvenile infant "
    "newborn localized generalized diffuse focal nonsyndromic nonspecific sporadic process "
    "reaction lesion compensated decompensated"
)
QUALIFIERS = _IMPLIED | ASIDES | _COURSES
"""A text that adds one of these to a name still means that concept, or a kind of it."""
RESTRICTIONS = terms_of(
    "situ adult childhood juvenile infant newborn fetus recurrent left right unilateral bilateral "
    "metastasis asymptomatic preterm"
)
"""A label with one of these is for some cases only, whatever its synonyms leave out."""
PREDISPOSITIONS = terms_of("susceptibility predisposition")
"""A label with one of these names a risk of a disease, and not the disease."""
_ASIDE_SHARE = 0.15
_QUALIFIER_SHARE = 0.5
_HEADS = terms_of(
    "neoplasm fracture abscess cyst polyp ulcer hernia calculus bleeding obstruction stenosis "
    "rupture sprain strain dislocation thrombosis embolism failure aneurysm injury pain"
)
_GENERAL = terms_of("benign malignant carcinoma deficiency abnormality inflammation bacterium")
_HEAD_ENDINGS = ("om", "itis")
_HEAD_SHARE = 1.5
_IMPLIED_SHARE = 0.5
_MARK_WEIGHT = 6.0


@lru_cache(maxsize=1 << 16)
def share_said(term: str) -> float:
    """The part of a term's weight that it costs to have it in the text only."""
    if term in ASIDES:
        return _ASIDE_SHARE
    if term in QUALIFIERS or term in LIGHT:
        return _QUALIFIER_SHARE
    return _HEAD_SHARE if is_head(term) else 1.0


@lru_cache(maxsize=1 << 16)
def is_head(term: str) -> bool:
    """Whether a term says what kind of trouble it is, which a link can least do without."""
    return term in _HEADS or term.endswith(_HEAD_ENDINGS)


@lru_cache(maxsize=1 << 16)
def is_general(term: str) -> bool:
    """Whether so many diagnoses have a term that sharing it makes no two of them alike."""
    return term in QUALIFIERS or term in LIGHT or term in _HEADS or term in _GENERAL


def cost_named(term: str, weight: float) -> float:
    """What it costs to have a term in the name only. Numbers are common, and yet tell much."""
    if term in _IMPLIED:
        return weight * _IMPLIED_SHARE
    return max(weight, _MARK_WEIGHT) if is_mark(term) else weight
