"""student.ipynb, where the student's work is in the cells. A check marks what the grader would read from them."""

import copy
import importlib.util
import json
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.data.ids import by_unit
from autograder.data.libraries import distribution
from autograder.data.listings import CodeLine
from autograder.data.notebooks import CodeCell, NotebookCode, Reading
from autograder.data.saved_cells import RECEIPT_TYPE, saved_cells
from autograder.explain.relocating import Relocator
from autograder.kit import ROOT, workbook
from autograder.kit.checking import Kit, Verdict
from autograder.kit.handed_out import HandedOut
from autograder.kit.lessons import LessonCell
from autograder.kit.live_cells import LiveCells
from autograder.kit.work import WorkOnDisk
from autograder.runner.notebook.exports import text_of_script

_NOT_THERE = re.compile("FileNotFoundError|PermissionError|cannot be used here")
_running: list["WorkInCells"] = []


class WorkInCells(WorkOnDisk):
    def __init__(self, shell: Any) -> None:
        super().__init__(names=shell.user_ns)
        self.cells, self.handed_out = LiveCells(shell), HandedOut(ROOT)
        self._code: NotebookCode | None = None
        self._reading = Reading()

    def _fresh_kit(self) -> Kit:
        cells = [self.handed_out.cell(*cell) for cell in self.cells.labelled()]
        if (code := NotebookCode(self.cells.name, cells)) != self._code:
            self._code, self._reading = code, self.handed_out.read([code])
        return Kit(ROOT, files={}, reading=self._reading)

    def shown(self, verdict: Verdict) -> Verdict:
        verdict = copy.deepcopy(verdict)  # a cell's label changes each time that it is run
        Relocator(self._reading.modules).exercise(verdict.result)
        return verdict

    def notes(self, kit: Kit, verdict: Verdict) -> list[str]:
        name, module = verdict.result.name, self._reading.modules[verdict.result.name.unit]
        notes = [note for note in module.notes if not verdict.passes or re.search(rf"\b{name.function}\b", note)]
        notes += [] if verdict.passes else map(Relocator(self._reading.modules).text, verdict.notes)
        notes += [
            f"{name.function} uses {used}, which the kernel remembers but no cell of yours defines, so the grader "
            "will not have it. Use the function's own arguments, or define it in a cell."
            for used in module.missing.get(name, ())
            if used in self._names
        ]
        if name in module.doubts:
            notes.append(f"{name.function} {module.doubts[name]}")
        if _NOT_THERE.search(" ".join([*notes, *(each.failure.got for each in verdict.result.checks if each.failure)])):
            notes.append("The grader gets this notebook alone: no file beside it, and no library outside the task.")
        return list(dict.fromkeys(notes))

    def place(self, filename: str, line: int) -> str:
        if not super().place(filename, line):
            return ""
        file = Path(filename).relative_to(ROOT / "exercises").as_posix()
        return _in_words(Relocator(self._reading.modules).place(file, line))

    def to_do(self, verdict: Verdict) -> str:
        name = verdict.result.name
        place = next(iter(verdict.result.lines), self._reading.modules[name.unit].defined_at.get(name))
        if not place:
            return f"Run the cell that defines {name.function}, and check again."
        return f"Edit {_in_words(place)}, run that cell, and check again."

    def when_all_pass(self, is_whole: bool) -> str:
        if not is_whole:
            return "These pass."
        saved = [self.handed_out.cell(cell.source, cell.number or 0) for cell in self.cells.saved]
        is_behind = saved and self.handed_out.read([NotebookCode("", saved)]).files != self._reading.files
        next_step = "The saved file lacks your latest code: save" if is_behind else "Save"
        text = f"All public checks pass; hidden ones decide the mark. {next_step} this notebook, and hand it in."
        return text + f"\nQuestions with no saved answer yet: {self.cells.unanswered}." * bool(self.cells.unanswered)

    def record(self, kit: Kit, verdicts: list[Verdict]) -> None:
        """In the cell's output, since nothing but the notebook is handed in."""
        from IPython.display import display

        receipt = json.loads(kit.write_receipt())
        if passed := [verdict.result.name for verdict in verdicts if verdict.passes]:
            receipt["exercises"] = {name: receipt["exercises"][name] for name in passed}
            display({RECEIPT_TYPE: receipt, "text/plain": ""}, raw=True)


def start() -> None:
    """Set up the running notebook. Doing so again changes nothing."""
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    _running[:] = _running or [_following(shell)]
    [work], names = _running, shell.user_ns
    if re.search(r"__file__|from \.", "".join(work.handed_out.stubs.values())):  # a stub that counts on being a module
        names.update(__file__=str(ROOT / "exercises" / "notebook.py"), __package__="exercises")
    kit = Kit(ROOT, files={})
    for unit in by_unit(kit.exercises):
        names.setdefault(unit, _view(unit, names))
    libraries = {"matplotlib", *(library for each in kit.exercises.values() for library in each.libraries)}
    if absent := sorted(distribution(each) for each in libraries if not importlib.util.find_spec(each)):
        print(f"Run this in a new cell, to install what is missing: %pip install {' '.join(absent)}", file=sys.stderr)
    print(f"Ready: {len(kit.exercises)} exercises.")


def _following(shell: Any) -> WorkInCells:
    work = WorkInCells(shell)
    lessons = workbook.set_up(shell, work, work.cells.note)

    def lesson(line: str, cell: str) -> None:
        unit, *words = line.split() or [""]
        lessons.run(LessonCell(unit, words[1:], cell))  # %%lesson UNIT needs NAME ...

    shell.register_magic_function(lesson, "cell")
    return work


def kit_of(name: str) -> Kit:
    """For snippets: the running notebook's work or, outside one, that of this file in the kit's folder."""
    if _running:
        return _running[0].kit()
    handed_out, text = HandedOut(ROOT), text_of_script((ROOT / name).read_bytes())
    cells = [CodeCell(text)]
    if name.lower().endswith(".ipynb"):
        saved = enumerate(saved_cells(json.loads(text)), 1)
        cells = [handed_out.cell(cell.source, number) for number, cell in saved if cell.is_code]
    return Kit(ROOT, reading=handed_out.read([NotebookCode(name, cells)]))


def _view(unit: str, names: dict[str, Any]) -> ModuleType:
    """So that `cells.sigmoid`, and an import from exercises.cells, give the student's function and not the stub."""

    def look_up(name: str) -> Any:
        if name.startswith("__") or name not in names:
            raise AttributeError(f"no cell that has been run defines {name}")
        return names[name]

    module = sys.modules[f"exercises.{unit}"] = ModuleType(f"exercises.{unit}")
    vars(module)["__getattr__"] = look_up
    setattr(importlib.import_module("exercises"), unit, module)
    return module


def _in_words(place: CodeLine) -> str:
    return f"cell {place.cell}, line {place.line}" if place.cell else str(place)
