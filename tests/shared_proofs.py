"""The `rnnlab` command, but that all the releases of one test run share each unit's proof, which is most of their time.

Run: python -m tests.shared_proofs FOLDER release ...   It is for one course and one seed.
"""

import fcntl
import sys
from pathlib import Path

from autograder.proof import jobs
from rnnlab.cli import main


def shared(run, folder):
    def run_once(module, description, arguments, scratch):
        if module != "autograder.proof.unit":
            return run(module, description, arguments, scratch)
        with (folder / f"proof-{arguments[-1]}.json").open("a+") as kept:
            fcntl.flock(kept, fcntl.LOCK_EX)
            kept.seek(0)
            if not (outcome := kept.read()):
                kept.write(outcome := run(module, description, arguments, scratch))
            return outcome

    return run_once


if __name__ == "__main__":
    jobs._run = shared(jobs._run, Path(sys.argv.pop(1)))
    main()
