"""What runs on a student's machine: the public checks, the scoreboard and the hand-in command."""

from pathlib import Path

import autograder

ROOT = Path(autograder.__file__).resolve().parents[1]  # the kit's folder

# Its files that the release writes, and that the engine reads.
KIT_BANK = "grading_tests/recorded.zip"
HANDED_OUT = "grading_tests/handed_out.json"
HINTS = "grading_tests/hints.zip"  # compressed, so that nobody reads a hint by browsing or searching the kit
