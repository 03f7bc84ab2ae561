"""The baseline table: each column's quartiles or counts, by class and by cohort."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers, Json
from ...dataset.columns import magnitudes, value_codes
from ...dataset.dataset import Dataset
from ...guesses.non_features import Naming, identifier_naming, reason_to_leave_out
from ...guesses.prose import is_prose
from ...reading.spellings import label_text
from ...wording import about, amount, percent

QUARTILES = {"median": 0.5, "q1": 0.25, "q3": 0.75}
MOST_CATEGORIES = 50
MOST_COLUMNS_SHOWN = 100
OTHERS = "(all others)"


def baseline(dataset: Dataset) -> dict[str, dict[str, Json]]:
    """The JSON's `baseline`: by column, and then by class."""
    classes = _classes(dataset)
    return {
        name: dict(zip(classes, _summaries(dataset, name, list(classes.values())), strict=True))
        for name in _described(dataset)
    }


def baseline_table(dataset: Dataset, cohorts: Mapping[str, Integers]) -> tuple[pd.DataFrame, str]:
    """The table and its caption. `cohorts` are shown where there are several."""
    target, names = dataset.spec.target, _described(dataset)
    parts = {"All": dataset.rows, **{f"{target} = {name}": rows for name, rows in _classes(dataset).items()}}
    parts |= cohorts if len(cohorts) > 1 else {}
    lines = [["Rows", *(amount(_size(dataset, rows)) for rows in parts.values())]]
    for name in names[:MOST_COLUMNS_SHOWN]:
        lines += _lines(name, list(_summaries(dataset, name, list(parts.values()))))
    caption = "Median (first to third quartile), or count (share), before any blank was filled."
    if dataset.spec.weight:
        caption += " These are the rows themselves, without their weights."
    if len(names) > MOST_COLUMNS_SHOWN:
        caption += f" These are the first {MOST_COLUMNS_SHOWN} of {len(names):,} columns."
    return pd.DataFrame(lines, columns=["Column", *parts]), caption


def _classes(dataset: Dataset) -> dict[str, Integers]:
    y_true = dataset.y_true[dataset.rows]
    return {name: dataset.rows[y_true == index] for index, name in enumerate(dataset.classes)}


def _described(dataset: Dataset) -> list[str]:
    """The columns that describe a row. Names, prose and the like are never quoted, even if they are used."""
    spec, frame = dataset.spec, dataset.table.frame
    used = {*dataset.features, *spec.score_columns, *spec.compare}

    def describes(name: str) -> bool:
        if dataset.features.get(name) == "text" or (name not in used and is_prose(name, frame[name])):
            return False
        if name in used:
            return frame[name].dtype != "category" or not reason_to_leave_out(name, frame[name])
        is_taken = name == spec.target or name in spec.jobs or identifier_naming(name) == Naming.PLAIN
        return not (is_taken or reason_to_leave_out(name, frame[name]))

    return list(filter(describes, frame))


def _size(dataset: Dataset, rows: Integers) -> int:
    return len(rows) if dataset.case_counts is None else int(dataset.case_counts[rows].sum())


def _summaries(dataset: Dataset, name: str, parts: list[Integers]) -> Iterator[Json]:
    """One column's summary in each set of rows. A number with two values, such as 0 and 1, is counted too."""
    column, cases = dataset.table.frame[name], dataset.case_counts
    values = None if column.dtype == "category" else magnitudes(column)
    is_known = column.notna().to_numpy() if values is None else np.isfinite(values)
    is_date = column.dtype.kind == "M"
    has_two_values = not is_date and column[:100].nunique() <= 2 and column.nunique() <= 2
    codes, labels = _categories(column, dataset.rows) if values is None or has_two_values else (None, [])
    for rows in parts:
        known, size = rows[is_known[rows]], _size(dataset, rows)
        counts = None if cases is None else cases[known]
        found: Json = {"rows": size, "missing": size - _size(dataset, known)}
        if values is not None:
            quartiles = _quartiles(values[known], counts)
            found |= zip(QUARTILES, map(_day, quartiles) if is_date else quartiles, strict=True)
        if codes is not None:
            sizes = np.bincount(codes[known], counts, len(labels)).astype(int).tolist()
            found["counts"] = dict(zip(labels, sizes, strict=True))
        yield found


def _categories(column: pd.Series, rows: Integers) -> tuple[Integers, list[str]]:
    """Each table row's code, -1 for a blank, and their labels. Past the commonest, all count as one."""
    codes, values = value_codes(column.astype("category"))
    sizes = np.bincount(codes[rows] + 1, minlength=len(values) + 1)[1:]
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_CATEGORIES, np.count_nonzero(sizes))])
    recoded = np.append(np.full(len(values), len(kept)), -1)
    recoded[kept] = np.arange(len(kept))
    labels = [label_text(value) for value in values[kept]]
    return recoded[codes], [*labels, OTHERS] if np.count_nonzero(sizes) > len(kept) else labels


def _quartiles(values: Floats, counts: Floats | None) -> Floats:
    """By linear interpolation, as in pandas and R, with each value repeated as often as its count."""
    levels = np.array(list(QUARTILES.values()))
    if not (len(values) if counts is None else counts.sum()):
        return levels * np.nan
    if counts is None:
        return np.quantile(values, levels)
    order = np.argsort(values)
    ends = counts[order].cumsum()
    places = (ends[-1] - 1) * levels
    below, above = values[order[np.searchsorted(ends, [np.floor(places), np.ceil(places)], side="right")]]
    return below + (above - below) * (places % 1)


def _day(seconds: float) -> str | None:
    return None if np.isnan(seconds) else str(np.datetime64(round(seconds), "s").astype("datetime64[D]"))


def _lines(name: str, parts: list[Json]) -> Iterator[list[str]]:
    if "counts" in parts[0]:
        for label in parts[0]["counts"]:
            yield [f"{name}: {label}", *(_count(part["counts"][label], part["rows"]) for part in parts)]
    else:
        yield [name, *map(_spread, parts)]
    if parts[0]["missing"]:
        yield [f"{name}: (blank)", *(_count(part["missing"], part["rows"]) for part in parts)]


def _count(size: int, rows: int) -> str:
    return f"{size:,} ({percent(size / rows if rows else None)})"


def _spread(part: Json) -> str:
    if pd.isna(part["median"]):
        return "no values"
    median, low, high = (_written(part[name]) for name in QUARTILES)
    return f"{median} ({low} to {high})"


def _written(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return amount(value) if abs(value) >= 1000 else about(value, 4)
