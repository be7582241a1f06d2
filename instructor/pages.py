"""The feedback page and the class report."""

from autograder.results import Result


def feedback(result: Result) -> str:
    return ""


def report(results: list[Result], points: dict[str, float]) -> str:
    return ""
