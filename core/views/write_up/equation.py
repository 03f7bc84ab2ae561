"""A linear model as an equation in the table's own columns and units."""

import numpy as np
from scipy.special import logit

from ...inspection.coefficients import coefficients
from ...models.calibrators import Shift, Sigmoid
from ...models.encoder import CategoryTerm, NumberTerm
from ...models.encoder.category_term import codes_of
from ...models.families.linear import Linear, from_log_odds
from ...runs.run import Run
from ...wording import listed

MOST_WEIGHTS = 300


def has_intercept(run: Run) -> bool:
    """Whether the log-odds are an intercept plus a weight for each number and category."""
    if not (run.fitted and isinstance(run.model.predictor, Linear)) or run.model.gives_votes:
        return False
    return all(isinstance(term, NumberTerm | CategoryTerm) for term in run.model.encoder.terms)


def intercept(run: Run, positive: str | None) -> float | dict[str, float] | None:
    """The JSON's `intercept`: of the positive class or, with none, of each."""
    if not has_intercept(run):
        return None
    if positive is not None:
        return coefficients(run, run.classes.index(positive))[1]
    return {label: coefficients(run, index)[1] for index, label in enumerate(run.classes)}


def equation(run: Run, positive: str | None) -> list[str]:
    """The lines that score a row by hand, and then how to read them. Empty where there can be none."""
    linear = run.model.predictor if has_intercept(run) else None
    if not isinstance(linear, Linear) or linear.weights.size > MOST_WEIGHTS:
        return []
    if len(run.classes) == 2:
        index = run.classes.index(positive or run.classes[1])
        return [f"z = {_sum(run, linear, index)}", _probability(run, index), _key(run)]
    sums = [f"z({label}) = {_sum(run, linear, index)}" for index, label in enumerate(run.classes)]
    each = "exp(z)" if linear.is_softmax else "1 / (1 + exp(−z))"
    return [
        *sums,
        f"A class's score is its {each}, over the sum of those of all classes{_before(run)}",
        _key(run),
    ]


def _written(value: float) -> str:
    return f"{value:.6g}".replace("-", "−", int(value < 0))


def _times(weight: float, term: str) -> str:
    return f" {'−' if weight < 0 else '+'} {abs(weight):.6g} × {term}" if weight else ""


def _sum(run: Run, linear: Linear, index: int) -> str:
    (table, start), weights = coefficients(run, index), linear.of_class(index)[0]
    terms = {
        line.position: _times(
            line.coefficient,
            f"[{line.column} = {line.level}]" if isinstance(line.level, str) else line.column,
        )
        for line in table.itertuples()
    }
    for term, block in run.model.encoder.blocks(CategoryTerm):
        if _has_rare_values(run, term):  # they have no weight, where the reference category has its own
            reference = block.start + term.commonest
            terms[reference] = _times(-weights[reference], f"[{term.name} = any other]")
    return _written(start) + "".join(text for _, text in sorted(terms.items()))


def _has_rare_values(run: Run, term: CategoryTerm) -> bool:
    if run.table is None:
        return True
    codes, labels = codes_of(run.table.frame[term.column], term.part, run.dataset.rows)
    return not {labels[code] for code in np.flatnonzero(np.bincount(codes))} <= set(term.levels)


def _probability(run: Run, index: int) -> str:
    model, name = run.model, f"score for {run.spec.target} = {run.classes[index]}"
    if not isinstance(model.calibrator, Shift | Sigmoid):
        return f"The {name} is 1 / (1 + exp(−z)){_before(run)}"
    # Undoing a shift and sigmoid calibration are both straight lines in the log-odds.
    sums = np.array([[0.0], [1.0 if index else -1.0]])
    at_zero, at_one = logit(model.calibrated(from_log_odds(sums))[:, index])
    return f"The {name} is 1 / (1 + exp({_written(-at_zero)}{_times(at_zero - at_one, 'z')}))"


def _before(run: Run) -> str:
    calibration = run.required_model_spec.calibration
    if not (calibration and run.model.calibrator):
        return ""
    return f". That is before the last step ({calibration.label}), which the exported model has"


def _key(run: Run) -> str:
    encoder = run.model.encoder
    numbers = [term for term, _ in encoder.blocks(NumberTerm)]
    references = [f"{term.name} = {term.level_names[term.commonest]}" for term in encoder.categories]
    fills = [f"{term.name} = {term.fill:.10g}" for term in numbers]
    spans = [f"{term.name} from {term.span[0]:.10g} to {term.span[1]:.10g}" for term in numbers if term.span]
    sentences = [
        references
        and f"A bracket is 1 where it is true, and else 0. The references are {listed(references)}.",
        fills and f"A blank counts as {listed(fills)}.",
        any(term.part == "days" for term in numbers) and "Days are counted from 1970-01-01.",
        spans and f"Past the training rows' values, the nearer end counts: {listed(spans)}.",
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str))
