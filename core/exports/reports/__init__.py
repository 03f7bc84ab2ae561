"""Pages that need no network: the report of a study, and that of a check."""
