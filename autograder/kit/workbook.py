"""What a workbook calls: the public checks, and the student's modules as they are on disk at this moment."""

import contextlib
import inspect
import io
import os
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.data.attempts import Stop
from autograder.data.ids import ExerciseId, by_unit
from autograder.data.status import Status
from autograder.data.text import printable
from autograder.kit.checking import Kit
from autograder.kit.scoreboard import Line, exercise_lines, place_to_edit, scoreboard
from autograder.runner.surroundings import text_of

ROOT = Path(__file__).resolve().parents[2]
_latest: list[Kit] = []


def check(name: str) -> None:
    """Run one exercise's public checks. A failure goes to stderr: `nbgrader validate` sees it, and Run All goes on."""
    kit, exercise = _kit(), ExerciseId(name)
    with _silenced():
        verdict = kit.check(exercise)
        printed = kit.printed(exercise)
    kit.write_receipt()
    lines = [_shown(line) for line in exercise_lines(verdict, printed=printed, highlighted=_has_colour())]
    if verdict.result.status is Status.PASSED:
        print(*lines)
        return
    lines += [f"      Note: {printable(note, 400)}" for note in dict.fromkeys(kit.file_notes + verdict.notes)]
    lines.append(f"      Edit {place_to_edit(verdict)}, and save it.")
    print("\n".join(lines), file=sys.stderr)


def standing(unit: str) -> None:
    """Print the unit's scoreboard."""
    kit = _kit()
    names = _exercises(kit, unit)
    _unsolved(kit, names)
    kit.write_receipt()
    for line in scoreboard([kit.check(name) for name in names], kit.notes, complete=False, highlighted=_has_colour()):
        print(_shown(line))


def start(unit: str) -> None:
    """Give the notebook its `%%needs` magic, and keep the unit's module fresh in the student's own cells."""
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()

    def needs(line: str, cell: str) -> None:
        if not os.environ.get("NBGRADER_VALIDATING"):  # validation reads the checks alone, and must not wait
            names = [ExerciseId.within(unit, name) for name in line.split()]
            _run_if_solved(names, shell.transform_cell(cell), shell.user_ns)

    def reload(about_to_run: Any) -> None:
        code = about_to_run.raw_cell
        if not code.startswith("%%needs") and re.search(rf"""(?<![\w."']){unit}\.""", code):
            kit = _kit()
            _unsolved(kit, _exercises(kit, unit)[:1])  # a check finds the top-level lines that never finish
            with contextlib.suppress(Stop, ModuleNotFoundError):
                shell.user_ns[unit] = _module(kit, unit)

    for earlier in shell.events.callbacks["pre_run_cell"][:]:  # the setup cell may be run twice
        if earlier.__module__ == __name__:
            shell.events.unregister("pre_run_cell", earlier)
    shell.events.register("pre_run_cell", reload)
    shell.register_magic_function(needs, "cell")
    shell.user_ns["experiment"] = experiment


def experiment(name: str, **options: Any) -> Any:
    """Run an experiment on the student's modules, draw its plot and return its results."""
    import experiments

    module, kit = experiments.load(name), _kit()
    parameters = inspect.signature(module.run).parameters.values()
    modules = [_module(kit, each.name) for each in parameters if each.kind is not each.KEYWORD_ONLY]
    results = module.run(*modules, **options | (getattr(module, "QUICK_OPTIONS", {}) if experiments.QUICK else {}))
    module.plot(results)
    return results


def _has_colour() -> bool:
    """A notebook shows a terminal's colours. `nbgrader validate` passes the text on to wherever it is run."""
    return "ipykernel" in sys.modules and not (os.environ.get("NO_COLOR") or os.environ.get("NBGRADER_VALIDATING"))


def _shown(line: Line) -> str:
    return line.fit_for("utf-8", _has_colour())


def _kit() -> Kit:
    """The files as they are now. Verdicts are kept for as long as no file changes."""
    fresh = Kit(ROOT)
    if not _latest or _grounds(_latest[0]) != _grounds(fresh):
        _latest[:] = [fresh]
    return _latest[0]


def _grounds(kit: Kit) -> object:
    return kit.modules.files, kit.modules.data, kit.file_notes


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        yield


def _exercises(kit: Kit, unit: str) -> list[ExerciseId]:
    return by_unit(kit.exercises)[unit]


def _unsolved(kit: Kit, names: list[ExerciseId]) -> list[ExerciseId]:
    with _silenced():
        return [name for name in names if kit.check(name).result.status is not Status.PASSED]


def _module(kit: Kit, unit: str) -> ModuleType:
    session = kit.session(kit.exercises[_exercises(kit, unit)[0]])
    with contextlib.closing(session), _silenced():
        session.load()
        return session.loader.module(unit)


def _run_if_solved(names: list[ExerciseId], cell: str, namespace: dict[str, Any]) -> None:
    import experiments

    kit = _kit()
    if unknown := [name for name in names if name not in kit.exercises]:
        print(f"Not run: this kit has no exercise {unknown[0]}.")
        return
    if unsolved := _unsolved(kit, names):
        print(f"Waiting for {', '.join(name.function for name in unsolved)}. ", end="")
        print(f"Once {'it passes' if len(unsolved) == 1 else 'they pass'} the checks, run this cell again.")
        return
    try:
        namespace.update({unit: _module(kit, unit) for unit in by_unit(names)})
        exec(compile("\n" + cell, "<this cell>", "exec"), namespace)  # the first line was the magic's
        return
    except experiments.CannotRun as error:
        print(f"Not run: {error}")
    except ModuleNotFoundError as error:
        print(f"Not run: this cell {experiments.how_to_install(error)}")
    except (Exception, SystemExit, Stop) as error:
        print(f"Stopped by {type(error).__name__}{_place(error)}: {printable(text_of(error))}")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")  # half a plot would mislead


def _place(error: BaseException) -> str:
    """The innermost line of the student's own files, or else of the cell."""
    frames = traceback.extract_tb(error.__traceback__)
    if own := [frame for frame in frames if Path(frame.filename).is_relative_to(ROOT / "exercises")]:
        return f" in {own[-1].name} (exercises/{Path(own[-1].filename).name}, line {own[-1].lineno})"
    lines = [frame.lineno for frame in frames if frame.filename == "<this cell>"]
    return f" at line {lines[-1]} of this cell" if lines else ""
