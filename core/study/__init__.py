"""Joins data, models and scoring: a Run and a Decision make an Assessment."""
