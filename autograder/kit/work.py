"""Where a notebook's checks find the student's work. A workbook's find it in the modules on disk."""

from collections.abc import Mapping
from pathlib import Path

from autograder.data.ids import ExerciseId
from autograder.kit import ROOT
from autograder.kit.checking import Kit, Verdict
from autograder.kit.scoreboard import ALL_PASS, place_to_edit


class WorkOnDisk:
    def __init__(self, unit: str = "", names: Mapping[str, object] = {}) -> None:
        """`names` are the kernel's."""
        self._unit, self._names = unit, names
        self._kit: Kit | None = None

    def kit(self) -> Kit:
        """With the work as it is now. Verdicts are kept for as long as it does not change."""
        fresh = self._fresh_kit()
        if not self._kit or _work_in(self._kit) != _work_in(fresh):
            self._kit = fresh
        return self._kit

    def _fresh_kit(self) -> Kit:
        return Kit(ROOT)

    def exercises(self, kit: Kit) -> list[ExerciseId]:
        return [name for name in kit.exercises if self._unit in ("", name.unit)]

    def shown(self, verdict: Verdict) -> Verdict:
        """With its lines as the student sees them."""
        return verdict

    def notes(self, kit: Kit, verdict: Verdict) -> list[str]:
        if verdict.passes:
            return []
        name = verdict.result.name
        in_a_cell = getattr(self._names.get(name.function), "__module__", None) == "__main__"
        misplaced = f"{name.function} is defined in a cell, but this workbook checks exercises/{name.unit}.py"
        return list(dict.fromkeys(kit.file_notes + verdict.notes + [misplaced] * in_a_cell))

    def place(self, filename: str, line: int) -> str:
        """Empty for code that is not the student's."""
        path = Path(filename)
        return f"{path.relative_to(ROOT).as_posix()}, line {line}" if path.is_relative_to(ROOT / "exercises") else ""

    def to_do(self, verdict: Verdict) -> str:
        return f"Edit {place_to_edit(verdict)}, and save it."

    def when_all_pass(self, is_whole: bool) -> str:
        return ALL_PASS if is_whole else "These pass. Next: pytest, to check everything"

    def record(self, kit: Kit, verdicts: list[Verdict]) -> None:
        kit.write_receipt()


def _work_in(kit: Kit) -> object:
    return kit.modules.files, kit.modules.data, kit.file_notes
