"""Looks inside a run: what its model has learnt, and what a treatment or another setting does to it."""
