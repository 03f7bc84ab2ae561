"""Sentences, figures and the live explorer."""
