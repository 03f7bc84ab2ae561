"""The data that comes with the app."""
