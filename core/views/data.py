"""What the Data page says and offers about a table and its task."""

from pathlib import PurePosixPath

from ..cache import cached
from ..dataset.dataset import Dataset
from ..guesses.non_features import is_identifier
from ..guesses.predictions import likely_scores
from ..reading.table import Table
from ..wording import amount, capitalised, counted, listed, percent

MOST_CLASSES_LISTED = 12
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}


def size_line(table: Table) -> str:
    rows, columns = table.frame.shape
    place = " / ".join(
        filter(None, [table.name, PurePosixPath(table.reading.member or "").name, table.reading.sheet])
    )
    return f"{place}: {counted(rows, 'row')}, {counted(columns, 'column')}"


def reading_line(table: Table) -> str:
    """How the file was read. Empty for a table that came with its own names and types."""
    reading, how = table.reading, []
    if reading.header_row is not None:
        how.append(f"names in row {reading.header_row}" if reading.header_row else "no row of names")
    if reading.separator and reading.encoding:
        how += [
            f"{SEPARATORS.get(reading.separator, reading.separator)}-separated",
            "decimal comma" if reading.decimal == "," else "decimal point",
            reading.encoding.replace("utf", "UTF"),
        ]
    orders = {rule.date_format for rule in table.rules.values() if rule.date_format}
    how += sorted("day before month" if order.startswith("%d") else "month before day" for order in orders)
    return capitalised(" · ".join(how))


def spec_sentence(dataset: Dataset, positive: str | None) -> str:
    spec = dataset.spec
    label = f"{spec.target} = {positive}" if positive else f"{spec.target} ({len(dataset.classes)} classes)"
    if len(spec.label_set) > 1:
        label += f" (one of {len(spec.label_set)} labels)"
    if spec.class_scores:
        return f"Judge a score for each class against {label}."
    if spec.scores:
        return f"Judge {listed(spec.scores)} against {label}."
    beside = f", and compare with {listed(spec.compare)}" if spec.compare else ""
    return f"Predict {label} from {counted(len(dataset.features), 'column')}{beside}."


def split_sentence(dataset: Dataset) -> str:
    spec = dataset.spec
    if not spec.has_test_rows:
        return "No rows are held out for a test."
    if spec.split_column:
        return f"Test on the rows that “{spec.split_column}” marks."
    if spec.split_time:
        return f"Test on the latest {spec.share_name} by “{spec.split_time}”."
    if spec.split_group:
        return f"Test on a random {spec.share_name}, with each {spec.group_name} on one side."
    return f"Test on a random {spec.share_name}."


def class_counts(dataset: Dataset) -> str:
    spec = dataset.spec
    sizes = dataset.class_sizes(dataset.weights)
    each = [
        f"“{name}”: {amount(size)} ({percent(size / sizes.sum())})"
        for name, size in zip(dataset.classes, sizes, strict=True)
    ]
    if len(each) > MOST_CLASSES_LISTED:
        each = [f"from {amount(sizes.min())} to {amount(sizes.max())} in a class"]
    rows = counted(len(dataset.rows), "row")
    if spec.count:
        rows = f"{counted(sizes.sum(), 'case')}, counted by {spec.count}"
    elif spec.weight:
        rows += f", weighted by {spec.weight}"
    return " · ".join([rows, *each])


def possible_scores(table: Table, target: str) -> list[str]:
    """Every column that could be a score, the likeliest first. An identifier is never one."""

    def find() -> list[str]:
        likely, frame = likely_scores(table, target), table.frame
        others = [
            name for name in frame if name not in (target, *likely) and table.rules[name].kind != "date"
        ]
        others.sort(key=lambda name: table.rules[name].kind != "number")
        return likely + [name for name in others if not is_identifier(name, frame[name])]

    return cached(table, ("possible scores", target), find)
