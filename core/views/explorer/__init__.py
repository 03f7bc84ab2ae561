"""The live explorer: Python counts and words everything, and the browser finds a row and draws it."""
