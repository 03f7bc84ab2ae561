"""A file for each lesson. Any file here that defines `lesson` joins the course."""
