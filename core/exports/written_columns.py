"""What another program must know of how a run's columns were written."""

from ..data.reading import MISSING_WORDS, category_key
from ..models.encoding import BLANK
from ..study.run import Run


def header(run: Run, column: str) -> str:
    """As she wrote it, unless it was blank or the same as an earlier one."""
    written = run.facts.columns[column].source
    if not written:
        return column
    first = next(name for name, rule in run.facts.columns.items() if (rule.source or name) == written)
    return written if first == column else column


def codes_for_missing(run: Run, column: str) -> tuple[str, ...]:
    return tuple(code for name, code in run.spec.missing if name == column)


def word_for_missing(run: Run, column: str) -> str:
    """A category such as "N/A" in a column with no blanks, which other programs load as a missing value."""
    if run.facts.columns[column].kind != "category":
        return ""
    if run.table:
        levels = [*run.table.frame[column].cat.categories, *[BLANK] * run.table.frame[column].hasnans]
    else:
        terms = run.fitted.encoder.categories if run.fitted else ()
        levels = [level for term in terms if term.column == column for level in term.levels]
    words = (category_key(level) for level in ([] if BLANK in levels else levels))
    return next((word for word in words if word in MISSING_WORDS), "")
