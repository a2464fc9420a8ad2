"""Works out the mounts that show some of the machine's paths in a sandbox, and hide the secrets among them.

Every path is mounted at its real place, and each symbolic link on the way there is made again. So a path
leads to the same file inside the sandbox as outside, however many links it goes through.
"""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

_MOST_LINKS = 40  # as in the kernel, which takes more for a loop
_READ_ONLY = "--ro-bind-try"


def mount_flags(readable: Iterable[Path], writable: Iterable[Path], secrets: Collection[Path]) -> list[str]:
    """Bubblewrap's flags for these paths. A path that does not exist is left out."""
    links: dict[Path, Path] = {}
    mounts: dict[Path, list[str]] = {}
    for flag, paths in (_READ_ONLY, readable), ("--bind", writable):
        for path in filter(os.path.exists, paths):
            real = _follow(path.absolute(), links)
            mounts[real] = [flag, str(real), str(real)]
    shown = set(mounts)
    covered: set[Path] = set()
    for secret in sorted({*secrets} - shown):
        if _is_visible(secret, shown, covered) and os.path.exists(secret):  # noqa: PTH110
            covered.add(secret)
            mounts[secret] = (
                ["--tmpfs", str(secret)] if secret.is_dir() else ["--ro-bind", os.devnull, str(secret)]
            )
    read_only = {path for path in shown if mounts[path][0] == _READ_ONLY}
    for path in read_only:  # every mount slows down the start, so one that shows nothing new is dropped
        if _is_visible(path, read_only, covered | shown - read_only):
            del mounts[path]
    for link, target in links.items():
        if not _is_visible(link, shown, covered):
            mounts[link] = ["--symlink", str(target), str(link)]
    return [
        *(flag for path in sorted(mounts) for flag in mounts[path]),  # a folder, then what lies in it
        *(flag for path in sorted(covered) if path.is_dir() for flag in ("--remount-ro", str(path))),
    ]


def _is_visible(path: Path, shown: set[Path], covered: set[Path]) -> bool:
    """Whether the nearest mount above a path shows it."""
    return next((folder in shown for folder in path.parents if folder in shown or folder in covered), False)


def _follow(path: Path, links: dict[Path, Path]) -> Path:
    """The real path. Each link on the way is added to `links`, with the real path that it leads to."""
    real, ahead, followed = Path(path.anchor), list(path.parts[1:]), 0
    while ahead and followed <= _MOST_LINKS:
        part = ahead.pop(0)
        real = real.parent if part == ".." else real / part
        if real.is_symlink():
            links[real] = real.resolve()
            ahead[:0] = real.readlink().parts
            real, followed = real.parent, followed + 1
    return real
