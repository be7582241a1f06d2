"""python -m benchmarks.snippets RELEASE [--known] [--kit] [--texts FILE]

Grades wrong answers, and runs every failure's snippet in the release's kit: on the wrong code, and on right code in
other styles. It also pastes each call that is shown, to see that `expected` and `got` are true of it.
"""

import argparse
from collections import Counter
from pathlib import Path

from autograder.judge import open_release, wording
from benchmarks.snippets import faults, fresh_answers, grade, known_answers, sample_answers


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("release", type=Path, help="of all units, unless with --known")
    parser.add_argument("--known", action="store_true", help="the release's known mistakes, in place of the samples")
    parser.add_argument("--kit", action="store_true", help="also try the snippets that the kit itself gives")
    parser.add_argument("--texts", type=Path, help="write all the feedback and the snippets to this file")
    options = parser.parse_args()
    release = options.release
    answers = known_answers(release) if options.known else fresh_answers() + sample_answers(open_release(release).units)
    grade(release, answers)
    failures = [failure for answer in answers for _, failure in answer.failures]
    if options.texts:
        texts = (
            "\n".join([f"=== {answer.name}", f"✗ {check.title}", *wording.evidence(failure), failure.reproduce])
            for answer in answers
            for result in answer.results
            for check in result.checks
            if (failure := check.failure)
        )
        options.texts.write_text("\n".join(texts), "utf-8")
    found = faults(release, answers, kits_own=options.kit)
    lengths = sorted(failure.reproduce.count("\n") for failure in failures)
    print(*found, sep="\n")
    print(f"{len(answers)} answers, {len(failures)} failed checks that made a call, {len(found)} faults.")
    print(f"{sum(failure.public for failure in failures)} show a public case.")
    print(f"Snippets have {lengths[len(lengths) // 2]} lines at the median, and {lengths[-1]} at most.")
    print(", ".join(f"{count} {kind.value}" for kind, count in Counter(each.kind for each in failures).most_common()))
    return bool(found)


if __name__ == "__main__":
    raise SystemExit(main())
