"""Joins data, models and scoring: a Run and an Objective make an Evaluation."""
