"""Builds each notebook afresh from the released one, taking only answers, own cells and plots from the student's."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from rnnlab.nbgrader.cells import ADDED, Cell, Notebook, answers_in, grade_id, is_answer
from rnnlab.nbgrader.handed_in import StudentCell, notebook_paths, read_cells
from rnnlab.nbgrader.leftovers import drop_leftovers
from rnnlab.nbgrader.markup import literal, safe_markdown


@dataclass
class Rebuilt:
    cells: list[Cell] = field(default_factory=list)
    answered: set[str] = field(default_factory=set)  # grade ids
    notes: list[str] = field(default_factory=list)  # for the student and the marker
    unread: bool = False  # a file that may hold answers cannot be read


class Workbook:
    """A released notebook, and the student's versions of it."""

    def __init__(self, name: str, notebook: Notebook) -> None:
        drop_leftovers(notebook)  # an earlier rnnlab may have released it
        self.name, self.notebook = name, notebook
        self.cells: list[Cell] = notebook["cells"]
        places = list(enumerate(self.cells))
        self._by_grade_id = {grade_id(cell): place for place, cell in places if grade_id(cell)}
        self._by_id = {cell["id"]: place for place, cell in places if "id" in cell}
        self._by_text = {cell["source"]: place for place, cell in places if not is_answer(cell)}

    def rebuilt(self, own: Path | None, others: Mapping[Path, list[StudentCell] | None]) -> Rebuilt:
        """From the file of this name and its copies among the `others`. No answer in any of them is left out."""
        cells = read_cells(own) if own else None
        copies = {path: self._merge(copy) for path, copy in others.items() if copy and self._is_copy(copy)}
        result = self._merge(cells or [])
        if not result.answered and copies:
            path = max(copies, key=lambda path: len(copies[path].answered))
            if cells is None or copies[path].answered:
                result = copies.pop(path)
                result.notes.append(f"{path.name} was read as {self.name}.ipynb")
        elif cells is None and not own:
            result.notes.append(f"{self.name}.ipynb was not handed in, so it shows no written answers or plots")
        for path, copy in copies.items():
            _add_answers(result, copy, path.name)
        named_alike = [path for path in others if self.name.lower() in path.name.lower()]
        unread = [own] if own and cells is None else []
        for path in unread + [path for path in named_alike if others[path] is None]:
            result.notes.append(f"{path.name} cannot be read, so its written answers and plots are not shown")
            result.unread = True
            result.answered = {grade_id(cell) for cell in self.cells if is_answer(cell)}  # they may yet be rescued
        return result

    def _is_copy(self, cells: list[StudentCell]) -> bool:
        names = (name for cell in cells for name in (cell.grade_id, cell.id))
        return any(name.startswith(f"{self.name}-") and name in self._by_grade_id for name in names)

    def _place(self, cell: StudentCell) -> int | None:
        by_id = self._by_id.get(cell.id)
        unchanged = by_id is not None and self.cells[by_id]["source"] == cell.text
        # The text comes before the id, since a corrected release may have numbered its cells anew.
        places = self._by_grade_id.get(cell.grade_id), by_id if unchanged else self._by_text.get(cell.text), by_id
        return next((place for place in places if place is not None), None)

    def _merge(self, cells: list[StudentCell]) -> Rebuilt:
        versions: dict[int, list[StudentCell]] = defaultdict(list)
        added: dict[int, list[StudentCell]] = defaultdict(list)  # by the released cell that they follow
        last = -1
        for cell in cells:
            if (place := self._place(cell)) is not None:
                versions[last := place].append(cell)
            elif cell.text.strip():
                added[last].append(cell)
        result = Rebuilt([_shown(cell) for cell in added[-1]])
        for place, released in enumerate(self.cells):
            own, after = versions[place], added[place]
            if is_answer(released):
                written = [cell for cell in own if cell.text.strip() not in ("", released["source"].strip())]
                if written or after or added[place - 1]:  # an answer beside its cell is for the marker to judge
                    result.answered.add(grade_id(released))
                result.cells.append(_answer(released, written))
            elif grade_id(released) or not own or (own[0].text == released["source"] and "outputs" not in released):
                saved = {"outputs": own[0].plain_outputs(released["source"])} if own and _runs(released) else {}
                result.cells.append(released | saved)
            else:
                result.cells += [_shown(cell, released["source"]) for cell in own]
            result.cells += map(_shown, after)
        return result


def rebuild_all(workbooks: Mapping[str, Workbook], folder: Path, files: list[Path]) -> dict[str, Rebuilt]:
    """Each workbook as the student in `folder` left it, as far as that can be told."""
    own = {name: folder / f"{name}.ipynb" for name in workbooks}
    others = {path: read_cells(path) for path in notebook_paths(files) if path not in own.values()}
    return {name: workbooks[name].rebuilt(path if path in files else None, others) for name, path in own.items()}


def _add_answers(page: Rebuilt, copy: Rebuilt, file: str) -> None:
    """Show what a copy says otherwise below each answer. A file's date does not tell which is the newer."""
    shown, added = answers_in(page.cells), False
    for name, cells in answers_in(copy.cells).items():
        seen = {cell["source"] for cell in shown[name]}
        new = [cell for cell in cells if cell["source"] not in seen and cell["source"].strip()]
        if name in copy.answered and new:
            place = next(place for place, cell in enumerate(page.cells) if cell is shown[name][-1]) + 1
            page.cells[place:place] = [text_cell(literal(f"In {file}:")), *map(_ungraded, new)]
            page.answered.add(name)
            added = True
    if added:
        page.notes.append(f"{file} has other written answers, which are shown too")


def _ungraded(cell: Cell) -> Cell:
    return (
        new_code_cell(cell["source"], id=ADDED, outputs=cell["outputs"]) if _runs(cell) else text_cell(cell["source"])
    )


def _runs(cell: Cell) -> bool:
    return cell["cell_type"] == "code"


def _shown(cell: StudentCell, released_source: str = "") -> Cell:
    if cell.cell_type == "code":
        return new_code_cell(cell.text, id=ADDED, outputs=cell.plain_outputs(released_source))
    return text_cell(safe_markdown(cell.text, cell.pictures()))


def _answer(released: Cell, written: list[StudentCell]) -> Cell:
    if not written:
        return dict(released)
    text = "\n\n".join(dict.fromkeys(cell.text for cell in written))
    if _runs(released):
        return released | {"source": text, "outputs": [each for cell in written for each in cell.plain_outputs()]}
    pictures = {name: kinds for cell in written for name, kinds in cell.pictures().items()}
    return released | {"source": safe_markdown(text, pictures)}


def text_cell(source: str) -> Cell:
    return new_markdown_cell(source, id=ADDED)
