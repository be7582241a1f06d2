"""The exercises: fill in each function, then run pytest."""
