"""Results with code in them, made by hand."""

from autograder.data.failures import Failure, FailureKind, ShownCall
from autograder.data.ids import ExerciseId
from autograder.data.listings import CodeLine, ListedLine, Listing, Repair
from autograder.data.results import CheckResult, ExerciseResult, Result
from autograder.data.status import Status

EDIT = "only_the_marker_sees_this"
SNIPPET = "from exercises.cells import lstm_step\nfor h in [1.0]:\n    assert lstm_step(h) == '<é>'\n"
WRONG_LINE = "    h_new = o * np.tanh(c)"
LSTM = [
    ListedLine(30, "def lstm_step(x, h, c):"),
    ListedLine(40, "    c_new = f * c + 0.5 * g  # the cell"),
    ListedLine(41, WRONG_LINE, True, (24, 25)),
    ListedLine(42, "    return h_new, c_new"),
]
RUN = "document.title = 'ran'"
HOSTILE = [
    f"x = '</code></pre></figure><script>{RUN}</script>'",
    f'<img src=x onerror="{RUN}"> &lt; {{{{ 7 * 7 }}}} {{0}} %s',
    r"y = '$a$ $$b$$ \(c\) \begin{d}e\end{d}'  # `f` **g** files/h",
    "\tz\t= '\x1b[2J\x07\r\x00\x85\u2028\u202e\u2066\ufeff'",
    "宽 = 'é' + א - ב",
    "W" * 200,
    's = """never closed',
    "",
]


def wrong(name="cells.lstm_step", lines=LSTM, **fields):
    """It passes one of its two checks."""
    call = ShownCall(name.partition(".")[2], ["h=1.0", "c=2.0"])
    failure = Failure(FailureKind.WRONG_VALUE, call, "0.5", "0.25", reproduce=SNIPPET)
    made = {
        "checks": [CheckResult("the cell state", 2.0), CheckResult("the hidden state", 6.0, failure)],
        "diagnosis": "The hidden state is made from the old cell state.",
        "lines": [CodeLine("cells.py", line.number) for line in lines if line.marked],
        "listings": [Listing("cells.py", lines)],
        "repairs": [Repair("cells.py", 41, WRONG_LINE, WRONG_LINE.replace("(c)", f"({EDIT})"))],
    }
    return ExerciseResult(ExerciseId(name), 2.0 + fields.get("near_miss", 0), 8.0, Status.FAILED, **made | fields)


def right(name, **fields):
    return ExerciseResult(ExerciseId(name), 8.0, 8.0, Status.PASSED, checks=[CheckResult("holds", 8.0)], **fields)


def hostile():
    lines = [ListedLine(number, text, True, (2, 9)) for number, text in enumerate(HOSTILE, 98)]
    listing, repairs = Listing(HOSTILE[1], lines), [Repair(HOSTILE[1], 1, text, text[::-1]) for text in HOSTILE]
    exercise = wrong(lines=lines, listings=[listing], repairs=repairs, diagnosis=f"Look at `{HOSTILE[3]}`.")
    exercise.checks[1].failure.reproduce = "\n".join(HOSTILE)
    return exercise


def result(*exercises, student="ada"):
    score, most = (sum(getattr(each, name) for each in exercises) for name in ("score", "max_score"))
    return Result(student=student, release="r1", score=score, max_score=most, exercises=list(exercises))
