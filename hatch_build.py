"""Puts the built-in course into the wheel, as data. An editable install reads it from the checkout."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseAsData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for folder in ("exercises", "solutions", "grading_tests"):
                build_data["force_include"][folder] = f"rnnlab/built-in/{folder}"
