import shutil
import sys

import pytest

from tests.nbgrader_course.course import Course, add, isolate, succeeds


@pytest.fixture
def isolated(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))  # nbgrader adds each course's folder


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """Makes the course of a release once, and copies it for each test."""
    made = {}

    def copy(release, folder):
        if release not in made:
            made[release] = add(release, tmp_path_factory.mktemp("generated") / folder.name)
            succeeds(made[release].api().generate_assignment("rnn"))
        return Course(shutil.copytree(made[release].root, folder))

    return copy


@pytest.fixture
def course(generated, small_release, isolated, tmp_path):
    return generated(small_release, tmp_path / "My course")


@pytest.fixture
def tiny(generated, release_of, isolated, tmp_path):
    """A course with two exercises."""
    return generated(release_of("parameters"), tmp_path / "tiny")
