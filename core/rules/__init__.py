"""Rules: what is asked of one, how each kind is chosen, what it decides, and how two compare."""
