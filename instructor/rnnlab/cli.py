"""The commands. Each imports what it uses only when it runs, so that the others start fast."""

import sys
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from autograder import __version__
from autograder.data.limits import Limits
from autograder.errors import GraderFault, Unusable
from rnnlab.extras import require_extra
from rnnlab.intake.kinds import Kind
from rnnlab.intake.sizes import Sizes

app = typer.Typer(
    help="Release and grade exercises on recurrent networks and word embeddings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


ReleaseFolder = Annotated[Path, Argument(help="A folder made by `rnnlab release`.")]
CourseFolder = Annotated[Path | None, Option(help="A course of your own, made by `rnnlab new`.")]
Units = Annotated[
    str | None, Option(help="Names with commas between them, or all. Default: the core, or your course's own units.")
]
GradedOut = Annotated[Path, Argument(metavar="OUT", help="The folder that `rnnlab grade` wrote.")]
TimeLimit = Annotated[int, Option(min=1, max=3600, help="Seconds of CPU time for one call of a student's function.")]
MemoryLimit = Annotated[int, Option(min=64, max=2**20, help="Megabytes for each exercise.")]
Trust = Annotated[bool, Option("--trust-submissions", help="Run the code unconfined. Only for code of your own.")]
MaxSize = Annotated[int, Option(min=1, help="Megabytes in one submission.")]
MaxFiles = Annotated[int, Option(min=1, help="Files in one submission.")]
MaxPythonSize = Annotated[int, Option(min=1, help="Megabytes of .py files in one submission.")]


class Lms(str, Enum):
    canvas = "canvas"
    moodle = "moodle"


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"rnnlab {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    if sys.platform == "win32":
        raise Unusable(
            "rnnlab does not run on Windows itself, but in Docker or Podman: "
            "type `scripts\\container` of rnnlab's clone in place of `rnnlab` (docs/container.md)."
        )


@app.command()
def demo(out: Annotated[Path, Option(help="Where the files go.")] = Path("rnnlab-demo")) -> None:
    """Release the built-in course and grade a synthetic class."""
    from rnnlab.demo import run_demo

    raise typer.Exit(run_demo(out))


@app.command()
def release(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    assignment: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Exercises, points, a title and more. See `rnnlab list`.")
    ] = None,
    units: Units = None,
    seed: Annotated[int | None, Option(help="Decides the cases. Default: a new one, or that of --cases-from.")] = None,
    course: CourseFolder = None,
    cases_from: Annotated[
        Path | None, Option(help="An earlier release: keep its cases and its assignment file.")
    ] = None,
    drop_stale_mistakes: Annotated[
        bool, Option("--drop-stale-mistakes", help="Leave out known mistakes that no longer fit the reference.")
    ] = False,
) -> None:
    """Write the students' kit and the private half.

    The course is proved first: the reference must get full marks, and each known mistake must lose some.
    """
    from rnnlab.pages.text import counted
    from rnnlab.releasing.release import make_release
    from rnnlab.terminal import say

    summary = make_release(folder, units, seed, course, cases_from, drop_stale_mistakes, assignment)
    count, points = len(summary.points), sum(summary.points.values())
    say(f"Released {counted(count, 'exercise')}, {points:g} points: {', '.join(summary.units)}")
    for line in summary.terms.in_brief(points):
        say(line)
    say("Proved: the reference gets full marks, and each check fails on a wrong result.")
    say(
        f"Checks: {summary.checks}. Known mistakes, which all lose marks: {summary.mistakes}. "
        f"Exercises whose worked examples were run and hold: {summary.examples} of {count}."
    )
    for remark in summary.remarks:
        say(remark, "yellow")
    say(f"Hand out   {folder / 'student.zip'}, or {folder / 'student.ipynb'} for work in one notebook")
    say(f"Keep back  {folder / 'private'}  (seed {summary.seed})")


