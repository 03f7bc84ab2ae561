"""Fits the model that a ModelSpec describes inside training folds, and gives held-out scores."""
