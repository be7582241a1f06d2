"""Runs a course's checks on stored replies, and marks them. It never runs a student's code."""
