"""The Labels page, and what the other pages show of several labels."""
