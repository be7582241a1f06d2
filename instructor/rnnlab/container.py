"""How the Containerfile's image starts: it takes paths as they are typed outside, and works as the folder's owner."""

import os
import re
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath

from autograder.errors import Unusable

_OPTION = re.compile(r"(--[\w-]+=)?(.*)", re.DOTALL)


def as_inside(argument: str, outside: str, mounted: Path) -> str:
    """`outside` is the instructor's folder, which is `mounted` here. Whatever is written elsewhere would be lost."""
    option, text = _OPTION.findall(argument)[0]
    flavour = PurePosixPath if outside.startswith("/") else PureWindowsPath
    if flavour is PureWindowsPath and "\\" in text:
        text = text.removesuffix('"')  # Windows turns the end of '.\my folder\' into a quote
    path = flavour(text)
    path = path.relative_to(outside) if path.is_relative_to(outside) else path
    place = Path(os.path.realpath(mounted / path.as_posix()))  # Path.resolve would raise on a loop of links
    if path.root or path.parts[:1] == ("~",) or not place.is_relative_to(mounted):
        raise Unusable(
            f"{text} is outside {flavour(outside)}, the only folder that the container sees. "
            "Move it there, or run the command from a folder that holds all its files."
        )
    return option + (path.as_posix() if flavour(text).root or "\\" in text else text)


def become_owner(folder: Path) -> None:
    """Docker Desktop and Podman show the user's files as root's, and give the user what root writes. Docker on Linux
    does neither. The group root lets the owner through to the folder and the answers."""
    if (owner := folder.stat()).st_uid != os.geteuid():
        os.setgroups([0])
        os.setgid(owner.st_gid)
        os.setuid(owner.st_uid)


def main() -> None:
    outside = os.environ.get("RNNLAB_FOLDER", str(Path.cwd()))
    try:
        arguments = [as_inside(each, outside, Path.cwd()) for each in sys.argv[1:]]
    except Unusable as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    become_owner(Path.cwd())
    os.execv(sys.executable, [sys.executable, "-P", "-m", "rnnlab", *arguments])


if __name__ == "__main__":
    main()
