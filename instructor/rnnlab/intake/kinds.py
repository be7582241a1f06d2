"""The kinds of class that can be graded, and how each names its entries."""

import re
from enum import Enum

MOODLE_NAME = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL)
# Canvas puts a name in lower case and drops ASCII punctuation. It keeps combining marks, which \w does not match.
CANVAS_NAME = re.compile(
    r"(?:(?!(?:late_)?anon_[A-Za-z0-9]{5}_)(?P<name>(?:[a-z0-9_]|[^\x00-\x7f])*?)_)?"  # a group's may be a number
    r"(?P<late>(?:LATE|late)_)?(?P<id>\d+|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>text\.html|link\.html))",
    re.DOTALL,
)


class Kind(str, Enum):
    FOLDERS = "folders"
    CANVAS = "canvas"
    MOODLE = "moodle"

    @property
    def in_words(self) -> str:
        return "one folder or zip for each student" if self is Kind.FOLDERS else f"a {self.value.title()} download"
