"""A ModelSpec is fitted inside training folds and yields held-out scores."""
