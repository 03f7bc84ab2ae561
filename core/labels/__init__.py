"""Several labels a row: an ordinary study for each, on one table and one split."""
