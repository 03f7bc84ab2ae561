"""Bytes become a Table; a Table and a DataSpec become a Dataset and its Split."""
