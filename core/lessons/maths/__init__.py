"""The numbers behind the lessons. Nothing here draws."""
