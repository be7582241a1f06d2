"""Keeps the students' pages, the results, grades.csv and the report in step with the desk, while the marker goes on."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from autograder.errors import Unusable
from rnnlab.desk.workplace import Desk
from rnnlab.files import Busy, locked, taking_turns
from rnnlab.grading import overrides, roster
from rnnlab.grading.marks import unsettled
from rnnlab.grading.noted import read_noted, write_noted
from rnnlab.grading.publishing import Publisher, publish_all
from rnnlab.grading.state import STATE
from rnnlab.terminal import errors, say

_PAUSE = 0.5  # seconds. A `grade` or an `export` that waits for the folder gets it then
_RETRY = 3
_REST = 5  # times as long as it last worked, or a large class's report would keep a core busy
_TURNS = ".rnnlab-publishing.lock"
_KEPT = "Your changes are saved, but the students' pages and grades.csv wait."


@contextmanager
def following(desk: Desk) -> Iterator[None]:
    ending = threading.Event()

    def follow() -> None:
        worked = 0.0
        while not ending.wait(max(_RETRY if desk.delay else _PAUSE, _REST * worked)):
            start = time.thread_time()
            catch_up(desk)
            worked = time.thread_time() - start

    times = {path.name: path.stat().st_mtime for path in desk.folder.iterdir() if path.is_file()}
    if any(times.get(name, 0) > times.get(STATE, 0) for name in (overrides.FILE, roster.FILE)):
        desk.room.unpublished |= desk.room.results.keys()
    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ending.set()
        if read_noted(desk.folder):
            say("Bringing the students' pages up to date.", to=errors)
        thread.join()
        catch_up(desk)
        if desk.fault or desk.delay:
            say(f"{desk.fault or desk.delay} The next `rnnlab grade` or `export` applies them.", "yellow", errors)


def catch_up(desk: Desk) -> None:
    """Publishes what waits, if it can. If not, `desk.delay` says why."""
    try:
        with desk.turn():
            waiting = not desk.fault and (desk.room.unpublished or read_noted(desk.folder))
        if waiting:
            with taking_turns(desk.folder / _TURNS), locked(desk.folder, briefly=True):
                _publish(desk)
        desk.delay = ""
    except Busy as cause:
        desk.delay = f"{cause} {_KEPT}"
    except (Unusable, OSError) as cause:
        desk.delay = f"{cause}\n{_KEPT}"


def _publish(desk: Desk) -> None:
    with desk.turn():
        room = desk.room
        if desk.fault:
            return
        room.outputs.require_finished(room.state)
        noted, rules, everyone = read_noted(desk.folder), room.papers.rules, list(room.results.values())
        names, room.unpublished = room.unpublished | noted.keys(), set()
        publisher = Publisher(room.outputs, rules)
    try:
        if rules.state.listed is None:  # a folder of 0.1.0, which is brought up to date as a whole
            publish_all(room.outputs)
        else:
            with room.writing_state():
                publisher.retire(names)
                publisher.write_grades(publisher.republish(filter(rules.roster.is_student, names)))
            publisher.write_report(replace(result, holds=unsettled(result)) for result in everyone)
    except BaseException:
        with desk.turn():
            desk.room.unpublished |= names
        raise
    with desk.turn():
        write_noted(
            desk.folder, {name: each for name, each in read_noted(desk.folder).items() if each != noted.get(name)}
        )
