"""`rnnlab experiment`: lists a course's experiments, or runs one on the reference."""

import argparse
import ast
import importlib
import inspect
import io
import re
import typing
from importlib import util
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from autograder.course import Course, definitions, parse
from autograder.errors import Unusable
from autograder.interpreter import ENGINE_ROOT
from instructor.files import read_tree, write_file
from instructor.terminal import say

FOLDER = "exercises/experiments"


class Experiment(NamedTuple):
    name: str
    path: Path
    summary: str
    units: list[str]  # whose modules it runs on


def experiments(course: Course) -> dict[str, Experiment]:
    """The experiments in the order of the course. They are read as text, so none is imported."""
    order = {unit.name: unit.order for unit in course.units()}
    found = [_describe(path) for path in sorted((course.root / FOLDER).glob("[!_.]*.py"))]
    found.sort(key=lambda each: max((order.get(unit, 0) for unit in each.units), default=0))
    return {each.name: each for each in found}


def _describe(path: Path) -> Experiment:
    tree = parse(path)
    run = definitions(tree).get("run")
    if not isinstance(run, ast.FunctionDef) or "plot" not in definitions(tree):
        raise Unusable(f"The experiment {path} needs functions `run` and `plot`. A helper's name starts with `_`.")
    summary = (ast.get_docstring(tree) or "").partition("\n")[0]
    return Experiment(path.stem.replace("_", "-"), path, summary, [each.arg for each in run.args.args])


def experiment_files(course: Course, units: list[str]) -> dict[str, bytes]:
    """For the kit: the experiments that these units can run, and the helpers and data that those name."""
    files = read_tree(course.root / FOLDER, "*")
    chosen = [each.path.name for each in experiments(course).values() if set(each.units) <= set(units)]
    for name in chosen:
        words = set(re.findall(r"\w+", files[name].decode(errors="replace"))) if name.endswith(".py") else set()
        chosen += [other for other in files if other[0] == "_" and Path(other).stem in words and other not in chosen]
    frame = files.get("__init__.py") or (ENGINE_ROOT / FOLDER / "__init__.py").read_bytes()
    # Outside exercises/, so that they are neither handed in nor taken for the student's work.
    return {f"experiments/{name}": files[name] for name in chosen} | {"experiments/__init__.py": frame}


def experiment_command(root: Path | None, words: list[str]) -> None:
    course = Course((root or ENGINE_ROOT).resolve())
    if not words or words[0] in ("-h", "--help"):
        _list(course)
    elif words[0].startswith("-"):
        raise Unusable(f"Name the experiment first: rnnlab experiment NAME {words[0]}")
    else:
        _run(course, words[0], words[1:])


def _list(course: Course) -> None:
    found = experiments(course)
    for each in found.values():
        say(f"{each.name:<{max(map(len, found))}}  {each.summary}")
    say("\nRun one with: rnnlab experiment NAME. See its options with: rnnlab experiment NAME --help")


def _run(course: Course, name: str, arguments: list[str]) -> None:
    found = experiments(course)
    chosen = found.get(name.lower().replace("_", "-"))
    if chosen is None:
        raise Unusable(f"There is no experiment {name!r}. The experiments are {', '.join(found) or 'none'}.")
    if absent := [unit for unit in chosen.units if not course.solution(unit).is_file()]:
        raise Unusable(f"The experiment {chosen.name} runs on the unit {absent[0]}, which the course does not have.")
    if not (course.root / FOLDER / "__init__.py").is_file():
        raise Unusable(f"The course {course.root} has no {FOLDER}/__init__.py. `rnnlab new` makes a course with one.")
    course.activate()
    frame = importlib.import_module("exercises.experiments")
    try:
        module = frame.load(chosen.name)
        options = _options(chosen, module, arguments)
        picture = options.pop("plot")
        if picture.suffix.lower() != ".png" or picture.is_dir():
            raise Unusable(f"--plot needs the name of a PNG file, such as {chosen.name}.png, and not {picture}.")
        results = module.run(*(importlib.import_module(f"solutions.{unit}") for unit in chosen.units), **options)
        _save_plot(module, results, picture)
    except frame.CannotRun as error:
        raise Unusable(str(error)) from None
    except ModuleNotFoundError as error:
        raise Unusable(f"The experiment {chosen.name} {frame.how_to_install(error)}") from None


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Unusable(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")


def _options(chosen: Experiment, module: ModuleType, arguments: list[str]) -> dict[str, Any]:
    """Each keyword-only parameter of `run` is an option."""
    parser = _Parser(f"rnnlab experiment {chosen.name}", description=module.__doc__, allow_abbrev=False)
    for name, parameter in inspect.signature(module.run, eval_str=True).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY:
            parser.add_argument(f"--{name.replace('_', '-')}", **_option(parameter))
    parser.add_argument(
        "--plot", type=Path, default=Path(f"{chosen.name}.png"), help="Where the plot goes. Default: %(default)s"
    )
    parser.add_argument("--course", metavar="PATH", help="An edited course, made by `rnnlab new`.")
    parser.add_argument("--quick", action="store_true", help="A tiny run, only to see that it works.")
    if "--quick" in arguments:
        parser.set_defaults(**getattr(module, "QUICK_OPTIONS", {}))
    options = vars(parser.parse_args(arguments))
    if options.pop("quick"):
        say("This is a quick run: what it trains is too small to show the finding.\n", "yellow")
    del options["course"]
    return options


def _option(parameter: inspect.Parameter) -> dict[str, Any]:
    kind, text = parameter.annotation, ""
    if typing.get_origin(kind) is typing.Annotated:
        kind, text, *_ = typing.get_args(kind)
    default = None if parameter.default is parameter.empty else parameter.default
    text += "" if default is None else f" Default: {default}"
    option = {"default": default, "required": parameter.default is parameter.empty, "help": text.replace("%", "%%")}
    if typing.get_origin(kind) is typing.Literal:
        return option | {"choices": typing.get_args(kind), "type": type(typing.get_args(kind)[0])}
    kind = next(iter(typing.get_args(kind)), type(default) if kind is parameter.empty else kind)  # X | None is an X
    if kind is bool:
        return option | {"action": argparse.BooleanOptionalAction}
    if kind is int:
        least = 0 if parameter.name == "seed" or default == 0 else 1
        return option | {"type": lambda text: _whole_number(text, least), "metavar": "N"}
    return option | {"type": kind, "metavar": {Path: "PATH", float: "X"}.get(kind)}


def _whole_number(text: str, least: int) -> int:
    if not (text.isdecimal() and least <= int(text) < 2**32):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {2**32 - 1}")
    return int(text)


def _save_plot(module: ModuleType, results: Any, picture: Path) -> None:
    if not util.find_spec("matplotlib"):
        say("No plot was drawn. For one, install Matplotlib: python -m pip install matplotlib", "yellow")
        return
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    module.plot(results)
    for position, number in enumerate(pyplot.get_fignums()):
        path = picture.with_stem(f"{picture.stem}-{position + 1}") if position else picture
        with io.BytesIO() as image:
            pyplot.figure(number).savefig(image, format="png", dpi=130)
            write_file(path, image.getvalue())
        say(f"Saved the plot to {path}")
