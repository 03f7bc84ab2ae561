"""Each file format, and a data frame, as columns of cells that are not yet parsed."""
