"""A judge's process."""

from autograder.judge.worker import main

main()
