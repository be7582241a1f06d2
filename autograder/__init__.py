"""The grading engine. It knows nothing about any one course; a course imports only `autograder.api`."""

__version__ = "0.1.0"
