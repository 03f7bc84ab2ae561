"""The questions that a threshold is asked, each answered in a sentence, with the numbers behind it."""
