"""The checks, the known mistakes and the points."""
