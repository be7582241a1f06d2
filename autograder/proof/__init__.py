"""The engine's one door for releasing. It runs the course's own code, and trusts it.

Example:
    proof = prove(Plan(root, units, seed), track, scratch)  # on a copy of the files that will be shipped
    seal(private_folder, proof.points, seed)  # once the banks and the course's files have been written there
"""

from pathlib import Path
from typing import TYPE_CHECKING

from autograder.data.course import Course, original_of
from autograder.data.libraries import distribution
from autograder.data.names import nearest
from autograder.data.source_files import definitions, parse
from autograder.data.stubs import count_stubs
from autograder.kit import HANDED_OUT, HINTS, KIT_BANK
from autograder.proof.apportioning import apportion
from autograder.proof.edits import edit_module
from autograder.proof.jobs import MutantOutcome, Plan, Proof, mark_mutants, prove, prove_kit
from autograder.proof.kit_parts import kit_bank, kit_engine
from autograder.proof.needs import imported_by_checks
from autograder.proof.sealing import seal
from autograder.proof.sharing import shared_checks
from autograder.proof.shipping import WITHHELD, left_out, withheld

if TYPE_CHECKING:
    from autograder.proof.live import Live


def live_checks(root: Path) -> "Live":
    """For pytest. Call it before the course's checks are imported."""
    from autograder.proof.live import Live  # it loads Hypothesis and NumPy

    return Live(root)
