"""Names for the values that an expression uses more than once."""

from collections.abc import Sequence
from itertools import zip_longest

from ...messages import InputError
from .dialects import SqlDialect


class Steps:
    """Each step is a subquery of one row. Where a dialect has no such thing, the values are written out."""

    def __init__(self, dialect: SqlDialect) -> None:
        self.dialect, self.source = dialect, ""

    def named(self, stem: str, values: Sequence[str], endings: Sequence[str] = ()) -> list[str]:
        if not self.dialect.names_steps:
            if 2 * len(values) * sum(map(len, values)) > self.dialect.most_characters:
                raise InputError(
                    f"With so many classes, this rule is too long to write for {self.dialect.title}, which"
                    " cannot name its steps. Choose another dialect, or export the model.",
                    "sql_dialect",
                )
            return [f"({value})" for value in values]
        # The prefix keeps them apart from the table's own columns.
        names = [f"tl_{stem}{place if len(values) > 1 else ''}" for place in range(len(values))]
        names = [name + ending for name, ending in zip_longest(names, endings, fillvalue="")]
        columns = ",\n  ".join(f"{value} AS {name}" for value, name in zip(values, names, strict=True))
        kept, earlier = (" *,", f"\nFROM {self.source}") if self.source else ("", "")
        self.source = f"(SELECT{kept}\n  {columns}{earlier}) AS tl_{stem}_step"
        return names

    def around(self, expression: str) -> str:
        return f"(SELECT {expression}\nFROM {self.source})" if self.source else expression
