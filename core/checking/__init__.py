"""Does a rule still hold on other rows? docs/checking.md has the method."""
