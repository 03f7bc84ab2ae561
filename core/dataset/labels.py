"""Turn the label column into classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Integers
from ..messages import InputError
from ..reading import MISSING_WORDS
from ..reading.spellings import answer, is_missing_word, label_key, label_text, match_label, natural_order
from ..reading.table import Table
from ..wording import quoted
from .columns import find_column, numbers, value_codes
from .dataset import DataSpec
from .label_checks import refuse_many_labels

BLANK = -1
SKIPPED = -2
# Merging and skipping can bring this many labels within the limit on classes; more is hopeless.
_MOST_LABELS_TO_EDIT = 2000


@dataclass(frozen=True, eq=False)
class Labels:
    names: tuple[str, ...]
    codes: Integers  # for each table row: an index into `names`, BLANK or SKIPPED
    missing_words: tuple[str, ...] = ()  # spellings such as "NA" that count as blank

    def renamed(self, new_names: Sequence[str | int], blank: str | int = BLANK) -> "Labels":
        """Give each name, and the blanks, a new name, or BLANK or SKIPPED."""
        names = sorted({name for name in [*new_names, blank] if isinstance(name, str)}, key=natural_order)
        return self._recoded(names, [*new_names, SKIPPED, blank])

    def ordered(self, names: Sequence[str]) -> "Labels":
        """Keep only these names, in this order."""
        return self._recoded(names, [*self.names, SKIPPED, BLANK])

    def _recoded(self, names: Sequence[str], new_names: Sequence[str | int]) -> "Labels":
        place = {name: index for index, name in enumerate(names)}
        lookup = [place.get(name, SKIPPED) if isinstance(name, str) else name for name in new_names]
        return replace(self, names=tuple(names), codes=np.array(lookup, dtype=np.int64)[self.codes])

    def sizes(self) -> Integers:
        return np.bincount(self.codes - SKIPPED, minlength=len(self.names) + 2)[2:]


def read_labels(table: Table, spec: DataSpec) -> Labels:
    """Each row's class after the data spec's cut, merges and skips, in the order to show them."""
    if spec.cut_at is not None:
        labels = _cut(table, spec.target, spec.cut_at)
    else:
        codes, values = value_codes(table.frame[spec.target])
        if len(values) > _MOST_LABELS_TO_EDIT:
            refuse_many_labels(table, spec.target, len(values))
        named = [*spec.class_order, *(label for pair in spec.merge for label in pair)]
        named += [*spec.skip_classes, *(label for label, _ in spec.class_scores)]
        labels = _as_written(table, spec.target, codes, list(values), named)
    if spec.blank_is_no:
        labels = _blanks_as_no(labels, is_cut=spec.cut_at is not None)
    if spec.merge or spec.skip_classes:
        labels = labels.renamed(merged_names(labels.names, spec))
    first = dict.fromkeys(find_class(labels.names, label) for label in _ordered_names(labels.names, spec))
    if not first and spec.cut_at is not None:
        first = dict.fromkeys(name for name in cut_names(spec.cut_at) if name in labels.names)
    others = [name for name in labels.names if name not in first]
    return labels.ordered([*first, *others]) if first else labels


def _ordered_names(classes: Sequence[str], spec: DataSpec) -> list[str]:
    """The spec's class order, without the classes that were merged away or skipped."""
    gone = [*spec.skip_classes, *(label for label, _ in spec.merge)]
    return [name for name in spec.class_order if match_label(classes, name) or not match_label(gone, name)]


def _as_written(
    table: Table, column: str, codes: Integers, values: Sequence[object], named: Sequence[str] = ()
) -> Labels:
    labels = Labels(tuple(label_text(value) for value in values), codes.astype(np.int64))
    spelling: dict[str, str] = {}
    new_names = [
        spelling.setdefault(table.rules[column].key(name), name) if size else BLANK
        for name, size in zip(labels.names, labels.sizes(), strict=True)
    ]
    words = _missing_words(list(spelling.values()), named)
    blank: str | int = BLANK
    if len(spelling) == 1 and table.rules[column].kind == "number" and (codes == BLANK).any():
        blank = _word_behind_blanks(table, column, codes)
    labels = labels.renamed([BLANK if new_name in words else new_name for new_name in new_names], blank)
    return replace(labels, missing_words=tuple(words))


def _missing_words(names: list[str], named: Sequence[str]) -> list[str]:
    """Which of "NA", "None", "?" and the like stand for no label here."""
    words = [name for name in names if is_missing_word(name)]
    others = [name for name in names if name not in words]
    if len(names) == 2:
        return []
    if not all(answer(name) is not None for name in others):
        # Beside "mild" and "severe", "none" is a grade.
        words = [word for word in words if label_key(word) != "none"]
    return [word for word in words if not match_label(named, word)]


def _word_behind_blanks(table: Table, column: str, codes: Integers) -> str | int:
    """The word, such as "None", that every blank of a numeric column was written as; or BLANK."""
    cells = table.given()[column][codes == BLANK]
    written = {label_key(cell): label_text(cell) for cell in cells.dropna().unique()}
    is_one_word = len(written) == 1 and written.keys() <= MISSING_WORDS and not cells.isna().any()
    return next(iter(written.values())) if is_one_word else BLANK


def cut_names(value: float) -> tuple[str, str]:
    return f"below {label_text(float(value))}", f"{label_text(float(value))} or more"


def _cut(table: Table, column: str, value: float) -> Labels:
    values = numbers(table, column, "cut")
    above, below = values >= value, values < value
    if not (above.any() and below.any()):
        known = values[above | below]
        span = f", which runs from {known.min():g} to {known.max():g}" if len(known) else ""
        raise InputError(
            f'A cut at {value:g} does not divide "{column}"{span}. Cut it inside its range.',
            "cut_at",
            code="measurement",
        )
    return Labels(cut_names(value), np.where(above | below, above, BLANK))


def _blanks_as_no(labels: Labels, *, is_cut: bool) -> Labels:
    """Put the blanks in the class that means no, or on the lower side of a cut."""
    written = [name for name in labels.names if is_cut or answer(name) is False or is_missing_word(name)]
    new_name = "0" if labels.names == ("1",) else "no"
    return labels.renamed(labels.names, written[0] if written else new_name)


def merged_names(names: Sequence[str], spec: DataSpec) -> list[str | int]:
    """What each label is called after the data spec's merges, or SKIPPED."""
    now = dict(zip(names, names, strict=True))

    def current(label: str) -> str:
        found = find_class(list(dict.fromkeys([*now.values(), *now])), label)
        return now.get(found, found)

    for label, joins in spec.merge:
        source = current(label)
        target = current(joins) if match_label([*now.values(), *now], joins) else joins.strip()
        now = {name: target if new_name == source else new_name for name, new_name in now.items()}
    skipped = {current(label) for label in spec.skip_classes}
    return [SKIPPED if new_name in skipped else new_name for new_name in now.values()]


def label_counts(table: Table, column: str) -> dict[str, int]:
    """Rows for each label as written, before any cut or merge. Blanks are not counted."""
    column = find_column(table, column)
    codes, values = value_codes(table.frame[column])
    labels = _as_written(table, column, codes, list(values))
    return dict(zip(labels.names, labels.sizes().tolist(), strict=True))


def find_class(classes: Sequence[str], label: object) -> str:
    found = match_label(classes, label)
    if found is None:
        raise InputError(
            f'There is no class "{label_text(label)}". The classes are {quoted(classes, 20)}.',
            code="unknown-class",
        )
    return found
