"""Penalties, many classes and trees."""

from ..stage.derivation import Derivation, Line

RIDGE = Derivation(
    "The L2 penalty",
    r"\text{minimise } C \sum l + \frac{1}{2} \sum w^2",
    [
        Line("The fit: the log loss of every row, added up.", r"l_1 + \cdots + l_n", "$summed"),
        Line(
            "The price of the weights. The intercept is free.", r"(w_1^2 + \cdots + w_{35}^2) / 2", "$price"
        ),
        Line(
            "Divide the whole by C: a small C is a strong penalty λ.",
            r"\text{fit} + \lambda \cdot \text{price}, \quad \lambda = 1 / C",
            r"\lambda = $strength",
        ),
        Line(
            "At the best, a weight's pull back to 0 equals the data's pull on it.",
            r"w = C \sum \, (y - p) \, x",
            r"\text{largest } |w| = $largest",
        ),
    ],
)

LASSO = Derivation(
    "Elastic net",
    r"r \sum |w| + \frac{1 - r}{2} \sum w^2",
    [
        Line(
            "r is 0 for L2 and 1 for L1. Against it, the data pulls on each weight.",
            r"g = C \sum \, (y - p) \, x",
            r"r = $r",
        ),
        Line(
            "L2 pulls back by w, which fades near 0. Any g at all wins a little.",
            r"\frac{d}{dw} \frac{w^2}{2} = w",
        ),
        Line("L1 pulls back as hard on a tiny weight as on a large one.", r"\frac{d}{dw} |w| = \pm 1"),
        Line(
            "So a weight is exactly 0 while the data's pull is less than r.",
            r"|g| < r \Rightarrow w = 0",
            r"$zeros \text{ of } 11",
        ),
    ],
)

SOFTMAX = Derivation(
    "Softmax",
    r"p_k = \frac{e^{z_k}}{e^{z_A} + e^{z_B} + e^{z_C}}",
    [
        Line(
            "As with two classes, let a gap between scores be a log-odds.",
            r"\log (p_C / p_B) = z_C - z_B",
            r"$z - 2 = $gap",
        ),
        Line(
            "Then each probability is one constant times the exp of its score.",
            r"p_k = a \, e^{z_k}",
            r"e^{$z} = $grown",
        ),
        Line(
            "They add up to 1, which fixes the constant.",
            r"1 / a = e^{z_A} + e^{z_B} + e^{z_C}",
            r"2.7 + 7.4 + $grown = $total",
        ),
        Line("Put it back in.", r"p_C = e^{z_C} / (e^{z_A} + e^{z_B} + e^{z_C})", r"$grown / $total = $p"),
        Line(
            "With two classes whose scores are z and 0, it is the sigmoid.",
            r"e^{z} / (e^{z} + 1) = 1 / (1 + e^{-z})",
        ),
    ],
)

CROSS_ENTROPY = Derivation(
    "Cross-entropy",
    r"l = -\sum y_k \log p_k",
    [
        Line(
            "Write the truth as 1 for its class and 0 for the others.", r"y = (0, 1, 0)", r"p = ($a, $b, $c)"
        ),
        Line(
            "The likelihood is the chance given to the truth.",
            r"p_A^{y_A} \, p_B^{y_B} \, p_C^{y_C} = p_B",
            "$b",
        ),
        Line("Take minus its log, as for log loss.", r"l = -\log p_B", r"-\log $b = $cost"),
        Line(
            "With softmax inside, it is a gap between scores.",
            r"l = \log (e^{z_A} + e^{z_B} + e^{z_C}) - z_B",
        ),
        Line(
            "So its slope along each score is again the error.",
            r"\partial l / \partial z_k = p_k - y_k",
            r"($a, $error, $c)",
        ),
    ],
)

GINI = Derivation(
    "Gini impurity",
    r"G = 2 \, p \, (1 - p)",
    [
        Line(
            "Draw two points from a box. G is the chance that they differ.",
            r"G = 1 - p^2 - (1 - p)^2 = 2 \, p \, (1 - p)",
        ),
        Line(
            "In the box that was cut last, a share p is orange.",
            r"p = \text{orange} / n",
            r"p = $orange / $rows, \quad G = $before",
        ),
        Line(
            "After the cut, weigh each half by its points.",
            r"\frac{n_L G_L + n_R G_R}{n}",
            r"\frac{$left \times $left_gini + $right \times $right_gini}{$rows} = $after",
        ),
        Line(
            "The tree tries every cut, and takes the one that gains most.",
            r"\text{gain} = n \, (G - G_{\text{after}})",
            "$gain",
        ),
    ],
)
