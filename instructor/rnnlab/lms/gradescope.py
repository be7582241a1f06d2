"""`rnnlab gradescope`: a zip that installs itself on Gradescope and grades one submission at a time."""

import importlib
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec

from autograder.errors import Unusable
from autograder.judge import MANIFEST, Limits, open_release
from autograder.proof import distribution, imported_by_checks
from rnnlab.files import kit_around, read_tree, write_file, zip_bytes
from rnnlab.intake.sizes import Sizes
from rnnlab.lms.gradescope_run import SETTINGS, ContainerSettings
from rnnlab.releasing.kit import libraries_of
from rnnlab.terminal import say

_CPU_TORCH = "--index-url https://download.pytorch.org/whl/cpu"  # the default build brings gigabytes of CUDA
_MEMORY_BESIDE_TORCH = 320  # megabytes that are left for an exercise in a container of 768


def build_autograder(release_path: Path, target: Path, seconds: int, memory_mb: int | None, sizes: Sizes) -> None:
    release = open_release(release_path)
    if target.exists() and not _is_autograder(target):
        raise Unusable(f"{target} exists, and is not an autograder that rnnlab built. Name a new file.")
    if kit_around(target):
        raise Unusable(f"{target} lies in the kit, and the zip holds the answers. Name a file elsewhere.")
    course = release.course
    libraries = libraries_of(course, release.units)
    torch = "torch" in libraries
    fitting = _MEMORY_BESIDE_TORCH if torch else Limits.memory_mb
    limits = Limits(seconds, memory_mb or fitting)
    files = {f"private/{name}": (release.private / name).read_bytes() for name in (MANIFEST, *release.manifest.files)}
    for package in map(importlib.import_module, ("autograder", "rnnlab")):
        code = read_tree(Path(package.__path__[0]), "**/*.py").items()
        files |= {f"{package.__name__}/{name}": data for name, data in code if not name.startswith("built-in/")}
    scripts = read_tree(Path(__file__).with_name("templates"), "*")
    files |= {name: data.replace(b"\r\n", b"\n") for name, data in scripts.items()}
    files[SETTINGS] = msgspec.json.encode(ContainerSettings(limits, sizes))
    required = _requirements()
    lines = [line for line in required if "extra ==" not in line and "editables" not in line]
    lines += sorted({*libraries, *map(distribution, imported_by_checks(course, release.units))} - {"torch"})
    files["requirements.txt"] = "".join(f"{line}\n" for line in lines).encode()
    if torch:
        wanted = next(line for line in required if line.startswith("torch>")).partition(";")[0]
        files["requirements-torch.txt"] = f"{_CPU_TORCH}\n{wanted}\n".encode()
    write_file(target, zip_bytes(files))
    target.chmod(0o600)  # as closed as the release's private half
    say(f"Wrote {target}. It holds the answers: upload it under Configure Autograder, and hand it to no one.")
    say(f"Set the assignment's autograder points to {sum(release.manifest.points.values()):g}.")
    if limits.memory_mb > fitting:
        say("Choose a container with more memory than the default 768 MB in the assignment's settings.", "yellow")


def _is_autograder(path: Path) -> bool:
    if not path.is_file() or not zipfile.is_zipfile(path):
        return path.is_file() and not path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return {SETTINGS, "run_autograder"} <= set(archive.namelist())


def _requirements() -> list[str]:
    try:
        return metadata.requires("rnnlab") or []
    except metadata.PackageNotFoundError:
        raise Unusable("rnnlab is not installed, so its requirements are unknown. Install it with pip.") from None
