"""The files that may follow a study's table: its labels, its test rows, and new rows to decide."""
