"""Reads an assignment file. Each fault names its line, and the nearest thing that would be right."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import msgspec

from autograder.errors import Unusable
from autograder.proof import nearest
from rnnlab.assignment.terms import LateRule, Terms
from rnnlab.files import read_text

STORED = "assignment.toml"  # in the private half, for --cases-from
READY = Path(__file__).with_name("ready")
MAX_BYTES = 2**20
MOST_POINTS = 100_000

_KEYS = ("title", "course", "instructions", "due", "total", "questions", "kit_url", "exercises", "late")
_SYNONYMS = {"name": "title", "deadline": "due", "points": "total", "units": "exercises", "penalty": "late"}
# For a line that is not TOML: the first pattern that is found in it gives the advice.
_SYNTAX_ADVICE = {
    "[“”‘’„]": "Use straight quotes.",
    r'"[^"]*\\': "Write a path with / in place of \\.",
    r"=\s*\d+,\d": "Write a decimal point, as in 7.5.",
    r"=\s*(?i:true|false|yes|no)\s*(#.*)?$": 'Write true or false in lower case, and a name with a dot in "quotes".',
    r"^\s*[\w.]+\.\w+\s*=\s*[\d.]+\s*(#.*)?$": 'Put a name with a dot in "quotes".',
    r"^\s*(?i:due)\s*=": "Write a date as due = 2027-02-12T23:59:00-05:00.",
    r"=\s*[\d.]+\s*(%|[a-z]+\s*$)": "Write the number alone.",
    r"=\s*[^\W\d]": 'Put text in "quotes".',
    r"^[^=\[]*$": 'Each line reads key = value, such as "cells.lstm_step" = true.',
}


@dataclass
class AssignmentFile:
    path: Path | None = None
    text: str = ""
    terms: Terms = field(default_factory=Terms)  # whose `instructions` may still be a file's name
    question_points: float = 0.0
    exercises: dict[str, bool | float] = field(default_factory=dict)  # by a unit's or an exercise's name, as typed

    def fault(self, key: str, cause: str) -> Unusable:
        """The error to raise, with the line on which this key stands."""
        found = re.search(rf"""(?im)^[ \t]*(?:\[\s*)?(?:[\w"']+\.)*["']?{re.escape(key)}["']?\s*[=\]]""", self.text)
        if not found and "." in key:
            return self.fault(key.partition(".")[2], cause)
        line = found and self.text.count("\n", 0, found.start()) + 1
        return Unusable(f"{self.path}{f', line {line}' if line else ''}: {cause}")


def ready_ones() -> dict[str, Path]:
    return {path.stem: path for path in sorted(READY.glob("*.toml"))}


def find_assignment(named: Path) -> Path:
    """A file, or else one of the ready ones by its name."""
    if named.is_file():
        return named
    if ready := ready_ones().get(str(named).lower()):
        return ready
    beside = [str(path) for path in named.parent.glob("*.toml*")]
    meant = nearest(str(named), [*beside, *ready_ones()])
    advice = f"Did you mean {meant}?" if meant else "`rnnlab list --write FILE.toml` writes one to start from."
    raise Unusable(f"There is no assignment file {named}. {advice}")


def read_small_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise Unusable(f"{path} is larger than 1 MB, which is too large for a text of an assignment.")
    return read_text(path, path)


def read_assignment(path: Path) -> AssignmentFile:
    file = AssignmentFile(path, read_small_text(path))
    values = _known(file, _parsed(file), _KEYS, "")
    texts = {key: _text(file, key, values.get(key, "")) for key in ("title", "course", "instructions", "kit_url")}
    texts |= {key: " ".join(texts[key].split()) for key in ("title", "course")}
    if texts["kit_url"] and not re.fullmatch(r"https?://\S+", texts["kit_url"]):
        raise file.fault("kit_url", "kit_url is the address of student.zip, and starts with https://.")
    total = _number(file, "total", values["total"], 0.01, MOST_POINTS) if "total" in values else None
    due, late = _due(file, values.get("due")), _late(file, values.get("late"))
    file.terms = Terms(due=due, late=late, total=total, questions=[], **texts)
    file.question_points = _number(file, "questions", values.get("questions") or 0, 0, MOST_POINTS)
    file.exercises = _exercises(file, values.get("exercises", {}))
    return file


def _exercises(file: AssignmentFile, table: object) -> dict[str, bool | float]:
    lines, seen = dict[str, bool | float](), set()
    or_else = ", true for its usual points, or false to leave it out"
    for name, value in _flat(_table(file, "exercises", table, '"cells.lstm_step" = 10')):
        if name.lower() in _KEYS and not isinstance(value, (int, float)):
            raise file.fault(name, f"{name} is no exercise. Move this line above [exercises].")
        if name.lower() in seen:
            raise file.fault(name, f"{name} is named twice.")
        seen.add(name.lower())
        lines[name] = value if isinstance(value, bool) else _number(file, name, value, 0.01, MOST_POINTS, or_else)
    return lines


def _parsed(file: AssignmentFile) -> dict[str, Any]:
    text = re.sub(r"(?m)^\xa0+|\xa0(?==)|(?<==)\xa0", " ", file.text)  # no-break spaces, as pasted from a web page
    try:
        return msgspec.toml.decode(text)
    except RecursionError:
        raise Unusable(f"{file.path} is nested too deeply. An assignment file has only tables of keys.") from None
    except ValueError as error:
        cause, _, place = str(error).rpartition(" (at ")
        lines = file.text.removesuffix("\n").split("\n")
        number = int(found[0]) if (found := re.search(r"\d+", place)) else len(lines)
        line = "".join(lines[number - 1 : number])
        advice = next((advice for pattern, advice in _SYNTAX_ADVICE.items() if re.search(pattern, line[:500])), "")
        if cause.startswith("Cannot") and "." not in line.partition("=")[0]:
            advice = "It is set twice."
        cause = f"`{line.strip()[:80]}` cannot be read ({(cause or place).lower()[:80]}). {advice}"
        raise Unusable(f"{file.path}, line {number}: {cause.strip()}") from None


def _known(file: AssignmentFile, table: dict[str, Any], keys: Collection[str], where: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for typed, value in table.items():
        if (key := typed.lower().replace("-", "_")) in values:
            raise file.fault(typed, f"{key} is set twice.")
        if key not in keys:
            raise file.fault(typed, f"there is no key `{typed[:60]}`{where}. {_key_advice(key, value, keys)}")
        values[key] = value
    return values


def _key_advice(key: str, value: object, keys: Collection[str]) -> str:
    if key in _KEYS:
        return "Move this line above the first [table]."
    if key in LateRule.__struct_fields__:
        return "Put it under [late]."
    if (meant := _SYNONYMS.get(key) or nearest(key, keys)) in keys:
        return f"Did you mean `{meant}`?"
    if "." in key or value is True:
        return "An exercise or a unit goes under [exercises]."
    return f"The keys are {', '.join(keys)}."


def _table(file: AssignmentFile, key: str, value: object, example: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise file.fault(key, f"{key} is a table. Write [{key}], and below it lines such as {example}.")
    return value


def _flat(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Without its quotes, `cells.sigmoid = 3` makes a table."""
    for key, value in table.items():
        inner = value.items() if isinstance(value, dict) else [("", value)]
        yield from ((".".join(filter(None, (key.strip(), name.strip()))), each) for name, each in inner)


def _text(file: AssignmentFile, key: str, value: object) -> str:
    if not isinstance(value, str):
        raise file.fault(key, f'{key} is a text, in quotes: {key} = "{str(value)[:40]}".')
    if key in ("title", "course") and len(value) > 200:
        raise file.fault(key, f"{key} has more than 200 characters. A longer text goes into `instructions`.")
    return value.strip()


def _number(file: AssignmentFile, key: str, value: object, least: float, most: float, or_else: str = "") -> float:
    if isinstance(value, (int, float)) and not isinstance(value, bool) and least <= value <= most:
        return float(value)
    advice = ""
    if isinstance(value, str):
        with suppress(ValueError):
            if least <= (meant := float(value.replace(",", ".").rstrip("% "))) <= most:
                advice = f" Write {meant:g}, without quotes."
    given = json.dumps(value, default=str, ensure_ascii=False)[:40]
    raise file.fault(key, f"{key} cannot be {given}. It takes a number from {least:g} to {most:,g}{or_else}.{advice}")


def _due(file: AssignmentFile, value: object) -> datetime | None:
    if value is None:
        return None
    if isinstance(value, str):
        with suppress(ValueError):
            value = (datetime if ":" in value else date).fromisoformat(value.strip().replace("Z", "+00:00"))
    if not isinstance(value, date) or not 1970 < value.year < 9999:
        raise file.fault("due", "due is a date and a time with its zone, such as due = 2027-02-12T23:59:00-05:00.")
    due = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59))
    if not due.tzinfo:  # a container's or a server's zone is often not the class's
        local = due.astimezone()
        raise file.fault(
            "due",
            "due needs a time and its offset from UTC, or the deadline would depend on the machine. "
            f"If your class is in this machine's time zone, {local.tzname()}, that is due = {local.isoformat()}.",
        )
    return due


def _late(file: AssignmentFile, value: object) -> LateRule | None:
    if value is None:
        return None
    most = {"percent_per_day": 100, "grace_minutes": 365 * 24 * 60}
    table = _known(file, _table(file, "late", value, "percent_per_day = 10"), most, " under [late]")
    return LateRule(**{key: _number(file, key, each, 0, most[key]) for key, each in table.items()})
