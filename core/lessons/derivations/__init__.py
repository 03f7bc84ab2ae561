"""The maths that is folded away on the steps."""
