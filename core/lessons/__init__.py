"""The course: one file a lesson, on one shared frame."""
