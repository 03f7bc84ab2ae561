"""The result of the warehouse query: a label, a bucket's lowest and highest score, and its count."""

from ..messages import InputError
from ..reading.spellings import label_text, match_label
from ..reading.table import Table
from ..wording import as_argument, quoted
from .dataset import DataSpec

HIGHEST = "bucket_highest"
COUNT = "bucket_rows"


def bucket_spec(table: Table) -> DataSpec | None:
    """The roles of the query's four columns, or None for any other table."""
    names = list(table.frame.columns[-4:])
    if len(names) < 4 or [name.casefold() for name in names[2:]] != [HIGHEST, COUNT]:
        return None
    return DataSpec(target=names[0], scores=(names[1],), count=names[3])


def check_buckets(table: Table, spec: DataSpec) -> None:
    roles = bucket_spec(table)
    if roles is None:
        return
    # In any other roles, a bucket of a million rows would count as one.
    if (spec.target, spec.scores, spec.count) != (roles.target, roles.scores, roles.count):
        raise InputError(
            f"This table is the result of the warehouse query. Use {quoted(roles.target)} as the label, "
            f'{quoted(roles.scores)} as the only score and "{roles.count}" as the count.',
            f"target {as_argument(roles.target, 'COLUMN')}",
            f"score {as_argument(roles.scores[0], 'COLUMN')}",
            f"count {roles.count}",
            code="buckets",
        )
    labels = [label_text(label) for label in table.frame[spec.target].dropna().unique()]
    positive = min((label[4:] for label in labels if label.startswith("not ")), key=len, default=None)
    if positive and not match_label(labels, positive) and f"not not {positive}" not in labels:
        raise InputError(
            f'The positive value {quoted(positive)} matches no row of "{spec.target}" in the warehouse. '
            "Check how it is spelt there, and run the query again.",
            code="unmatched-positive",
        )
