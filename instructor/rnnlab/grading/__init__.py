"""Grading a class into an output folder."""
