"""Does a rule hold on rows that did not choose it? Evidence and `check` both ask `verdict.py`."""
