"""A Recipe is fitted inside training folds and yields held-out scores."""
