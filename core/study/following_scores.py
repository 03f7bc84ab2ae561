"""In a file of predictions, the score columns follow a change of label or of positive class."""

from ..dataset.dataset import DataSpec
from ..dataset.labels import label_counts
from ..guesses.guess import Guess
from ..guesses.predictions import scores_by_class, scores_guess
from ..messages import Note
from ..option_values import OptionChange, Values
from ..reading.spellings import match_label
from ..reading.table import Table
from ..wording import quoted
from .config import StudyConfig
from .settings import with_values

SCORE_OPTIONS = ("score", "class_score", "direction", "lower_is_positive")


def follow_label_and_class(change: OptionChange, config: StudyConfig) -> None:
    """Moves the own scores to the new label or class, and says so. `config` is from before the change."""
    new = change.new
    before = {name: new[name] for name in SCORE_OPTIONS}
    if not (new["score"] or new["class_score"]):
        return

    def spec() -> DataSpec:
        return with_values(config, {name: new[name] for name in ("target", *SCORE_OPTIONS)}).spec

    if change.has_changed("target"):
        new |= _for_label(config.table, spec(), config.spec.target)
    if new["positive"] and change.has_changed("target", "positive"):
        new |= _for_class(config.table, spec(), new["positive"])
    if any(new[name] != value for name, value in before.items()):
        columns = spec().score_columns
        text = f"The score for {quoted(new['positive'] or new['target'])} is {quoted(columns)}"
        text += ", in which low values mean that class." if spec().is_low(columns[0]) else "."
        change.notes.append(Note("score-followed", text))


def score_options(guess: Guess) -> Values:
    """What `scores_guess` sets, as options to revise a study with."""
    names = {"scores": "score", "class_scores": "class_score", "directions": "direction"}
    return {option: guess.sets.get(field, ()) for field, option in names.items()}


def _for_label(table: Table, spec: DataSpec, old_target: str) -> Values:
    """The options that move own scores to a new label. Empty where nothing shows which are its own."""
    by_name = {name.casefold(): name for name in table.frame}
    renamed = [name.casefold().replace(old_target.casefold(), spec.target.casefold()) for name in spec.scores]
    scores = tuple(by_name.get(name) for name in renamed)
    if all(scores) and scores != spec.scores and spec.target not in scores:
        return {"score": scores}
    guess = scores_guess(table, spec.target)
    return score_options(guess) if guess and scores_by_class(table, spec.target) else {}


def _for_class(table: Table, spec: DataSpec, positive: str) -> Values:
    """The options that turn a class's score into that of `positive`: its own, or the other's reversed."""
    by_class = scores_by_class(table, spec.target)
    of_classes = set(by_class.values())
    if of_classes.isdisjoint(spec.scores):
        return {}
    own = by_class.get(match_label(list(by_class), positive) or "")
    if own is None and len(label_counts(table, spec.target)) != 2:
        return {}
    scores = dict.fromkeys(own if own and name in of_classes else name for name in spec.scores)
    low = [name for name in scores if (name != own if name in of_classes else spec.is_low(name))]
    directions = tuple((name, "low") for name in low)
    return {"score": tuple(scores), "direction": directions, "lower_is_positive": False}
