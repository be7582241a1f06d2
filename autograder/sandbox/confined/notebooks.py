"""Makes modules of a submission's notebooks. It parses their code, and runs none of it."""

import gc
import json
import sys
from dataclasses import asdict
from typing import Any

from autograder.data.ids import ExerciseId
from autograder.data.notebooks import CodeCell, NotebookCode
from autograder.runner.notebook.rivals import read_notebooks


def read(job: list[Any]) -> str:
    """The reading as JSON, or null if it takes IPython and the parent has not loaded that."""
    gc.disable()  # syntax trees are many objects and no garbage
    sys.modules.setdefault("IPython", None)  # type: ignore[arg-type]
    sent, stubs, exercises, modules = job
    notebooks = [NotebookCode(**each | {"cells": [CodeCell(**cell) for cell in each["cells"]]}) for each in sent]
    try:
        return json.dumps(asdict(read_notebooks(notebooks, stubs, map(ExerciseId, exercises), modules)))
    except ImportError:
        return json.dumps(None)
