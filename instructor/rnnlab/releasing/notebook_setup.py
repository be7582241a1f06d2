"""The code of student.ipynb's setup cell. It is copied there, and runs with the standard library alone."""


def _set_up_kit(fingerprint: str, url: str, carried: str) -> None:
    """Unpack the checks into a temporary folder: those that this cell carries, or else those of student.zip."""
    import atexit
    import base64
    import contextlib
    import hashlib
    import io
    import shutil
    import sys
    import tempfile
    import zipfile
    from pathlib import Path

    bank = "grading_tests/recorded"

    class NoKit(Exception):
        def _render_traceback_(self) -> list[str]:
            return [str(self)]

    def unzipped(data: bytes) -> dict[str, bytes]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}

    def if_ours(files: dict[str, bytes]) -> dict[str, bytes]:
        """The kit among these files, in whatever folder. Kaggle also unpacks the zips inside a zip."""
        for top in {name.partition(bank)[0] for name in files if bank in name}:
            kit = {name.removeprefix(top): data for name, data in files.items() if name.startswith(top)}
            for folder in (bank, "grading_tests/hints", "autograder/engine"):
                if f"{folder}.zip" not in kit and any(name.startswith(f"{folder}/") for name in kit):
                    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                        for name in (name for name in kit if name.startswith(f"{folder}/")):
                            archive.writestr(name.removeprefix(f"{folder}/"), kit[name])
                    kit[f"{folder}.zip"] = packed.getvalue()
            known_by = unzipped(kit[f"{bank}.zip"]) | {"": kit.get("grading_tests/handed_out.json", b"")}
            if hashlib.sha256(b"".join(known_by[name] for name in sorted(known_by))).hexdigest()[:16] == fingerprint:
                return kit
        return {}

    def nearby() -> dict[str, bytes]:
        places = [(Path(), 3), (Path("/content"), 2), (Path("/kaggle/input"), 6)]
        for pattern in ("*/" * depth for depth in range(6)):
            for place in (place for place, depth in places if pattern.count("/") < depth):
                for path in [*place.glob(f"{pattern}*.zip"), *place.glob(f"{pattern}grading_tests/handed_out.json")]:
                    with contextlib.suppress(Exception):  # it may be anything
                        if kit := if_ours(read(path)):
                            return kit
        return {}

    def read(path: Path) -> dict[str, bytes]:
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return unzipped(path.read_bytes()) if any(bank in name for name in archive.namelist()) else {}
        folders = (path.parents[1] / name for name in ("autograder", "exercises", "experiments", "grading_tests"))
        paths = (each for folder in folders for each in folder.rglob("*") if "__pycache__" not in each.parts)
        files = filter(Path.is_file, paths)
        return {file.relative_to(path.parents[1]).as_posix(): file.read_bytes() for file in files}

    def downloaded() -> dict[str, bytes]:
        from urllib.request import urlopen

        try:
            with urlopen(url, timeout=30) as reply:
                if kit := if_ours(unzipped(reply.read())):
                    return kit
            print(f"The kit at {url} is not the one that this notebook was made with.")
        except Exception as error:
            print(f"The kit could not be fetched from {url}: {error}")
        return {}

    def uploaded() -> dict[str, bytes]:
        print("Choose the student.zip that came with this notebook.")
        __import__("google.colab.files").colab.files.upload()
        return nearby()

    loaded = sys.modules.get("autograder")
    if loaded and getattr(loaded, "fingerprint", None) == fingerprint and Path(loaded.__file__ or "").exists():
        return
    kit = {}
    with contextlib.suppress(ImportError):  # some builds of Python lack it
        import lzma

        kit = unzipped(lzma.decompress(base64.b64decode(carried))) if carried else {}
    kit = kit or nearby() or (downloaded() if url else {}) or (uploaded() if "google.colab" in sys.modules else {})
    if not kit:
        raise NoKit(
            "This notebook needs the student.zip that came with it, and that of no other assignment. Put it in "
            f"{Path.cwd()} (on Kaggle, add it as an input), and run this cell again."
        )
    root = Path(tempfile.mkdtemp(prefix="kit-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    for name, data in kit.items():
        if (root / name).resolve().is_relative_to(root):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
    for name in list(sys.modules):  # another assignment's
        if name.partition(".")[0] in ("autograder", "exercises", "experiments", "grading_tests"):
            del sys.modules[name]
    sys.path.insert(0, str(root))
    vars(__import__("autograder"))["fingerprint"] = fingerprint
