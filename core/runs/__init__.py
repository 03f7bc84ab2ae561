"""A Run: scores on named splits, from a model that is trained here or from the user's own columns."""
