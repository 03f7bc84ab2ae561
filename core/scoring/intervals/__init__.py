"""95% intervals, which respect weights and groups. docs/methods.md has the reasons."""
