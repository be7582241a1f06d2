"""Puts together all that students get, and proves that it runs and gives nothing away."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.judge import ExerciseId, by_unit
from autograder.proof import Course, prove_kit
from rnnlab.assignment.terms import Terms
from rnnlab.files import write_tree
from rnnlab.releasing.kit import engine_files, kit_files
from rnnlab.releasing.lessons import lesson_of


def proved_kit(
    course: Course, points: dict[ExerciseId, float], terms: Terms, bank: Path, remarks: list[str], scratch: Path
) -> tuple[dict[str, bytes], bytes]:
    """The kit's files, and student.ipynb."""
    from rnnlab.releasing.hints import hint_files  # these load nbformat, which the proof need not wait for
    from rnnlab.releasing.leaks import prove_no_leak
    from rnnlab.releasing.notebook import StudentNotebook
    from rnnlab.releasing.question_outline import question_outline
    from rnnlab.releasing.workbooks import as_markdown, notebooks

    units = list(by_unit(points))
    minutes = {unit: each for unit in units if (each := lesson_of(course, unit, points).minutes)}
    hints = hint_files(course, points)
    facts = {"terms": terms, "exercises": list(points), "minutes": minutes, "has_hints": bool(hints)}
    facts |= {"title": as_markdown(terms.title), "course_name": as_markdown(terms.course)}
    kit = kit_files(course, units, **facts) | engine_files(bank) | hints
    write_tree(scratch / "kit", kit)
    with ThreadPoolExecutor(1) as meanwhile:
        replaying = meanwhile.submit(prove_kit, scratch / "kit", scratch)
        workbooks = notebooks(course, points, remarks, terms)
        kit |= workbooks | question_outline(workbooks)
        notebook = StudentNotebook(course, points, terms, facts)
        kit |= notebook.kit_files()
        prove_no_leak(course, units, kit)  # the notebook holds nothing but what the kit does
        whole = notebook.to_bytes(kit, remarks)
        replaying.result()
    return kit, whole
