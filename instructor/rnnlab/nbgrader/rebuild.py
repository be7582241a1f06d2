"""Builds each notebook afresh from the released one, taking only answers, own cells and plots from the student's."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rnnlab.nbgrader.cells import Cell, Notebook, grade_id, is_answer
from rnnlab.nbgrader.handed_in import StudentCell, notebook_paths, read_cells
from rnnlab.nbgrader.markup import safe_markdown


@dataclass
class Rebuilt:
    cells: list[Cell] = field(default_factory=list)
    answered: set[str] = field(default_factory=set)  # grade ids
    notes: list[str] = field(default_factory=list)  # for the student and the marker


class Workbook:
    """A released notebook, and the student's versions of it."""

    def __init__(self, name: str, notebook: Notebook) -> None:
        self.name, self.notebook = name, notebook
        self.cells: list[Cell] = notebook["cells"]
        places = list(enumerate(self.cells))
        self._by_grade_id = {grade_id(cell): place for place, cell in places if grade_id(cell)}
        self._by_id = {cell["id"]: place for place, cell in places if "id" in cell}
        self._by_text = {cell["source"]: place for place, cell in places if not is_answer(cell)}

    def rebuilt(self, proper: Path | None, others: Mapping[Path, list[StudentCell]]) -> Rebuilt:
        """From the file of this name. If it holds no answers, a renamed copy among the `others` may stand in."""
        cells = read_cells(proper) if proper else None
        best = self._merge(cells or [])
        if best.answered:
            return best
        found = cells is not None
        for path, copy in others.items():
            if any(cell.grade_id.startswith(f"{self.name}-") and cell.grade_id in self._by_grade_id for cell in copy):
                rival = self._merge(copy)
                if not found or len(rival.answered) > len(best.answered):
                    best, found = rival, True
                    best.notes.append(f"{path.name} was read as {self.name}.ipynb")
        if not found:
            fault = "cannot be read" if proper else "was not handed in"
            best.notes.append(f"{self.name}.ipynb {fault}, so it shows no written answers or plots")
            if proper:  # the answers may yet be rescued from the file
                best.answered = {grade_id(cell) for cell in self.cells if is_answer(cell)}
        return best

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
                result.cells.append(released | ({"outputs": own[0].plain_outputs()} if own and _runs(released) else {}))
            else:
                result.cells += map(_shown, own)
            result.cells += map(_shown, after)
        return result


def rebuild_all(workbooks: Mapping[str, Workbook], folder: Path, files: list[Path]) -> dict[str, Rebuilt]:
    """Each workbook as the student in `folder` left it, as far as that can be told."""
    proper = {name: folder / f"{name}.ipynb" for name in workbooks}
    others = {path: read_cells(path) or [] for path in notebook_paths(files) if path not in proper.values()}
    return {name: workbooks[name].rebuilt(path if path in files else None, others) for name, path in proper.items()}


def _runs(cell: Cell) -> bool:
    return cell["cell_type"] == "code"


def _shown(cell: StudentCell) -> Cell:
    if cell.cell_type == "code":
        return code_cell(cell.text) | {"outputs": cell.plain_outputs()}
    return text_cell(safe_markdown(cell.text, cell.pictures()))


def _answer(released: Cell, written: list[StudentCell]) -> Cell:
    if not written:
        return dict(released)
    text = "\n\n".join(dict.fromkeys(cell.text for cell in written))
    if _runs(released):
        return released | {"source": text, "outputs": [each for cell in written for each in cell.plain_outputs()]}
    pictures = {name: kinds for cell in written for name, kinds in cell.pictures().items()}
    return released | {"source": safe_markdown(text, pictures)}


def code_cell(source: str) -> Cell:
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def text_cell(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}
