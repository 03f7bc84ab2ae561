"""Where the table lies in a grid of cells: its header, its data rows, and the rows to skip."""
