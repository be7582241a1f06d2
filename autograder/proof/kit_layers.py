"""The part of the engine that students get."""

from autograder.sandbox.fresh_python import ENGINE_ROOT

KIT_LAYERS = ("data", "runner", "checks", "explain", "kit")


def kit_engine() -> dict[str, bytes]:
    """The files by their path in the kit."""
    patterns = ["autograder/*.py", *(f"autograder/{layer}/**/*.py" for layer in KIT_LAYERS)]
    paths = sorted(path for pattern in patterns for path in ENGINE_ROOT.glob(pattern))
    return {path.relative_to(ENGINE_ROOT).as_posix(): path.read_bytes() for path in paths}