@app.command()
def grade(
    release: ReleaseFolder,
    submissions: Annotated[Path, Argument(help="A folder, zip or notebook for each student, or an LMS's download.")],
    out: Annotated[Path, Option(help="Where the marks go. What is already graded there is not graded again.")],
    jobs: Annotated[int | None, Option(min=1, help="Judges at work at once. Default: one a core.")] = None,
    only: Annotated[list[str] | None, Option(metavar="STUDENT", help="Grade this student alone, afresh.")] = None,
    kind: Annotated[Kind | None, Option(help="What SUBMISSIONS is. Default: as its names show.")] = None,
    time_limit: TimeLimit = Limits.seconds,
    memory_limit: MemoryLimit = Limits.memory_mb,
    max_size: MaxSize = Sizes.megabytes,
    max_files: MaxFiles = Sizes.files,
    max_python_size: MaxPythonSize = Sizes.python_megabytes,
    trust_submissions: Trust = False,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Grade on the Dask cluster of this scheduler.")
    ] = None,
) -> None:
    """Grade a class."""
    from rnnlab.grading.run import GradeOptions, grade_class
    from rnnlab.grading.summary import print_outcome

    sizes = Sizes(max_size, max_files, max_python_size)
    options = GradeOptions(jobs, only or [], Limits(time_limit, memory_limit), sizes, trust_submissions, kind)
    if cluster:
        require_extra("cluster", "distributed", "--cluster")
        from rnnlab.grading.cluster import ClusterJudges

        options = replace(options, judges=lambda setup, _: ClusterJudges(cluster, setup, jobs))
    outcome = grade_class(release, submissions, out, options)
    print_outcome(outcome, out)
    raise typer.Exit(1 if outcome.faults else 0)


@app.command()
def review(
    folder: GradedOut,
    marker: Annotated[str | None, Option(metavar="NAME", help="Your name in the log. Default: your login.")] = None,
    port: Annotated[
        int, Option(min=0, max=65535, help="On this machine. Default: a free one.", show_default=False)
    ] = 0,
    browser: Annotated[bool, Option(help="Open the desk in a browser, or only print its address.")] = True,
) -> None:
    """Open the marking desk in a browser.

    It has the held marks, regrades, the class's mistakes and the written answers.
    """
    from rnnlab.desk.serving import serve

    serve(folder, marker, port, browser)


@app.command()
def similar(
    folder: GradedOut,
    min_strength: Annotated[
        int | None, Option(min=1, help="List pairs from this strength. Default: by the size of the class.")
    ] = None,
) -> None:
    """Look for copying in a graded class.

    It lists the students who share what is rare in the class, with their code side by side.
    """
    from rnnlab.similar.command import compare_class

    compare_class(folder, min_strength)


@app.command()
def export(
    folder: Annotated[Path, Argument(metavar="OUT", help="What `rnnlab grade` wrote, or an nbgrader course.")],
    to: Annotated[Lms, Option(help="The LMS.")],
    gradebook: Annotated[Path, Option(help="Canvas's gradebook, or Moodle's grading worksheet, as CSV.")],
    out: Annotated[Path, Option(help="The CSV to upload. The zip of feedback files goes beside it.")],
    column: Annotated[str | None, Option(help="The assignment's column, if there is more than one.")] = None,
    assignment: Annotated[str | None, Option(help="Its name in an nbgrader course, if that has several.")] = None,
) -> None:
    """Fill the marks into the gradebook that the LMS gave out."""
    from rnnlab.lms.export import export_marks

    raise typer.Exit(export_marks(folder, to.value, gradebook, out, column, assignment))


@app.command()
def gradescope(
    release: ReleaseFolder,
    out: Annotated[Path, Option(help="The zip to upload. It holds the answers.")],
    time_limit: TimeLimit = Limits.seconds,
    memory_limit: Annotated[int | None, Option(min=64, max=2**20, help="Megabytes. Default: what fits.")] = None,
    max_size: MaxSize = Sizes.megabytes,
    max_files: MaxFiles = Sizes.files,
    max_python_size: MaxPythonSize = Sizes.python_megabytes,
) -> None:
    """Build a Gradescope autograder."""
    from rnnlab.lms.gradescope import build_autograder

    build_autograder(release, out, time_limit, memory_limit, Sizes(max_size, max_files, max_python_size))


