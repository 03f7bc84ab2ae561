"""What is assumed of a table where the user has not said: its label, scores, identifiers and split."""
