"""`rnnlab experiment`: lists a course's experiments, or runs one on the reference."""

import importlib
import inspect
import io
import typing
from importlib import util
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import typer
from rich.table import Column, Table
from rich.text import Text

from autograder.errors import Unusable
from autograder.judge import harmless
from autograder.proof import Course
from rnnlab.authoring.source import opened_course
from rnnlab.files import write_file
from rnnlab.releasing.experiments import FOLDER, Experiment, experiments
from rnnlab.terminal import console, say


def experiment_command(root: Path | None, words: list[str]) -> None:
    if words and words[0].startswith("-") and words[0] not in ("-h", "--help"):
        raise Unusable(f"Name the experiment first: rnnlab experiment NAME {words[0]}")
    with opened_course(root) as source:
        if not words or words[0].startswith("-"):
            _list(source.course)
        else:
            _run(source.course, words[0], words[1:])


def _list(course: Course) -> None:
    table = Table.grid(Column(no_wrap=True), Column(), padding=(0, 2))
    for each in experiments(course).values():
        table.add_row(Text(each.name), Text(harmless(each.summary)))
    console.print(table)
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


def _options(chosen: Experiment, module: ModuleType, arguments: list[str]) -> dict[str, Any]:
    """Each keyword-only parameter of `run` is an option."""

    def command(
        *,
        plot: Annotated[Path, "Where the plot goes."] = Path(f"{chosen.name}.png"),
        course: Annotated[Path | None, typer.Option(help="An edited course, made by `rnnlab new`.")] = None,
        quick: Annotated[bool, typer.Option("--quick", help="A tiny run, only to see that it works.")] = False,
        **options: Any,
    ) -> dict[str, Any]:
        if quick:
            say("This is a quick run: what it trains is too small to show the finding.\n", "yellow")
        return options | {"plot": plot}

    signatures = (inspect.signature(function, eval_str=True) for function in (module.run, command))
    wanted = [
        each for signature in signatures for each in signature.parameters.values() if each.kind is each.KEYWORD_ONLY
    ]
    command.__signature__ = inspect.Signature(list(map(_as_option, wanted)))  # type: ignore[attr-defined]
    command.__annotations__ = {}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(help=module.__doc__, context_settings={"help_option_names": ["-h", "--help"]})(command)
    defaults = getattr(module, "QUICK_OPTIONS", {}) if "--quick" in arguments else {}
    name = f"rnnlab experiment {chosen.name}"
    try:
        options = app(arguments, prog_name=name, standalone_mode=False, default_map=defaults)
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export the class of its usage errors
            raise
        raise Unusable(f"{' '.join(error.format_message().split()).rstrip('.')}. See: {name} --help") from None
    if not isinstance(options, dict):  # it printed the help
        raise typer.Exit
    return options


def _as_option(parameter: inspect.Parameter) -> inspect.Parameter:
    """The kit has no Typer, so an experiment gives an option's help as a plain string."""
    kind, text = parameter.annotation, ""
    if typing.get_origin(kind) is Annotated:
        kind, text, *_ = typing.get_args(kind)
    if not isinstance(text, str):
        return parameter
    kind = type(parameter.default) if kind is parameter.empty else kind
    option = typer.Option(help=text)
    if kind in (int, int | None):
        option = typer.Option(help=text, min=int(parameter.name != "seed" and parameter.default != 0), max=2**32 - 1)
    return parameter.replace(annotation=Annotated[kind, option])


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
