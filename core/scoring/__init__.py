"""Scores become a Sweep; a Sweep becomes metrics, choices and intervals. Numbers only."""
