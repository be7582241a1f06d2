"""A marker at the desk, who has a keyboard and no mouse."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_MOST_STOPS = 200


@contextmanager
def desk_on(out: Path, *options: str) -> Iterator[str]:
    """Runs `rnnlab review`, and gives its address."""
    command = [sys.executable, "-m", "rnnlab", "review", str(out), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as desk:
        try:
            assert desk.stdout
            address = re.search(r"http://\S+", desk.stdout.readline())
            assert address, "the desk did not start"
            yield address[0]
        finally:
            desk.terminate()
            desk.communicate()  # it may have more to say
    assert desk.returncode == 0


class Keyboard:
    def __init__(self, page: Any, address: str) -> None:
        """`page` is Playwright's."""
        self.page, self.presses = page, 0
        self.complaints: list[str] = []
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", lambda sent: self.complaints.extend([sent.url] * (not sent.url.startswith(address))))
        page.goto(address)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.presses += 1
            self.page.keyboard.press(key)

    def type(self, text: str) -> None:
        self.presses += len(text)
        self.page.keyboard.type(text)

    def go(self, key: str = "Enter") -> None:
        """A key that leads to another page."""
        with self.page.expect_navigation():
            self.press(key)

    def down_to(self, text: str, within: str = "") -> None:
        """Press j until the focus is on this text, in a card or a row that has `within` in it."""
        look = """([text, within], here = document.activeElement) => here !== document.body
            && here.textContent.includes(text) && here.closest("article, tr, details").textContent.includes(within)"""
        for _ in range(_MOST_STOPS):
            if self.page.evaluate(look, [text, within]):
                return
            self.press("j")
        raise AssertionError(f"j never reached {text!r} in {within!r}")

    def find(self, letters: str) -> None:
        self.press("Escape", "/")
        self.type(letters)
        self.go()

    def fill(self, *fields: str) -> None:
        """Type into this field and those after it, and save."""
        for place, text in enumerate(fields):
            self.press(*["Tab"] * bool(place), "Control+a")
            self.type(text)
        self.go()
        assert self.page.locator("#done").count(), self.read("main")

    def read(self, selector: str) -> str:
        return str(self.page.locator(selector).first.inner_text())
