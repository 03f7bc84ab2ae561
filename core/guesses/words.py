"""The one table of words. A word in a column's name only proposes a guess."""

from collections.abc import Iterable

from ..dataset.columns import name_words
from ..dataset.split_marks import SIDES, mark_word


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The label
LABEL = _words("target label labels class y outcome truth actual response")
TRUTH = _words("true truth actual gt observed")
TRUTH_QUALIFIER = _words("ground gold obs reference")
OUTCOME = _words(
    "churn churned exited attrition fraud fraudulent default defaulted survived diagnosis disease converted"
    " subscribed clicked purchased approved spam species result status quality event"
)
OUTCOME_ONLY_ALONE = _words("y class status quality default")  # not in "marital status" or "position y"

# The classes. Each pair is (positive, negative).
NEGATION = _words("not non no without didnot")
ALL_CLEAR = _words(
    "normal benign healthy control controls ok okay good ham legit legitimate genuine clean safe nominal"
    " negative none uninfected unaffected alive"
)
TROUBLE = _words("finding findings disease tumor tumour cancer defect fault failure error anomaly attack")
OPPOSITES = frozenset(
    tuple(pair.split("/"))
    for pair in _words(
        "positive/negative pos/neg pos/negative positive/neg p/n +/- plus/minus yes/no 1/0 present/absent"
        " presence/absence detected/undetected seropositive/seronegative has/no is/not with/without"
        " abnormal/normal malignant/benign case/control cases/controls ja/nein oui/non sí/no si/no"
    )
)

# Text that is not prose
NAME_OR_ADDRESS = _words("name names fullname surname address street")

# Scores and predictions
PROBABILITY = _words("p pr prob probs proba probability probabilities confidence")
SCORE = PROBABILITY | _words(
    "score scores scored conf logit logits odds margin propensity likelihood oof pred predict predicted"
    " prediction yhat hat"
)
RISK = _words("risk pd")  # a score, or else a label
SCORE_STEMS = ("pred", "proba", "score", "decision_function")
SCORE_FILLER = _words("of for is class label y")
PREDICTION = _words("label labels class output guess yhat hat argmax")
VERDICT = _words("correct error match")
FOLD = _words("fold folds kfold cv resample repeat rep iteration seed")
FOLD_FILLER = _words("id no number index k outer inner test assignment assignments")

# Identifiers
ID = _words("id uid uuid guid identifier")
SERIAL = _words("no nr nbr num number nummer key code ref reference serial index idx row sk")
NAMELESS = _words("unnamed column x 1")  # what pandas, R and this reader call a column with no header
PSEUDONYM = _words("name hash token email anon hashed unique")
PERSON = _words(
    "customer cust client patient subject subj user member person individual participant respondent borrower"
    " obligor applicant subscriber policyholder donor cardholder student visitor buyer mrn ssn username email"
    " kunde kunden cliente paciente pid"
)
ENTITY = _words("account acct household employee player speaker driver company firm")
NUMBERED_ENTITY = _words("loan card policy contract device family machine phone cc pat")  # "loan" is a size
# A model meets the same ones again when it is in use, so they need not be held out.
RECURRING = _words(
    "store shop branch product item sku category type class brand channel region country state city district"
    " area zone zip location department campaign plan segment status source merchant day week month date time"
    " model run fold batch"
)

# The split
SPLIT = _words("split partition")
SPLIT_HEADING = SPLIT | _words("subset set dataset sample role fold usage cohort")
PLAIN_MARK = _words("train trn oot holdout derivation outofsample outoftime")  # no department is called so
HELD_OUT = _words("holdout heldout oot")
BARE_MARK = _words("train test validation")  # also a way to travel, or a blood test
TIME = _words("time timestamp day week month year period step hour t ts seconds epoch created")

# Weights and counts
COUNT = _words("count counts cnt n freq frequency cases rows")
COUNT_FILLER = _words("num number of row star")
WEIGHT = _words(
    "weight weights wt wts wgt wght pw ipw pweight sampleweight finalwt finalwgt perwt perwgt hhwt hhwgt"
    " sampwt sampwgt svywt svywgt fnlwt fnlwgt"
)
PHYSICAL = _words("body birth patient net gross item product molecular kg lb lbs g")


def has_any(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(name_words(name))


def has_only(name: str, words: frozenset[str], fillers: frozenset[str] = frozenset()) -> bool:
    """Whether the name has some of these words, and nothing else but fillers."""
    own = set(name_words(name)) - fillers
    return bool(own) and own <= words


def is_score_name(name: str) -> bool:
    return has_any(name, SCORE | RISK) or any(stem in name.casefold() for stem in SCORE_STEMS)


def is_prediction_name(name: str) -> bool:
    return "pred" in name.casefold() or has_any(name, PREDICTION)


def is_weight_name(name: str) -> bool:
    return name_words(name) == ["w"] or (has_any(name, WEIGHT) and not has_any(name, PHYSICAL))


def is_count_name(name: str) -> bool:
    """Such as n, n_rows and COUNT(*), but not visit_count."""
    return has_only(name, COUNT, COUNT_FILLER)


def is_split_name(name: str) -> bool:
    return has_any(name, SPLIT) or {"train", "test"} <= set(name_words(name))


def is_all_clear(label: str) -> bool:
    """Such as "Tomato healthy" and "No finding", but not "not safe"."""
    return has_any(label, TROUBLE if has_any(label, NEGATION) else ALL_CLEAR)


def are_plain_marks(name: str, marks: Iterable[object]) -> bool:
    """Whether they can only be train and test marks. "Training" and "Development" may be departments."""
    found = set(map(mark_word, marks))
    has_training = "training" in found and "development" not in found
    has_all_sides = "test" in found and bool(found & {"val", "valid", "validation"})
    is_plain = has_training or has_all_sides or bool(found & PLAIN_MARK) or is_split_name(name)
    return is_plain and found <= SIDES.keys()
