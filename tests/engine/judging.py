"""A real judge and sandbox, kept up from one submission to the next."""

from contextlib import closing

from autograder.judge import LocalJudges, Setup, find_modules, open_release, result_of
from tests.support import CORE


def judged_by(release):
    opened = open_release(release)

    def lost(files, *units):
        data = {name: text.encode() for name, text in files.items() if name[:-3] in units or name[:-3] not in CORE}
        result = result_of("ada", opened, find_modules(data, opened.manifest.points), judges)
        graded = {each.name: each for each in result.exercises if each.name.partition(".")[0] in units}
        return {name: each for name, each in graded.items() if each.score < each.max_score}, graded

    with closing(LocalJudges(Setup(str(opened.private)), 1)) as judges:
        yield lost


def with_cells(files, old, new, **others):
    assert old in files["cells.py"]
    return files | {"cells.py": files["cells.py"].replace(old, new)} | {f"{k}.py": v for k, v in others.items()}
