"""The check of a rule on a later file. docs/checking.md has the method."""
