"""An exercise's id."""

from collections.abc import Iterable


class ExerciseId(str):
    """Written "unit.function" wherever people or files name an exercise."""

    __slots__ = ()

    @classmethod
    def of(cls, unit: str, function: str) -> "ExerciseId":
        return cls(f"{unit}.{function}")

    @classmethod
    def within(cls, unit: str, name: str) -> "ExerciseId":
        """An id as it is written inside a unit, which may leave out its own name."""
        return cls(name) if "." in name else cls.of(unit, name)

    @property
    def unit(self) -> str:
        return self.partition(".")[0]

    @property
    def function(self) -> str:
        return self.partition(".")[2]


def by_unit(exercises: Iterable[ExerciseId]) -> dict[str, list[ExerciseId]]:
    units: dict[str, list[ExerciseId]] = {}
    for exercise in exercises:
        units.setdefault(exercise.unit, []).append(exercise)
    return units
