"""The points of an assignment's exercises and questions."""

from collections.abc import Mapping

from autograder.judge import ExerciseId, by_unit, total
from autograder.proof import apportion
from rnnlab.assignment.choice import Choice
from rnnlab.assignment.file import AssignmentFile


def assign_points(
    file: AssignmentFile, choice: Choice, usual: Mapping[ExerciseId, float], questions: int
) -> tuple[dict[ExerciseId, float], float]:
    """The points of each exercise, and those of one question."""
    points = {name: choice.points.get(name, worth) for name, worth in usual.items()}
    for unit, names in by_unit(usual).items():
        if unit in choice.points:
            sharing = [name for name in names if name not in choice.points]
            taken = total([points[name] for name in names if name not in sharing])
            left = total([choice.points[unit], -taken])
            clash = f"{unit} has {choice.points[unit]:g} points, but the lines for its exercises add up to {taken:g}"
            if sharing and left <= 0:
                raise file.fault(unit, f"{clash}, which leaves none for the others.")
            if not sharing and left:
                raise file.fault(unit, f"{clash}.")
            points |= zip(sharing, apportion(left, [points[name] for name in sharing]), strict=True)
    each = file.question_points if questions else 0.0
    if file.terms.total is None:
        return points, each
    for_code, for_questions = sum(points.values()), questions * each
    scaled = each * file.terms.total / (for_code + for_questions)
    # The exercises take up what rounding leaves over, so a question keeps more digits where that would be felt.
    each = round(scaled, 2) if scaled >= 0.1 and for_code >= for_questions else float(f"{scaled:.4g}")
    left = total([file.terms.total, -questions * each])
    if left <= 0:
        raise file.fault("questions", "the questions leave no points for the exercises.")
    return dict(zip(points, apportion(left, list(points.values())), strict=True)), each
