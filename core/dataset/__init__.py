"""A Table and a DataSpec become a Dataset: its labels, features, own scores and split."""