@app.command()
def nbgrader(
    context: typer.Context,
    release: ReleaseFolder,
    course_dir: Annotated[Path, Argument(help="An nbgrader course, or a folder for a new one.")],
    assignment: Annotated[str, Option(help="Its name in the course.")] = "rnn",
    questions: Annotated[bool | None, Option(help="Keep the written questions. Default: as before, or yes.")] = None,
    time_limit: TimeLimit = Limits.seconds,
    memory_limit: MemoryLimit = Limits.memory_mb,
    max_size: MaxSize = Sizes.megabytes,
    max_files: MaxFiles = Sizes.files,
    max_python_size: MaxPythonSize = Sizes.python_megabytes,
    trust_submissions: Trust = False,
) -> None:
    """Add a release to an nbgrader course, or update it there."""
    require_extra("nbgrader", "nbgrader", "This command")
    from rnnlab.nbgrader.install import install

    limits = {
        "time_limit": ("seconds", time_limit),
        "memory_limit": ("memory_mb", memory_limit),
        "max_size": ("megabytes", max_size),
        "max_files": ("files", max_files),
        "max_python_size": ("python_megabytes", max_python_size),
    }
    given = [option for option in limits if getattr(context.get_parameter_source(option), "name", "") != "DEFAULT"]
    install(release, course_dir, assignment, dict(limits[option] for option in given), questions, trust_submissions)


@app.command("list")
def list_exercises(
    course: CourseFolder = None,
    units: Annotated[str | None, Option(help="Names with commas between them, or core. Default: all.")] = None,
    write: Annotated[Path | None, Option(metavar="FILE.toml", help="Write an assignment file to start from.")] = None,
    ready: Annotated[str | None, Option(metavar="NAME", help="Show this ready assignment, or write it.")] = None,
) -> None:
    """List the exercises, or start an assignment file."""
    from rnnlab.assignment.listing import list_command

    list_command(course, units, write, ready)


@app.command()
def new(
    path: Annotated[Path, Argument(help="A new or empty folder. With --unit, also a course to add it to.")],
    unit: Annotated[
        str | None, Option(metavar="NAME", help="A new unit's name, or a built-in exercise's, to replace it.")
    ] = None,
    source: Annotated[
        Path | None, Option("--from", metavar="FILE.py", help="A script or notebook with ### BEGIN SOLUTION markers.")
    ] = None,
) -> None:
    """Start a course of your own, or add a unit to it.

    Without --unit, it copies the whole built-in course.
    """
    from rnnlab.authoring.starting import start_course

    start_course(path, unit, source)


@app.command()
def mutate(
    course: CourseFolder = None,
    units: Units = None,
    seed: Annotated[int, Option(help="Decides which cases are drawn, as in a release.")] = 0,
) -> None:
    """List the mutants that the hidden checks let through."""
    from rnnlab.releasing.mutation import list_survivors

    raise typer.Exit(list_survivors(course, units, seed))


@app.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
def experiment(
    words: Annotated[list[str] | None, Argument(metavar="[NAME] [OPTIONS]")] = None,
    course: CourseFolder = None,
) -> None:
    """Run an experiment on the reference, or list the experiments."""
    from rnnlab.experiment import experiment_command

    experiment_command(course, words or [])


def main() -> None:
    # Where JupyterLab is installed, nbformat's validator would spend over a second on a grammar that it never uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        app(prog_name="rnnlab")
    except (Unusable, GraderFault, OSError) as error:
        from rnnlab.terminal import errors, say

        cause = str(error)
        if isinstance(error, OSError) and error.strerror:
            cause = f"{error.filename or 'A file'}: {error.strerror}."
        say(f"Error: {cause}", "red", errors)
        sys.exit(2 if isinstance(error, (Unusable, PermissionError, NotADirectoryError, FileNotFoundError)) else 1)
