import fcntl
import os
import shutil

import hypothesis
import pytest

from tests.support import SMALL, rnnlab

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def release_of(tmp_path_factory):
    """Releases a set of units once, however many pytest workers ask for it. Tests do not change what they get."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def released(units):
        folder = shared / f"release-{units}"
        with (shared / f"release-{units}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                done = rnnlab("release", folder, "--units", units, "--seed", 0)
                (shared / f"release-{units}.txt").write_text(done.stdout)
        return folder

    return released


@pytest.fixture(scope="session")
def release(release_of):
    return release_of("core")


@pytest.fixture(scope="session")
def small_release(release_of):
    return release_of(",".join(SMALL))


@pytest.fixture(scope="session")
def whole_release(release_of):
    return release_of("all")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # the engine's tests run without it

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
