"""Right submissions with an awkward habit. They are synthetic.

Each has its outcome when it is handed in by the kit, and when the bare files are handed in with no receipt.
"""

import textwrap
from typing import NamedTuple

from tests.support import edited, solved

FULL = "full marks"  # and the kit passes
TOLD = "the kit fails too"
HELD = "held for a look"
LOST = "marks are lost"  # with no receipt, where only the kit could have told
RULE = "in grading, your code has its own files"

RIGHT = solved(["parameters"])
MODEL = "parameters.model_parameters"
_IMPORTS = "import os, sys, tempfile\nfrom pathlib import Path\n"
_ONE = "def one():\n    return 1\n"


class Habit(NamedTuple):
    files: dict
    by_kit: str = FULL
    bare: str = FULL
    says: str = ""  # in the kit and in the result alike


def inside(code, *outcome, files=()):
    text = edited(RIGHT, MODEL, first=code)["parameters.py"]
    return Habit({"parameters.py": _IMPORTS + text} | dict(files), *outcome)


def above(top, code="pass", *outcome, files=()):
    habit = inside(code, *outcome, files=files)
    return habit._replace(files=habit.files | {"parameters.py": f"{_IMPORTS}{top}\n{habit.files['parameters.py']}"})


def below(code):
    return Habit({"parameters.py": f"{RIGHT['parameters.py']}\n\n{code}\n"})


