"""Plotly figures. A user's words reach one only through `literal`."""
