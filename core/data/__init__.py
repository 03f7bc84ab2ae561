"""Bytes become a Table; a Table and a Task become a Problem and its Split."""
