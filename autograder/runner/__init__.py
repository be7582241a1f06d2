"""Finds, compiles, loads and calls a student's code. In grading, all but `finding` runs inside the sandbox."""