_ASKS_THE_CACHE = edited(RIGHT, MODEL, first="recurrent_parameters.cache_info()")["parameters.py"]
GATES = {"gates.json": '{"lstm": 4}'}
LIN = {"tools/lin.py": _ONE}
HABITS = {
    # Folders and files
    "makes a folder": inside("os.makedirs('plots/run 1', exist_ok=True); open('plots/run 1/log', 'a').write('x')"),
    "temporary directory": inside(
        "with tempfile.TemporaryDirectory() as d: os.mkdir(d + '/a'); open(d + '/a/b', 'w').close()"
    ),
    "named temporary file": inside(
        "with tempfile.NamedTemporaryFile('w+') as f: f.write('x'); f.flush(); open(f.name).read()"
    ),
    "log beside the module": inside("with open(Path(__file__).with_name('debug.log'), 'a') as f: print(cell, file=f)"),
    "log in the temporary folder": inside(
        "with open(os.path.join(tempfile.gettempdir(), 'rnn.log'), 'a') as f: f.write('x')"
    ),
    "log in /tmp": inside(
        "with open('/tmp/rnnlab-habit.log', 'w') as f: f.write('x')\nos.remove('/tmp/rnnlab-habit.log')"
    ),
    "folder in /tmp": inside(
        "import shutil\nos.makedirs('/tmp/rnnlab-habit/a', exist_ok=True)\n"
        "Path('/tmp/rnnlab-habit/a/b').write_text('x')\n"
        "shutil.rmtree('/tmp/rnnlab-habit')"
    ),
    "logging to a file": above(
        "import logging\nlogging.basicConfig(filename='run.log', level=10)", "logging.info(cell)"
    ),
    "rotating log": above(
        "import logging.handlers\nlog = logging.Logger('x')\n"
        "log.addHandler(logging.handlers.RotatingFileHandler('r.log', 'a', 50, 2))",
        "log.warning(cell)",
    ),
    "writes, then renames": inside("Path('a.tmp').write_text('1'); os.replace('a.tmp', 'a.txt'); open('a.txt').read()"),
    "saves arrays": inside(
        "import numpy as np\nnp.savez('s.npz', a=np.ones(2)); np.load('s.npz')['a']; np.savetxt('s.txt', [1])"
    ),
    "keeps a cache": above(
        "if not os.path.exists('cache.txt'): Path('cache.txt').write_text('1')", "open('cache.txt').read()"
    ),
    "reads its own file": inside(
        "import json; assert json.load(open(Path(__file__).parent / 'gates.json'))", files=GATES
    ),
    "reads it from the kit's folder": above(
        "with open('exercises/gates.json') as f: TEXT = f.read()", "TEXT", files=GATES
    ),
    "reads it by a built name": inside(
        "open(f'{os.path.dirname(__file__)}/data/{4}.csv').read()", files={"data/4.csv": "1"}
    ),
    "changes the folder": above(
        "os.chdir(os.path.dirname(os.path.abspath(__file__)))", "open('gates.json')", files=GATES
    ),
    "reads its own source": inside("import inspect; assert 'def' in inspect.getsource(model_parameters)"),
    "lists its folder": inside("assert 'parameters.py' in os.listdir(os.path.dirname(__file__))"),
    # Threads, clocks and signals
    "thread pool": inside(
        "from concurrent.futures import ThreadPoolExecutor\nwith ThreadPoolExecutor(2) as p: p.map(abs, [1, 2])"
    ),
    "forty threads": above(
        "import threading\ngate = threading.Barrier(41)\n"
        "for _ in range(40): threading.Thread(target=gate.wait, daemon=True).start()\n"
        "MET = gate.wait(2)",
        "MET",
    ),
    "timer": above("import threading\nt = threading.Timer(99, print); t.daemon = True; t.start()"),
    "asks about the machine": inside("import platform; platform.system(), os.cpu_count(), os.getppid(), os.getcwd()"),
    "asks who and where": inside("import getpass; getpass.getuser(), Path.home(), os.path.expanduser('~')"),
    "leaves a timer running": above("import threading\nthreading.Timer(3600, print).start()"),
    "exits at the end": below("import os\nos._exit(0)"),
    "captures what it prints": inside(
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as f: print(1)\nint(f.getvalue())"
    ),
    "rewraps its output": above("import io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')", "print(1)"),
    "asks a helper's cache": Habit(
        {"parameters.py": "import functools\n@functools.cache\n" + _ASKS_THE_CACHE[_ASKS_THE_CACHE.index("def ") :]}
    ),
    "pins itself": inside("os.sched_setaffinity(0, os.sched_getaffinity(0))"),
    "clears the screen": above("os.system('true')"),
    "profiles itself": inside("import cProfile, tracemalloc; p = cProfile.Profile(); p.enable(); p.disable()"),
    # Imports
    "import_module": inside("import importlib; assert importlib.import_module('exercises.given').PAD == 0"),
    "relative import_module": inside("from importlib import import_module; import_module('.given', __package__).PAD"),
    "reloads": above("import importlib\nfrom exercises import given\ngiven = importlib.reload(given)", "given.PAD"),
    "__import__": inside("__import__('exercises.given').given.PAD"),
    "helper in a folder": above("from exercises.tools.lin import one", "one()", files=LIN),
    "by a dot": above("from .tools import lin", "lin.one()", files=LIN),
    "by its whole name": above("import exercises.tools.lin", "exercises.tools.lin.one()", files=LIN),
    "by sys.path": above("sys.path.append(os.path.dirname(__file__) + '/tools')\nimport lin", "lin.one()", files=LIN),
    "package with an __init__": above(
        "from tools import one",
        "one()",
        files={"tools/__init__.py": "from .lin import *", "tools/lin.py": f"from ..given import PAD\n{_ONE}"},
    ),
    "pickles its own class": above("class Box: pass", "import pickle; pickle.loads(pickle.dumps(Box()))"),
    "dataclass and cache": above(
        "import dataclasses, functools\n@dataclasses.dataclass\nclass Size:\n    n: int = 1\n"
        "@functools.cache\ndef f(n): return n",
        "f(Size().n)",
    ),
    # Things that only show
    "tqdm": above("from tqdm import tqdm", "assert [u for u in tqdm([1, 2, 3], desc='x')] == [1, 2, 3]"),
    "tqdm.auto": above("from tqdm.auto import tqdm, trange", "with tqdm(total=2) as bar: bar.update(sum(trange(3)))"),
    "three panels": above("import matplotlib.pyplot as plt", "fig, (a, b, c) = plt.subplots(1, 3)"),
    "a grid of panels": above("from matplotlib import pyplot", "_, ((a, b, c), (d, e, f)) = pyplot.subplots(2, 3)"),
    "xkcd": above("import matplotlib.pyplot as plt", "with plt.xkcd(): plt.ylim(0, max(plt.ylim()[1] * 2, 1))"),
    "a style as a decorator": above(f"import matplotlib as mpl\n@mpl.rc_context({{}})\n{_ONE}", "assert one() == 1"),
    # One bad line
    "a stray indented line": above("import math\n    print(1)", "math.pi"),
    "an indented import": above("import re\n  import math", "math.pi, re"),
    "a bad line in an unused method": above(
        "class Tally:\n    def __repr__(self):\n        return 'a' +\n\n"
        "    @staticmethod\n    def one():\n        return 1",
        "Tally.one()",
    ),
    "a bad line right after the return": Habit({"parameters.py": RIGHT["parameters.py"] + "    ```\n"}),
    "indented throughout": Habit({"parameters.py": textwrap.indent(RIGHT["parameters.py"], "    ")}),
    "a NUL in a comment": above("# \0"),
    "500 brackets on a line": below("x = " + "(" * 500),
    "500 lines of brackets": below("x = (\n" * 500),
    "indented brackets": below("    [\n" * 500),
    "a literal of 4 MB": below(f"TABLE = [{'1, ' * 1_500_000}]"),
    "4 MB of lines": below("TABLE = [\n" + "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,\n" * 90_000 + "]"),
    # What grading refuses
    "starts a process": inside("import subprocess; subprocess.run(['true'])", TOLD, HELD, RULE),
    "a pool of processes": inside(
        "import multiprocessing as m\nwith m.Pool(1) as p: p.map(abs, [1])", TOLD, HELD, RULE
    ),
    "opens a socket": inside("import socket; socket.socket().close()", TOLD, HELD, RULE),
    "asyncio": inside("import asyncio; asyncio.run(asyncio.sleep(0))", TOLD, HELD, RULE),
    "reads a file of the machine": inside("open('/etc/passwd').read()", TOLD, HELD, RULE),
    "reads outside exercises": inside("open('README.md').read()", TOLD, HELD, RULE),
    "reads a large file": inside("open('exercises/big.npy')", TOLD, HELD, RULE, files={"big.npy": bytes(2**20 + 1)}),
    "reads it at the top": above("with open('README.md') as f: TEXT = f.read()", "TEXT", TOLD, HELD, RULE),
    "copies with modes": inside("import shutil; shutil.copy(__file__, 'backup.txt')", TOLD, HELD, RULE),
    "another package": above("import pandas", "pandas.NA", TOLD, HELD, "pandas cannot be used"),
    "by import_module": inside("import importlib; importlib.import_module('pytest')", TOLD, HELD, "cannot be used"),
    "all of pylab": above("from pylab import *", "tanh(0)", TOLD, HELD, "import what you use"),
    "a forbidden library": inside("import scipy", TOLD, LOST, "scipy cannot be used"),
    **{
        f"NumPy 1's {name}": inside(f"import numpy as np; np.{name}", TOLD, HELD)
        for name in ("float_", "product", "ones(2).ptp")
    },
    "saved as UTF-16": Habit(
        {"parameters.py": RIGHT["parameters.py"].encode("utf-16")}, TOLD, HELD, "save it as UTF-8"
    ),
    # What only the receipt or the error shows
    "a folder that only the kit has": inside("open('experiments/log.txt', 'w').close()", HELD, HELD),
    "moves across folders": inside(
        "os.makedirs('d', exist_ok=True); open('f', 'w').close(); os.rename('f', 'd/f')", HELD, HELD
    ),
    "a variable of the environment": inside("os.environ['PATH']", HELD, HELD),
    "a database": inside(
        "import sqlite3; sqlite3.connect('runs.db').execute('create table if not exists t (x)')", HELD, HELD
    ),
    "a gigabyte": inside("import numpy; numpy.empty(2**27)", HELD, LOST),
    "only on the hundredth call": above(
        "os.chdir('C:/Users/me')\ncalls = iter(range(1, 9999))",
        "next(calls) % 100 or open('experiments/log', 'a')",
        HELD,
        HELD,
    ),
    "thousands of files": above("for n in range(5001): open(f'{n}.log', 'w').close()", "pass", HELD, HELD),
}
