"""Labels that come in a file of their own, joined to the rows by a key."""

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...dataset.columns import find_column, value_codes
from ...guesses.predictions import label_guess
from ...messages import InputError, Note
from ...reading.spellings import label_text
from ...reading.table import ColumnRule, Table
from ...wording import as_argument, counted, quoted
from .second_file import Reader


def with_labels(
    table: Table, read: Reader, join_on: str | None, target: str | None, *other_labels: str
) -> tuple[Table, list[str]]:
    """The table with the label file's columns added, and their names, of which the first is the label.

    A row with no match has a blank label. The key and the label are guessed where they are None.
    """
    labels = read({})
    key = find_column(table, join_on) if join_on else _likely_key(table, labels)
    own_key, rule = find_column(labels, key), table.rules[key]
    if (labels.rules[own_key].kind, labels.rules[own_key].exact) != (rule.kind, rule.exact):
        labels = read({own_key: rule})
    for each, column in ((table, key), (labels, own_key)):
        _refuse_repeats(each, column)
    others = replace(labels, frame=labels.frame.drop(columns=own_key))
    if others.frame.columns.empty:
        raise InputError(f'{labels.name} holds only "{own_key}", and no labels.', "labels")
    target = find_column(others, target) if target else label_guess(others).sets["target"]
    matches = _matching_rows(table.frame[key], labels.frame[own_key], rule)
    if not (matches >= 0).any():
        raise InputError(
            f'No value of "{key}" in {table.name} is in {labels.name}. Write it the same way in both.',
            "join_on COLUMN",
            code="no-match",
        )
    taken = {name.casefold() for name in table.frame} - {name.casefold() for name in other_labels}
    added = [target, *(name for name in others.frame if name != target and name.casefold() not in taken)]
    kept = [name for name in table.frame if name.casefold() not in map(str.casefold, added)]

    def joined(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        matched = second.set_axis(labels.frame.columns, axis=1)[added].reindex(matches).set_axis(first.index)
        return pd.concat([first.loc[:, table.frame.columns.isin(kept)], matched], axis=1)

    notes = [replace(note, text=f"In {labels.name}: {note.text}") for note in labels.notes]
    notes += _join_notes(table, labels, key, matches)
    if replaced := [name for name in table.frame if name not in kept and table.frame[name].count()]:
        text = f"The labels in {labels.name} replace the column {quoted(replaced)} of {table.name}."
        notes.append(Note("labels-replaced", text))
    labelled = replace(
        table,
        digest=hashlib.sha256(repr((table.digest, labels.digest, key, target)).encode()).hexdigest(),
        frame=joined(table.frame, labels.frame),
        rules={name: table.rules[name] for name in kept} | {name: labels.rules[name] for name in added},
        given=lambda: joined(table.given(), labels.given().astype(object)),
        notes=(*table.notes, *notes),
    )
    return labelled, added


def _likely_key(table: Table, labels: Table) -> str:
    """The only column that both tables have, or the only one of those in which no value repeats."""
    in_labels = {name.casefold() for name in labels.frame}
    shared = [name for name in table.frame if name.casefold() in in_labels and table.frame[name].count()]
    keys = [name for name in shared if table.frame[name].dropna().is_unique] or shared
    if len(keys) != 1:
        found = f"Both have {quoted(shared)}." if shared else "It must have the same name in both."
        options = [f"join_on {as_argument(name, 'COLUMN')}" for name in keys[:3]] or ["join_on COLUMN"]
        text = f"Name the column that matches the rows of {table.name} and {labels.name}. {found}"
        raise InputError(text, *options, code="which-key")
    return keys[0]


def _refuse_repeats(table: Table, key: str) -> None:
    values = table.frame[key].dropna()
    if len(repeated := values[values.duplicated()].unique()):
        raise InputError(
            f'"{key}" repeats in {table.name}: {quoted(map(label_text, repeated), 3)}. A key must name '
            "one row. Remove the repeats, or match by another column.",
            "join_on COLUMN",
            code="repeated-key",
        )


def _matching_rows(keys: pd.Series, label_keys: pd.Series, rule: ColumnRule) -> Integers:
    """For each key, its row among `label_keys`, or -1."""
    codes, values = value_codes(keys)
    label_codes, label_values = value_codes(label_keys)
    places = label_values.get_indexer(values)
    if rule.kind == "category" and (places < 0).any():  # only these can be spelt another way
        unused = np.setdiff1d(np.arange(len(label_values)), places)
        by_key = dict(zip(map(rule.key, label_values[unused]), unused, strict=True))
        if by_key:
            places[places < 0] = [by_key.get(rule.key(value), -1) for value in values[places < 0]]
    row_of_value = np.full(len(label_values) + 1, -1)
    row_of_value[label_codes[label_codes >= 0]] = np.flatnonzero(label_codes >= 0)
    return row_of_value[np.append(places, -1)[codes]]


def _join_notes(table: Table, labels: Table, key: str, matches: Integers) -> list[Note]:
    matched = int(np.count_nonzero(matches >= 0))
    notes = [Note("labels-joined", f'{counted(matched, "row")} took a label from {labels.name}, by "{key}".')]
    for lacking, other in ((table, labels), (labels, table)):
        if unmatched := len(lacking.frame) - matched:
            text = f"No match in {other.name} for {counted(unmatched, 'row')} of {lacking.name}."
            notes.append(Note("unmatched-rows", text, "warning"))
    return notes
