"""What is assumed of a table where the user has not said. A name may propose, but only values confirm.

Each file has guessers, which yield a Guess for what they find. `preparation.py` applies them.
"""
