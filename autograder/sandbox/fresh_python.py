"""Starts one of the engine's modules in a fresh interpreter, with nothing of the user's environment."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

_FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "PYTHONUTF8": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OMP_THREAD_LIMIT": "1",  # whatever the code asks for: the number of cores should move no digit
    "KMP_AFFINITY": "disabled",
    "MALLOC_ARENA_MAX": "1",  # or each thread would take 64 MB of the memory limit
    "VECLIB_MAXIMUM_THREADS": "1",
}
# The interpreter and NumPy may need these to start, or to compute rightly on this processor.
_KEPT = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "TMPDIR")

ENGINE_ROOT = Path(__file__).resolve().parents[2]  # the folder that holds the package


def start(
    module: str, *arguments: object, env: dict[str, str] | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    # The working folder stays off the path: it may hold a student's numpy.py.
    folders = [*(Path(folder).resolve() for folder in sys.path), ENGINE_ROOT]
    path = os.pathsep.join(dict.fromkeys(str(f) for f in folders if f == ENGINE_ROOT or f != Path.cwd()))
    kept = {name: os.environ[name] for name in _KEPT if name in os.environ}
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, env=kept | _FIXED | {"PYTHONPATH": path} | (env or {}), cwd="/", **options)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
