"""The grading engine. It knows nothing about any one course, nbgrader or an LMS.

A course imports `autograder.api`. A program grades through `autograder.judge` and releases through `autograder.proof`.
"""

__version__ = "0.2.0"
