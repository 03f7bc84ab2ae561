"""Looks inside a run: what its model has learnt, and what a sampler or another setting does to it."""
