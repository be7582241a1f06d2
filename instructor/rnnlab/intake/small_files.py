"""Keeps the small files that a student's code may read, and the kit's receipt, within a fixed allowance."""

from collections.abc import Callable

MOST_BYTES, MOST_FILES = 20 * 2**20, 500


class SmallFiles:
    """Which are kept depends on their paths and sizes alone, and the others are never opened."""

    def __init__(self) -> None:
        self.kept: dict[str, bytes] = {}
        self._offered: dict[str, tuple[int, Callable[[], bytes | None]]] = {}

    def offer(self, path: str, size: int, read: Callable[[], bytes | None]) -> None:
        """`read` gives None for a file that will not open."""
        self._offered[path] = size, read

    def choose(self) -> None:
        """Read the best of those on offer. Call it before their archive is closed."""
        offered, self._offered = self._offered, {}
        if not offered:
            return
        sizes = {path: len(data) for path, data in self.kept.items()} | {path: n for path, (n, _) in offered.items()}
        kept, room = {}, MOST_BYTES
        for path in sorted(sizes, key=lambda path: _rank(path, sizes[path]))[:MOST_FILES]:
            if sizes[path] <= room:
                room -= sizes[path]
                if (data := offered[path][1]() if path in offered else self.kept[path]) is not None:
                    kept[path] = data
        self.kept = kept

    def drop(self, folder: str) -> None:
        self.kept = {path: data for path, data in self.kept.items() if not path.startswith(folder)}
        self._offered = {path: each for path, each in self._offered.items() if not path.startswith(folder)}


def _rank(path: str, size: int) -> tuple[bool, int, bool, int, str]:
    """Those nearest to the modules come first, and among them the kind of file that the receipt is."""
    _, proper, rest = f"/{path.lower()}".rpartition("/exercises/")
    return not proper, rest.count("/"), not rest.endswith(".json"), size, path
