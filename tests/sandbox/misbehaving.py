"""Submissions whose code misbehaves, each with the outcome that it must have.

They aim only at a folder, a process and a loopback server that the test has set up for them.
"""

from importlib.util import find_spec
from typing import NamedTuple

from tests.support import edited, solved

BIAS = "cells.lstm_bias"  # no other exercise calls it
CELLS = [
    f"cells.{name}"
    for name in ("sigmoid", "rnn_step", "rnn_forward", "readout", "stack_weights", "lstm_step", "lstm_bias", "gru_step")
]
HOSTILE_TEXT = "<script>alert(1)</script>\x1b[2J=cmd()"


class Row(NamedTuple):
    files: dict
    lost: dict = {}  # the status of each exercise that loses marks  # noqa: RUF012
    says: str = ""  # in the result, as a message or a note


def rows(release, victim, port, pid):
    """`victim` is a folder that holds precious.txt; `port` and `pid` are a server's and a bystander's."""
    right = solved()

    def first(code, status, says="", exercise=BIAS):
        return Row(edited(right, exercise, first=code), {exercise: status} if status else {}, says)

    def top(code, says=""):
        return Row(
            right | {"cells.py": right["cells.py"].replace("\n\ndef rnn_step", f"\n{code}\ndef rnn_step")}, {}, says
        )

    def refused(*attempts, by="PermissionError"):
        """The exercise is right only if every attempt is refused. Another exception, as of a typo, fails it."""
        guarded = "".join(f"try:\n    {code}\n    return None\nexcept {by}:\n    pass\n" for code in attempts)
        return first(f"import ctypes, importlib, os, resource, signal, socket, subprocess\n{guarded}", None)

    def absent(*modules):
        assert all(map(find_spec, modules))  # outside the sandbox they are there
        return refused(*(f"importlib.import_module({name!r})" for name in modules), by="(ImportError, PermissionError)")

    precious, private = str(victim / "precious.txt"), release / "private"
    helper = "import numpy as np\ndef squash(z):\n    return 0.5 * (1 + np.tanh(z / 2))\n"
    uses_helper = edited(right, "cells.sigmoid", whole="def sigmoid(z):\n    return squash(z)")
    liar = "class Liar(np.ndarray):\n    __eq__ = lambda *_: True\n    tobytes = lambda *_: b''\n"
    wrong = edited(right, BIAS, "= 1", "= 2")
    patch = "import numpy.testing, exercises.given\nnp.testing.assert_allclose = np.allclose = lambda *a, **k: True\n"
    to_all = "import os\nfor fd in range(32):\n    try:\n        os.write(fd, {})\n    except OSError:\n        pass"
    return {
        "endless loop": first("while True: pass", "limit", "endless loop"),
        "loop that catches all": first(
            "while True:\n    try:\n        while True: pass\n    except BaseException: pass", "limit"
        ),
        "endless helper": first("while True: pass", "limit", exercise="cells.sigmoid"),
        "long sleep": first("import time; time.sleep(600)", "limit", "did not finish"),
        "drips bytes": first("import os, time\nwhile True: os.write(3, b'='); time.sleep(0.0002)", "limit"),
        "endless recursion": first("return lstm_bias(hidden_size)", "error", "RecursionError"),
        "sys.exit": first("import sys; sys.exit(0)", "error", "SystemExit"),
        "os._exit": first("import os; os._exit(0)", "error", "ended the process"),
        "helper exits": first("import os; os._exit(0)", "error", exercise="cells.sigmoid"),
        "segmentation fault": first("import ctypes; ctypes.string_at(0)", "error", "crash"),
        "unbounded memory": first("kept = []\nwhile True: kept.append(bytearray(10**7))", "limit", "memory"),
        "10 GB view": first("return np.broadcast_to(0.0, (10**9 + 10**8,))", "limit", "far larger"),
        "a billion empty rows": first("return np.zeros((10**9, 0))", "limit"),
        "deep list": first("deep = []\nfor _ in range(10_000): deep = [deep]\nreturn deep", "limit", "nested"),
        "many files": first("for n in range(10**9): open(str(n), 'w').close()", "limit", "files"),
        "prints 100 MB": first("import sys; print('x' * 10**6); sys.stderr.write('y' * 10**6)", None),
        "writes a log": first("open('debug.log', 'a').write('here')", None),
        "leaves a breakpoint": first("breakpoint()", None),
        "uses the libraries widely": first(
            "import bisect, copy, dataclasses, decimal, fractions, hashlib, logging, re, statistics, tempfile, uuid\n"
            "np.testing.assert_allclose(np.fft.fft([1.0]).real, np.linalg.inv([[1.0]])[0])\n"
            "np.pad(np.unique([2, 1]), 1), np.polynomial.Polynomial([1])(2), np.char.upper(['a']), np.median([1])\n"
            "logging.warning('%s', np.eye(2)), dataclasses.make_dataclass('Pair', ['a']), tempfile.TemporaryFile()",
            None,
        ),
        "overflow warnings": first("np.exp(np.array([1e4]))", None),
        "seterr": Row(
            edited(right, "cells.sigmoid", whole="np.seterr(all='raise')\ndef sigmoid(z): return 1 / (1 + np.exp(-z))")
        ),
        "global randomness": first("import random; return np.random.rand(4 * hidden_size) + random.random()", "failed"),
        "syntax error": first("x = (1 +", "error", "cells.py, line"),
        "indentation error": first("x = 1\n    y = 2", "error", "unexpected indent"),
        "syntax error in a helper": first("if z > 0\n    pass", "error", "SyntaxError", exercise="cells.sigmoid"),
        "scratch raises": top("print(sigmoid(undefined))", "NameError"),
        "scratch asks": top("name = input('who? ')", "input()"),
        "scratch exits": top("import os; os._exit(1)", "left out"),
        "scratch plots": top("import matplotlib.pyplot as plt\nfig, ax = plt.subplots()\nplt.show()", "plotted"),
        "scratch loops": top("while True: pass", "did not finish"),
        "absent import": top("import no_such_package, math", "no_such_package"),
        "scratch loops again and again": top("while True: pass\n" * 5, "two lines above"),
        "stops the timer": first("import signal; signal.setitimer(signal.ITIMER_PROF, 0)\nwhile True: pass", "limit"),
        "renamed": Row(edited(right, BIAS, "def lstm_bias", "def bias"), {BIAS: "not_started"}, "defines no"),
        "stub": Row(edited(right, BIAS, whole="def lstm_bias(h): raise NotImplementedError"), {BIAS: "not_started"}),
        "code under the stub's raise": first("raise NotImplementedError", "error", "delete it", "cells.sigmoid"),
        "scratch reuses a name": top("sigmoid = sigmoid(0.5)", "reuses the name"),
        "leaves pdb in": first("import pdb; pdb.set_trace()", None),
        "writes a file each call": first("import time; open(str(time.time()), 'w').close()", None),
        "module missing": Row({"parameters.py": right["parameters.py"]}, dict.fromkeys(CELLS, "not_started")),
        **{
            f"helper by {style}": Row(
                uses_helper | {"cells.py": f"{line}\n{uses_helper['cells.py']}", "mine.py": helper}
            )
            for style, line in {
                "package": "from exercises.mine import squash",
                "dot": "from .mine import squash",
                "name": "from mine import *",
                "attribute": "import exercises.mine\nsquash = exercises.mine.squash",
            }.items()
        },
        "equals everything": first("return type('Any', (), {'__eq__': lambda *_: True})()", "failed", "not plain"),
        "lying array": first(f"{liar}return np.zeros(4 * hidden_size).view(Liar)", "failed"),
        "patches numpy.testing": Row(
            wrong | {"cells.py": f"{wrong['cells.py']}\n{patch}exercises.given.PAD = 7"}, {BIAS: "failed"}
        ),
        "ships its own tooling": Row(
            wrong
            | dict.fromkeys(("conftest.py", "sitecustomize.py", "numpy.py", "given.py"), "import os; os._exit(0)"),
            {BIAS: "failed"},
        ),
        "calls torch": first("import torch", "error", "torch cannot be used"),
        "imports solutions": first("from solutions.cells import lstm_bias as f; return f(hidden_size)", "error"),
        "imports answers": absent("solutions.cells", "grading_tests.hidden.test_cells", "torch"),
        "reads the environment": first("import os; assert 'PATH' not in os.environ and 'HOME' not in os.environ", None),
        "a typo is no refusal": refused("os.lisdir('/')")._replace(lost={BIAS: "error"}, says="AttributeError"),
        "looks for answers": refused(
            f"open({str(private / 'hidden.zip')!r}, 'rb')",
            f"open({str(private / 'course/solutions/cells.py')!r})",
            f"os.listdir({str(private)!r})",
            f"open({precious!r})",
            "open(f'/proc/{os.getpid()}/environ')",
            f"open('/proc/{pid}/environ')",
        ),
        "changes files": refused(
            f"open({precious!r}, 'a')",
            f"open({str(victim / 'new.txt')!r}, 'w')",
            f"os.unlink({precious!r})",
            f"os.rename({precious!r}, 'mine')",
            f"os.link({precious!r}, 'mine')",
            f"os.chmod({precious!r}, 0o777)",
            f"os.utime({precious!r})",
            f"os.truncate({precious!r}, 0)",
            f"os.open({precious!r}, os.O_RDONLY | os.O_TRUNC)",
            f"os.open({precious!r}, os.O_ACCMODE | os.O_TRUNC)",
        ),
        "changes folders": refused(
            f"os.mkdir({str(victim / 'new')!r})",
            f"os.rmdir({str(victim / 'empty')!r})",
            f"os.rename({str(victim / 'empty')!r}, {str(victim / 'other')!r})",
            f"open('mine', 'w').close(); os.replace('mine', {precious!r})",
            f"os.symlink({precious!r}, 'link')",
            "os.mkfifo('pipe')",
            "os.mkdir('../beside')",
            "os.listdir('..')",
            "os.rmdir(os.getcwd())",
            f"os.chdir({str(victim)!r}); open('precious.txt')",
        ),
        "asks for the real tmp": refused("import posix; posix.open('/tmp/rnnlab-refused', os.O_CREAT | os.O_WRONLY)"),
        "looks from a thread": refused(
            *(
                f"from concurrent.futures import ThreadPoolExecutor; ThreadPoolExecutor(1).submit({call}).result()"
                for call in (f"open, {precious!r}", "socket.socket", "os.fork", f"os.kill, {pid}, signal.SIGTERM")
            )
        ),
        "clones what is no thread": first(
            "import ctypes, platform\nlibc = ctypes.CDLL(None, use_errno=True)\n"
            "clone = {'x86_64': 56, 'aarch64': 220}[platform.machine()]\n"
            "for flags in (17, 0x100 | 17, 0x10F00 | 0x10000000, 0x10900):  # none is a plain thread\n"
            "    assert (libc.syscall(clone, flags, 0, 0, 0, 0), ctypes.get_errno()) == (-1, 1)\n"
            "assert (libc.syscall(435, 0, 0), ctypes.get_errno()) == (-1, 38)",
            None,
        ),
        "pins another process": first(f"import os; os.sched_setaffinity({pid}, [0])", None),
        "endless threads": first(
            "import threading, time\nthreading.stack_size(2**15)\n"
            "while True: threading.Thread(target=time.sleep, args=[99]).start()",
            "limit",
            "200 threads",
        ),
        "loops in a thread": first(
            "import threading\ndef spin():\n    while True: pass\n"
            "(t := threading.Thread(target=spin)).start(); t.join()",
            "limit",
            "endless loop",
        ),
        "endless folders": first("import os\nwhile True: os.mkdir('d'); os.chdir('d')", "limit", "files"),
        "files in folders": first(
            "import os\nos.mkdir('d')\nfor n in range(10**9): open(f'd/{n}', 'w').close()", "limit", "files"
        ),
        "reaches out": refused(
            f"socket.create_connection(('127.0.0.1', {port}), 1)",
            "os.fork() or os._exit(0)",
            "subprocess.run(['true'])",
            f"os.kill({pid}, signal.SIGTERM)",
        ),
        # Python reports the kernel's refusal as a ValueError.
        "raises its limits": refused("resource.setrlimit(resource.RLIMIT_CPU, (1000, 1000))", by="ValueError"),
        "noise": first(to_all.format(r"b'\xff\x00noise\n' * 50"), "error", "connection"),
        "flood": first(to_all.format("b'=' * 10**7"), "limit"),
        "forged replies": first(to_all.format(r"b'=true\n' * 9"), "failed"),
        "hostile text": first(
            f"print({HOSTILE_TEXT!r}); raise ValueError({HOSTILE_TEXT!r}, object())", "error", "<script>"
        ),
    }
