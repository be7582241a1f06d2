"""Reads sets of wrong answers. A model wrote and labelled them from the stubs alone.

A unit's file holds blocks, each under `#### exercises | kind | a fair marker's share | what is wrong`. A line at fault
ends in `# <-`, with the mistake's number if there are several.
"""

import re
from pathlib import Path
from typing import NamedTuple

_MARK = re.compile(r" *# <-([\d ,<#-]*)$")
_IMPORTS = "import numpy as np\nfrom exercises.given import *\n"


class WrongAnswer(NamedTuple):
    exercises: list[str]
    kind: str  # slip, several, public or shared
    fair_share: float
    fault: str
    file: str
    module: str  # a right solution of the unit, and then the answer
    mistakes: list[set[int]]  # the lines that would be right to show, for each mistake


def wrong_answers(folder: Path, right: Path) -> list[WrongAnswer]:
    """`right` holds a right solution of each unit."""
    found = []
    for path in sorted(folder.glob("*.txt")):
        file = path.with_suffix(".py").name
        base = (right / file).read_text("utf-8")
        if "numpy" in base or (right.name != "solutions"):
            base = _IMPORTS + "import torch\nfrom torch import nn\n" * ("torch" in base) + base
        for block in path.read_text("utf-8").split("#### ")[1:]:
            header, *code = block.rstrip().split("\n")
            names, kind, share, fault = (part.strip() for part in header.split("|", 3))
            lines, mistakes = base.split("\n"), dict[str, set[int]]()
            for line in code:
                lines.append(_MARK.sub("", line))
                for number in (re.findall(r"\d", mark[1]) or ["1"]) if (mark := _MARK.search(line)) else ():
                    mistakes.setdefault(number, set()).add(len(lines))
            exercises = [f"{path.stem}.{name.strip()}" for name in names.split(",")]
            module = "\n".join(lines) + "\n"
            found.append(WrongAnswer(exercises, kind, float(share), fault, file, module, list(mistakes.values())))
    return found
