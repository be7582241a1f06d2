"""Proving a course, and building its kit and its private half."""
