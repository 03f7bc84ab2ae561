"""The result of the warehouse query: a label, a bucket's lowest and highest score, and its count."""

from .dataset import DataSpec
from .table import Table

HIGHEST = "bucket_highest"
COUNT = "bucket_rows"


def bucket_spec(table: Table) -> DataSpec | None:
    """The roles of the query's four columns, or None for any other table."""
    names = list(table.frame.columns[-4:])
    if len(names) < 4 or [name.casefold() for name in names[2:]] != [HIGHEST, COUNT]:
        return None
    return DataSpec(target=names[0], scores=(names[1],), count=names[3])
