"""The figures that judge a classifier, and the threshold that follows from costs."""

from ..stage.derivation import Derivation, Line

ACCURACY = Derivation(
    "Accuracy is a weighted mean",
    r"\pi \cdot \text{recall} + (1 - \pi) \cdot \text{specificity}",
    [
        Line(
            "It is the share of all n cases that are right.",
            r"\text{accuracy} = \frac{\text{TP} + \text{TN}}{n}",
            r"\frac{0 + $negatives}{200} = $accuracy",
        ),
        Line(
            "Part it by class: P positives, and N negatives.",
            r"\frac{P}{n} \cdot \frac{\text{TP}}{P} + \frac{N}{n} \cdot \frac{\text{TN}}{N}",
        ),
        Line(
            "P / n is the prevalence π. A rare class has almost no say.",
            r"\pi \cdot \text{recall} + (1 - \pi) \cdot \text{specificity}",
            r"$share \times 0 + $accuracy \times 1",
        ),
    ],
)

F1 = Derivation(
    "F1 is a harmonic mean",
    r"F_1 = \frac{2 P R}{P + R}",
    [
        Line(
            "Precision P and recall R have the same top.",
            r"P = \frac{\text{TP}}{\text{TP} + \text{FP}}, \quad R = \frac{\text{TP}}{\text{TP} + \text{FN}}",
            r"$precision, \quad $recall",
        ),
        Line(
            "So turn them over, and take the mean of that.",
            r"\frac{1}{F_1} = \frac{1}{2} \left( \frac{1}{P} + \frac{1}{R} \right) = \frac{2"
            r" \text{TP} + \text{FP} + \text{FN}}{2 \text{TP}}",
        ),
        Line(
            "Turn it back. TN is nowhere in it.",
            r"F_1 = \frac{2 \text{TP}}{2 \text{TP} + \text{FP} + \text{FN}}",
            r"\frac{2 \times $tp}{2 \times $tp + $fp + $fn} = $f1",
        ),
        Line("A plain mean lets one good figure hide a bad one.", r"(P + R) / 2 \ge F_1", "$mean"),
    ],
)

PREVALENCE = Derivation(
    "Precision, by Bayes' rule",
    r"\frac{\pi \cdot \text{recall}}{\pi \cdot \text{recall} + (1 - \pi) \cdot \text{FPR}}",
    [
        Line(
            "A share π of the cases is positive, and some of them are caught.",
            r"\text{TP} / n = \pi \cdot \text{recall}",
            r"$share \times $recall = $caught",
        ),
        Line(
            "Of the others, the false positive rate are flagged.",
            r"\text{FP} / n = (1 - \pi) \cdot \text{FPR}",
            r"$rest \times $fpr = $alarms",
        ),
        Line(
            "Precision compares the two, so π does not cancel.",
            r"\text{precision} = \frac{\text{TP}}{\text{TP} + \text{FP}}",
            r"\frac{$caught}{$caught + $alarms} = $precision",
        ),
    ],
)

THRESHOLD = Derivation(
    "The threshold from costs",
    r"t = \frac{c_{\text{FP}}}{c_{\text{FP}} + c_{\text{FN}}}",
    [
        Line(
            "A case is positive with chance p. Flag it, and you risk a false alarm.",
            r"(1 - p) \, c_{\text{FP}}",
            r"(1 - p) \times 1",
        ),
        Line("Leave it, and you risk a miss.", r"p \, c_{\text{FN}}", r"p \times $miss"),
        Line(
            "Flag it when that is no dearer.",
            r"p \, c_{\text{FN}} \ge (1 - p) \, c_{\text{FP}}",
            r"$miss \, p \ge 1 - p",
        ),
        Line(
            "Gather the terms in p. Only the ratio of the costs matters.",
            r"p \ge \frac{c_{\text{FP}}}{c_{\text{FP}} + c_{\text{FN}}}",
            r"p \ge \frac{1}{1 + $miss} = $rule",
        ),
    ],
)

WEIGHTS = Derivation(
    "A weight is a threshold",
    r"t = \frac{1}{1 + w}",
    [
        Line(
            "Counting each positive w times multiplies the odds by w.",
            r"\frac{p_w}{1 - p_w} = w \, \frac{p}{1 - p}",
            r"w = $w",
        ),
        Line("In log-odds that only adds to the intercept.", r"z_w = z + \log w", r"\log $w = $shift"),
        Line("The weighted model flags where its own odds reach 1.", r"w \, p \ge 1 - p"),
        Line(
            "That is the plain model, at a lower threshold.",
            r"p \ge \frac{1}{1 + w}",
            r"\frac{1}{1 + $w} = $cut",
        ),
    ],
)
