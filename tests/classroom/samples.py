"""Synthetic submissions for the unit `parameters`."""

import csv
import io
import warnings
import zipfile

from tests.support import edited, solved

LAYER, MODEL = "parameters.recurrent_parameters", "parameters.model_parameters"

RIGHT = solved(["parameters"])["parameters.py"]
STUB = solved(["parameters"], "exercises")["parameters.py"]
HALF = edited({"parameters.py": RIGHT}, MODEL, first="raise NotImplementedError")["parameters.py"]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` is a dict, or pairs if a name comes twice."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return buffer.getvalue()


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def grades(out):
    return {row["student"]: row for row in rows(out / "grades.csv")}


def scores(out):
    return {student: float(row["score"]) if row["score"] else None for student, row in grades(out).items()}


def override(out, *lines):
    (out / "overrides.csv").write_text("\n".join(["student,exercise,score,reason", *lines, ""]), encoding="utf-8")
