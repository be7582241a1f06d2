"""The zip of feedback that an LMS hands on to the students: which page goes to whom, and under what name."""

import re
from dataclasses import dataclass, field

from autograder.judge import Result
from rnnlab.grading.folder import GradedFolder
from rnnlab.grading.marks import BONUS, PENALTY, TOTAL
from rnnlab.grading.overrides import Given
from rnnlab.grading.rules import ClassRules
from rnnlab.intake.kinds import CanvasFile, canvas_readings, letters_of, spellings_of
from rnnlab.lms.entering import Account
from rnnlab.lms.wrapping import ENDINGS, ending_of, wrapped

_ANONYMOUS = re.compile(r"(?:LATE_|late_)?anon_([A-Za-z0-9]{5})_(\d+)_(.+)", re.DOTALL)
_NO_UPLOAD = "Canvas takes one only for a file that they uploaded there"
_NO_FORM = "Canvas would give it the name of their upload, which is no archive, notebook or text file"
_PERSONAL = "Canvas would show the whole group what is meant for one member"


@dataclass
class FeedbackFiles:
    files: dict[str, bytes] = field(default_factory=dict)
    without: dict[str, list[str]] = field(default_factory=dict)  # the students who get none, by the cause


def for_moodle(account: Account, outputs: GradedFolder) -> FeedbackFiles:
    """Moodle goes by the participant's number alone. Every version takes a folder with the closing underscore."""
    feedback = FeedbackFiles()
    for result, person in account.entered:
        name = " ".join(re.findall(r"[^\W_]+", person.name))
        page = outputs.feedback(result.student).read_bytes()
        feedback.files[f"{name}_{person.id}_assignsubmission_file_/feedback.html"] = page
    return feedback


def for_canvas(account: Account, outputs: GradedFolder, rules: ClassRules) -> FeedbackFiles:
    """Canvas takes a file only as the answer to one that was handed in. In a group, every member gets it."""
    feedback = FeedbackFiles()
    ids = {result.student: person.id for result, person in account.entered}
    answers: dict[str | None, list[tuple[str, CanvasFile]]] = {}  # by attachment: whose page, and for which file
    for_a_group = set()  # those whose download bears a group's name
    for result, person in account.entered:
        source, users = result, [person.id]
        if result.work_of in rules.roster.joint and (joint := outputs.load(result.work_of)):
            source, users = joint, [ids[name] for name in joint.partners if name in ids]
        files = _files_of(source, users)
        if file := min((each for each in files if ending_of(each.file or "")), key=_preference, default=None):
            answers.setdefault(file.attachment, []).append((source.student, file))
            if result.group and letters_of(file.name) not in spellings_of(person.name):
                for_a_group.add(source.student)
        else:
            cause = _NO_FORM if any(each.attachment for each in files) else _NO_UPLOAD
            feedback.without.setdefault(cause, []).append(result.student)
    for sharers in answers.values():
        is_shared = len(sharers) > 1 or sharers[0][0] in for_a_group
        fit = [each for each in sharers if not (is_shared and _is_personal(each[0], rules))]
        for student, file in fit[:1]:
            feedback.files[_name(file)] = wrapped(outputs.feedback(student).read_bytes(), file.file or "")
        if not fit:
            feedback.without.setdefault(_PERSONAL, []).extend(student for student, _ in sharers)
    return feedback


def _files_of(result: Result, users: list[str]) -> list[CanvasFile]:
    if anonymous := [match for name in result.lms_files if (match := _ANONYMOUS.fullmatch(name))]:
        return [CanvasFile("", f"anon_{match[1]}", match[2], match[3]) for match in anonymous]
    readings = canvas_readings(result.lms_files)
    if len(readings) == 1 and result.is_group:  # the member whom the download names may have no mark here
        users = list(readings)
    return next((readings[user] for user in users if user in readings), [])


def _preference(file: CanvasFile) -> int:
    return ENDINGS.index(ending_of(file.file or ""))


def _is_personal(student: str, rules: ClassRules) -> bool:
    rows = rules.overrides.get(student, Given()).rows
    # Where the roster names the group, a total goes with the work, and so to every member.
    words = (PENALTY, BONUS) if student in rules.roster.group_of else (PENALTY, BONUS, TOTAL)
    return student not in rules.roster.joint and any(word in rows for word in words)


def _name(file: CanvasFile) -> str:
    """Canvas takes the first two numbers between underscores, and ignores a name whose last part starts with link."""
    name = re.sub(r"^(?=\d*$|anon$)", "x", file.name.replace("_", ""))
    last = re.sub(r"(?<![^_])link", "Link", file.file or "")
    return f"{name}_" * (not file.user.startswith("anon_")) + f"{file.user}_{file.attachment}_{last}"
