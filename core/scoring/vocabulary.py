"""Each field's words for the same figures. JSON keys never change with them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..wording import capitalised
from .metrics import METRICS

STANDARD_CELLS = {
    "tp": "true positive",
    "fn": "false negative",
    "fp": "false positive",
    "tn": "true negative",
}


@dataclass(frozen=True)
class Zone:
    """The words for a rule with two thresholds."""

    flagged: str = ""  # where not the vocabulary's own
    cleared: str = ""
    reviewed: str = "reviewed"
    review: str = "review"  # beside the lower threshold
    passing: str = "pass {} to a person"
    upper: str = "Threshold"
    lower: str = "Review threshold"
    left: str = "to a person"  # completes "It leaves 40 rows"


@dataclass(frozen=True, eq=False)
class Vocabulary:
    title: str
    figures: tuple[str, ...]  # those shown until others are picked
    cells: Mapping[str, str]  # what one row in each cell is called
    flagged: str
    not_flagged: str
    sentence: str  # the explorer's, after its threshold
    nouns: Mapping[str, str] = field(default_factory=dict)  # for the metrics that it calls otherwise
    captions: Mapping[str, str] = field(default_factory=dict)  # for the cells, where not their names
    curves: tuple[str, ...] = ("pr", "roc", "cost")
    plurals: Mapping[str, str] = field(default_factory=dict)
    positive: str = "positive"
    negative: str = "negative"
    flag: str = "flag"
    clear: str = "clear"
    command: str = "Flag a row as {label}"  # how a rule begins
    everyone: str = "flagging everyone"
    nobody: str = "flagging nobody"
    zone: Zone = Zone()
    headline: str = ""  # the report's, before the rule itself
    leading: tuple[str, ...] = ()  # the findings and sections that its readers look for, by their keys
    omitted: tuple[str, ...] = ()  # the findings and curves that belong to another field

    @property
    def main_rates(self) -> tuple[str, ...]:
        """The two figures that this field judges a rule by."""
        return ("recall", "precision") if "f1" in self.figures else self.figures[:2]

    @property
    def approves(self) -> bool:
        """Whether this field reports on the rows that are not flagged, as lenders do."""
        return "cleared_share" in self.figures

    def noun(self, metric: str, has_zone: bool = False) -> str:
        """A metric's name. With a review zone, it also says whether the reviewed rows are counted."""
        noun, view = self.nouns.get(metric, METRICS[metric].noun), METRICS[metric].view
        if not (has_zone and view):
            return noun
        return f"{noun} after review" if view == "after_review" else f"{noun} without review"

    def label(self, metric: str, has_zone: bool = False) -> str:
        return capitalised(self.noun(metric, has_zone))

    def same_for_all(self, is_flagged: bool) -> str:
        """In a table or on a button, the name of the rule that flags every row, or none."""
        return f"All {self.flagged if is_flagged else self.not_flagged}"

    def caption(self, cell: str) -> str:
        return self.captions.get(cell, self.cells[cell])

    def plural(self, cell: str) -> str:
        return self.plurals.get(cell, f"{self.cells[cell]}s")

    def cost_label(self, cell: str) -> str:
        return f"{'An' if self.cells[cell].startswith('a') else 'A'} {self.cells[cell]} costs"

    def heading(self, cell: str) -> str:
        """The heading of a column of such counts."""
        return capitalised(self.captions.get(cell, self.plural(cell)))


VOCABULARIES = {
    "plain": Vocabulary(
        "Plain",
        ("precision", "recall", "f1", "specificity", "accuracy"),
        {"tp": "catch", "fn": "miss", "fp": "false alarm", "tn": "cleared row"},
        "flagged",
        "not flagged",
        "you catch {tp} of {positives} {cases}, with {fp:false alarm}.",
        captions={"tp": "caught", "fn": "missed", "tn": "cleared"},
        plurals={"tp": "catches", "fn": "misses"},
    ),
    "ml": Vocabulary(
        "Machine learning",
        ("precision", "recall", "f1", "mcc", "flagged_share"),
        STANDARD_CELLS,
        "predicted positive",
        "predicted negative",
        "recall is {recall} and precision {precision}: you find {tp} of {positives} {cases}.",
        {"flagged_share": "predicted positive rate", "cleared_share": "predicted negative rate"},
        command="Classify a row as {label}",
        everyone="always predicting positive",
        nobody="always predicting negative",
    ),
    "clinical": Vocabulary(
        "Clinical",
        ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative"),
        STANDARD_CELLS,
        "test positive",
        "test negative",
        "sensitivity is {recall} and specificity {specificity}: the test finds {tp} of {positives} {cases}.",
        {
            "recall": "sensitivity",
            "precision": "PPV",
            "fpr": "1 − specificity",
            "flagged_share": "share testing positive",
            "cleared_share": "share testing negative",
        },
        flag="rule in",
        clear="rule out",
        command="Call a case positive for {label}",
        everyone="calling everyone positive",
        nobody="calling everyone negative",
        headline="The test has a sensitivity of {recall} and a specificity of {specificity}",
        leading=("calibration", "benefit", "flow", "baseline", "coefficients", "equation"),
        omitted=("gain", "bands"),
        zone=Zone(
            "rule-in",
            "rule-out",
            "indeterminate",
            "indeterminate",
            "call {} indeterminate",
            "Rule-in cut-off",
            "Rule-out cut-off",
            "indeterminate",
        ),
    ),
    "credit": Vocabulary(
        "Credit",
        ("cleared_share", "false_omission_rate", "recall", "ks", "gini"),
        {"tp": "declined bad", "fn": "approved bad", "fp": "declined good", "tn": "approved good"},
        "declined",
        "approved",
        # Declining comes first, or "at points ≤ 600 you approve" would read the wrong way round.
        "you decline {tp} of {positives} {cases}, and approve {cleared_share} of all at a bad rate of"
        " {false_omission_rate}.",
        {
            "cleared_share": "approval rate",
            "flagged_share": "decline rate",
            "false_omission_rate": "bad rate",
            "recall": "bad capture rate",
            "precision": "bad rate of declines",
            "specificity": "good approval rate",
            "fpr": "good decline rate",
            "npv": "good rate",
        },
        curves=("gain", "ks", "cost"),
        positive="bad",
        negative="good",
        flag="decline",
        clear="approve",
        command="Decline a case as {label}",
        everyone="declining everyone",
        nobody="approving everyone",
        headline="Approve {cleared_share} of applications, at a bad rate of {false_omission_rate}",
        leading=("bands",),
        omitted=("net_benefit", "pr", "prevalence"),
    ),
}
PLAIN = VOCABULARIES["plain"]
