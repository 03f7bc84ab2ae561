"""The course: a file for each lesson, on one frame, with the arithmetic apart from the drawing."""
