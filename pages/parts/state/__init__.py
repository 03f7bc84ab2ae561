"""A visitor's work, and the ways to change it."""
