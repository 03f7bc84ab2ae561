"""Whether a table holds several yes-or-no labels, each with a score that is named after it."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Flags, sample_rows
from ..cache import cached
from ..dataset.columns import name_words, value_codes
from ..dataset.score_formats import holds_shares
from ..reading.spellings import answer
from ..reading.table import Table
from ..wording import counted, quoted
from . import words
from .guess import Answer, Guess
from .measures import CLEAR, Ranking, ranking
from .predictions import numeric_scores, only_scores

_ROLE_WORDS = (
    words.LABEL | words.TRUTH | words.TRUTH_QUALIFIER | words.SCORE | words.RISK | words.SCORE_FILLER
)


def _stem(name: str) -> list[str]:
    """What a column is about: ["toxic"] for "is_toxic", "y_true_toxic" and "toxic_score" alike."""
    return [word for word in name_words(name) if word not in _ROLE_WORDS]


def named_after(label: str, columns: Sequence[str]) -> list[str]:
    stem = _stem(label)
    return [name for name in columns if name == label or (stem and _stem(name) == stem)]


def yes_or_no_columns(table: Table) -> list[str]:
    def find() -> list[str]:
        head = table.frame.head(100)
        return [name for name in head if head[name].nunique() <= 3 and _answers(table, name) is not None]

    return cached(table, "yes or no", find)


def _answers(table: Table, column: str) -> tuple[Flags, Flags] | None:
    """The rows that say yes, and those that say either. None unless all but one of its values do."""
    codes, values = value_codes(table.frame[column])
    said = [answer(value) for value in values[:4]]
    if not 0 < len(said) <= 3 or said.count(None) > len(said) // 3:  # a third may be a code for unknown
        return None
    yes, no = ([code for code, each in enumerate(said) if each is side] for side in (True, False))
    return np.isin(codes, yes), np.isin(codes, yes + (no or [-1]))  # beside yes alone, a blank may be no


def _ranking(table: Table, label: str, score: str) -> Ranking:
    if (answers := _answers(table, label)) is None:
        return Ranking(0.5, 0, 0)
    is_yes, is_known = answers
    rows = np.append(np.flatnonzero(is_yes), sample_rows(np.flatnonzero(is_known & ~is_yes)))
    return ranking(table.frame[score].to_numpy()[rows], is_yes[rows])


def _scores(table: Table) -> list[str]:
    labels = set(yes_or_no_columns(table))
    return [name for name in numeric_scores(table, "") if name not in labels]


def likeliest_score(table: Table, label: str) -> str | None:
    """The score that is named after the label, or else the one that ranks its rows best."""
    scores = named_after(label, _scores(table)) or _scores(table)
    if len(scores) < 2:
        return scores[0] if scores else None
    return max(scores, key=lambda score: abs(_ranking(table, label, score).auc - 0.5))


def label_pairs_guess(table: Table, named: Sequence[str] = ()) -> Guess | None:
    """The names propose the pairs. The values confirm them where two scores clearly rank their own labels.

    Labels that the user named get a model each, unless the table has nothing but scores to learn from.
    """
    labels = [name for name in table.frame if not words.has_any(name, words.SCORE | words.RISK)]
    if len(table.frame.columns) - len(labels) < 2:  # no two names propose a score
        return None
    stems = {tuple(_stem(name)) for name in _scores(table)} - {()}
    scored = [name for name in labels if tuple(_stem(name)) in stems and name in yes_or_no_columns(table)]
    proposed = [name for name in named if name in scored] if named else scored
    pairs = {label: str(likeliest_score(table, label)) for label in proposed}
    if len(set(pairs.values())) < max(2, len(pairs), len(named)):
        return None
    rankings = {label: _ranking(table, label, score) for label, score in pairs.items()}
    # A column that its score tells apart perfectly was cut from it, and is a decision.
    confirmed = [label for label, each in rankings.items() if 0 < each.auc < 1 and abs(each.z) > CLEAR]
    if len(confirmed) < 2:
        return None
    has_one_label = any(words.has_only(name, words.LABEL | words.TRUTH) for name in yes_or_no_columns(table))
    are_shares = all(holds_shares(table.frame[score]) for score in pairs.values())
    is_bare = only_scores(table, [*scored, *_scores(table)]) == "confirmed"
    if not is_bare and (named or has_one_label or not are_shares):
        return None
    text = (
        f"The file holds {counted(len(pairs), 'label')} with your own scores, since each score is named after"
        f" a label and ranks it: {quoted(pairs.values(), 3)}. Nothing is trained."
    )
    first = confirmed[0]
    sets = {"target": first, "label_set": tuple(pairs), "scores": (pairs[first],)}
    return Guess("confirmed", "several-labels", text, (Answer("Study one label", {"target": first}),), sets)
