"""CSV files."""

import csv
import io
from collections.abc import Iterable


def authored(rows: Iterable[Iterable[str | float]]) -> str:
    """A CSV of our own, in which a spreadsheet takes no text for a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def _cell(value: str | float) -> str | float:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
