"""A release as an assignment of a stock nbgrader course. The course's nbgrader_config.py calls `plug_in`."""

from functools import cache
from importlib import import_module
from typing import Any


def plug_in(config: Any) -> None:
    """Under this configuration, have the engine grade the assignments that `rnnlab nbgrader` added."""
    # The switch is in the configuration: nbgrader drops it with all the rest if the file fails further down.
    config.RnnLab.enabled = True
    _take_over("GenerateAssignment", "generate", "GuardedGenerate")
    _take_over("Autograde", "autograde", "EngineAutograde")


@cache  # nbgrader reads its configuration many times
def _take_over(name: str, module: str, subclass: str) -> None:
    """Have a converter start as our subclass of it when it is asked for one of our assignments.

    nbgrader has no setting for the class of a converter, and it drops a submission that has no notebook before any of
    its hooks runs.
    """
    stock = getattr(import_module("nbgrader.converters"), name)
    stock_start = stock.start

    def start(converter: Any) -> None:
        from rnnlab.nbgrader.assignment import asked_for

        if type(converter) is stock and converter.config.RnnLab.get("enabled") and asked_for(converter.coursedir):
            converter.__class__ = getattr(import_module(f"{__name__}.{module}"), subclass)
        stock_start(converter)

    stock.start = start
