"""Finds the code to mark among a submission's modules, notebooks and scripts.

Here a student's code is only searched as text. A judge has the notebooks and scripts parsed in a confined process.
"""

from collections.abc import Iterator, Mapping

from autograder.judge import (
    CodeCell,
    Ground,
    Hold,
    Job,
    Judges,
    Modules,
    NotebookCode,
    Reading,
    Release,
    defining,
    find_modules,
    is_export,
    is_python,
    merged_receipt,
    module_name,
    text_of_script,
    without_setup,
)
from rnnlab.intake.handed_in import HandedIn
from rnnlab.intake.nodes import Unreadable
from rnnlab.intake.notebook_files import SUFFIX, cells_in
from rnnlab.intake.released import released
from rnnlab.intake.unmarked_work import holds_for_unmarked_work, imported_names, unfinished_in


def require_modules(release: Release, files: HandedIn, judges: Judges | None = None) -> Modules:
    """Raises Unreadable if there are none: the wrong upload is not a zero. `judges` are needed to read notebooks."""
    modules = find_work(release, files, judges)
    if not modules.files and not modules.undecided and not modules.holds and (judges or not modules.notebooks):
        causes = [each.cause for each in files.unread + files.links]
        causes += [f"{path} defines none of the exercises" for path in files if path.endswith(SUFFIX)]
        raise Unreadable("; ".join([f"it holds none of the modules, such as {release.units[0]}.py", *causes[:1]]))
    if not modules.files and modules.holds and all(hold.ground is Ground.UNREADABLE for hold in modules.holds):
        raise Unreadable("; ".join(hold.cause for hold in modules.holds))
    modules.holds += holds_for_unmarked_work(release, files, modules)
    if judges and files.unread_notebooks:
        cause = files.unread_notebooks[0]
        modules.notes.append(cause)
        modules.reading.doubts |= dict.fromkeys(release.manifest.points, f"may have other code, since {cause}")
        if not any(cause in hold.cause for hold in modules.holds):
            modules.holds.append(Hold(Ground.UNREADABLE, f"there may be other work, since {cause}"))
    return modules


def find_work(release: Release, files: Mapping[str, bytes], judges: Judges | None) -> Modules:
    """Without `judges`, notebooks and scripts are listed and not read. That tells whether the work has changed."""
    exercises = release.manifest.points
    scripts = {path: without_setup(text_of_script(data)) for path, data in sorted(files.items()) if is_python(path)}
    placed = tuple(f"/exercises/{unit}.py" for unit in release.units)
    exports = {path for path, text in scripts.items() if is_export(text) and not f"/{path}".endswith(placed)}
    others = {path: data for path, data in files.items() if path not in exports}
    modules = find_modules(others, exercises)
    notebooks = [*_notebooks(release, files, modules), *_scripts(release, scripts, exports, modules)]
    if notebooks and judges:
        reading = judges.run(Job(modules.files, notebooks=notebooks)).reading or Reading()
        reading.modules = {name: each for name, each in reading.modules.items() if name not in modules.undecided}
        replaced = {unit: each.path for unit, each in reading.modules.items() if unit in modules.files}
        modules = find_modules(others, exercises, reading)
        modules.notes += [f"{unit} was marked from {path}, not from {unit}.py" for unit, path in replaced.items()]
        paths = dict.fromkeys(each.path for each in reading.modules.values() if each.path.endswith(SUFFIX))
        if shown := [receipt for path in paths for cell in cells_in(files[path]) for receipt in cell.receipts]:
            modules.receipt = merged_receipt([modules.receipt, *shown])
    modules.notebooks = notebooks
    return modules


def all_code_in(files: Mapping[str, bytes]) -> Iterator[NotebookCode]:
    """Each notebook and script, where there is no release to tell the course's own from the student's."""
    for path, data in sorted(files.items()):
        if path.endswith(SUFFIX):
            yield NotebookCode(
                path, [CodeCell(each.source, at) for at, each in enumerate(cells_in(data), 1) if each.is_code]
            )
        elif is_python(path):
            yield NotebookCode(path, [CodeCell(text := text_of_script(data))], plain=not is_export(text))


def _notebooks(release: Release, files: Mapping[str, bytes], modules: Modules) -> Iterator[NotebookCode]:
    """Those with code of the student's for an exercise or, where there is no module, with its stub."""
    ours, defines = released(release), defining([name.function for name in release.manifest.points])
    for path in sorted((path for path in files if path.endswith(SUFFIX)), key=lambda path: (len(path), path)):
        saved = enumerate(cells_in(files[path]), 1)
        cells = [CodeCell(each.source, number, ours.has(each.source)) for number, each in saved if each.is_code]
        if any(defines.search(cell.source) for cell in cells if not (cell.given and modules.files)):
            yield NotebookCode(path, cells)


def _scripts(release: Release, scripts: dict[str, str], exports: set[str], modules: Modules) -> Iterator[NotebookCode]:
    """A unit's own file, or a copy of it, counts only for what the other units' files lack."""
    defines, unfinished = defining([name.function for name in release.manifest.points]), None
    for path, text in scripts.items():
        if released(release).has(text) or not defines.search(text):
            continue
        if path not in exports and (units := [unit for unit in release.units if unit in module_name(path)]):
            unfinished = unfinished_in(release, modules) if unfinished is None else unfinished
            lacking = [name.function for name in unfinished if name.unit not in units]
            if not lacking or not defining(lacking).search(text):
                continue
        elif path not in exports and module_name(path) in imported_names(modules):
            continue
        yield NotebookCode(path, [CodeCell(text)], plain=path not in exports)
