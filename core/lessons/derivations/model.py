"""Logistic regression: its probability, its boundary, its loss, and the ways down that loss."""

from ..stage.derivation import Derivation, Line

SLOPE = Derivation(
    "How steep the sigmoid is",
    r"\frac{dp}{dx} = w \, p \, (1 - p)",
    [
        Line(
            "The sigmoid of z = b + wx. The numbers are at 20 °C.",
            r"p = (1 + e^{-z})^{-1}",
            r"z = $z, \quad p = $p",
        ),
        Line(
            "Differentiate, by the chain rule.",
            r"\frac{dp}{dz} = \frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}}",
        ),
        Line("Those two factors are p and 1 − p.", r"\frac{dp}{dz} = p \, (1 - p)", r"$p \times $q = $bend"),
        Line("One degree moves z by w.", r"\frac{dp}{dx} = w \, p \, (1 - p)", r"$w \times $bend = $rise"),
        Line("That is steepest where p is a half.", r"w / 4", r"$w / 4 = $steepest"),
    ],
)

LOGIT = Derivation(
    "From the logit to the sigmoid",
    r"p = \frac{1}{1 + e^{-(b + wx)}}",
    [
        Line(
            "Assume that the log-odds, or logit, is a line.",
            r"\log \frac{p}{1 - p} = b + wx = z",
            r"$b + $w \times $x = $z",
        ),
        Line("Undo the log, which leaves the odds.", r"p / (1 - p) = e^{z}", r"e^{$z} = $odds"),
        Line("Multiply by 1 − p, and gather the terms in p.", r"p \, (1 + e^{z}) = e^{z}"),
        Line(
            "Divide. Then divide the top and bottom by the odds.",
            r"p = \frac{e^{z}}{1 + e^{z}} = \frac{1}{1 + e^{-z}}",
            r"\frac{$odds}{1 + $odds} = $p",
        ),
        Line(
            "One degree more multiplies the odds by a constant.",
            r"e^{z + w} = e^{z} \, e^{w}",
            r"e^{$w} = $ratio",
        ),
    ],
)

BOUNDARY = Derivation(
    "A threshold is a line",
    r"b + w_1 x_1 + w_2 x_2 = \log \frac{t}{1 - t}",
    [
        Line("A point is flagged when its probability reaches t.", r"p \ge t", r"p \ge $t"),
        Line(
            "Log-odds rise with p, so take them on both sides.",
            r"b + w_1 x_1 + w_2 x_2 \ge \log \frac{t}{1 - t}",
            r"z \ge $z",
        ),
        Line(
            "The boundary is where the sides are equal. Call that value z.",
            r"x_2 = \frac{z - b}{w_2} - \frac{w_1}{w_2} x_1",
            r"x_2 = $height - $tilt \, x_1",
        ),
        Line(
            "The threshold is in the height alone, and not in the slope.",
            r"\text{slope} = -w_1 / w_2",
            r"-$tilt",
        ),
    ],
)

LIKELIHOOD = Derivation(
    "Log loss",
    r"L = -\frac{1}{n} \sum \, [\, y \log p + (1 - y) \log (1 - p) \,]",
    [
        Line(
            "The chance given to what happened: p if y is 1, and 1 − p if it is 0.",
            r"q = p^{y} \, (1 - p)^{1 - y}",
            r"\text{day 3: } q = $third",
        ),
        Line(
            "The days are independent, so their chances multiply.",
            r"\text{likelihood} = q_1 \, q_2 \cdots q_n",
            "$likelihood",
        ),
        Line(
            "A log makes that a sum, and keeps the peak in its place.",
            r"\log \text{likelihood} = \log q_1 + \cdots + \log q_n",
            "$logged",
        ),
        Line(
            "The log brings each power down in front.",
            r"\log q = y \log p + (1 - y) \log (1 - p)",
            r"\log $third = $log_third",
        ),
        Line(
            "Turn the sign and take the mean: the peak is now a bottom.",
            r"L = -(\log \text{likelihood}) / n",
            r"$turned / 8 = $loss",
        ),
    ],
)

GRADIENT = Derivation(
    "The gradient",
    r"\nabla L = \frac{1}{n} \sum \, (p - y) \, (1, x)",
    [
        Line(
            "One row's loss, written with z = b + wx.",
            r"l = \log (1 + e^{z}) - y \, z",
            r"\text{mean } l = $loss",
        ),
        Line(
            "Its slope along z is simply the error.",
            r"\frac{\partial l}{\partial z} = \frac{e^{z}}{1 + e^{z}} - y = p - y",
        ),
        Line(
            "z moves by 1 for each unit of b, and by x for each of w.",
            r"\nabla l = (p - y) \, (1, x)",
            r"\text{mean} = ($slope_b, $slope_w)",
        ),
        Line(
            "Step against the mean, by the learning rate η.",
            r"(b, w) - \eta \, \nabla L",
            r"($b, $w) \rightarrow ($next_b, $next_w)",
        ),
    ],
)

NEWTON = Derivation(
    "Newton's step",
    r"s = -H^{-1} g",
    [
        Line(
            "Near here, the loss after a step s is a bowl. g is the gradient.",
            r"L + g^{T} s + s^{T} H s / 2",
            r"g = ($slope_b, $slope_w)",
        ),
        Line(
            "The Hessian H is how fast g changes, since p changes by p(1 − p).",
            r"H = \text{mean of } p (1 - p) \begin{pmatrix} 1 & x \\ x & x^2 \end{pmatrix}",
            r"\begin{pmatrix} $bb & $bw \\ $bw & $ww \end{pmatrix}",
        ),
        Line("At the bottom of that bowl its slope is 0.", r"g + H s = 0"),
        Line(
            "Solve, and jump there. No learning rate is needed.", r"s = -H^{-1} g", r"s = ($step_b, $step_w)"
        ),
    ],
)
