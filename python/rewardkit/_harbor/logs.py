"""Handles a sandbox's logs on the host, where a link among them would lead to the host's files."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

REWARD = "reward.json"
STDOUT = "test-stdout.txt"


def read(path: Path) -> str:
    """Return the text of a regular file, and nothing for anything else."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return ""
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        return ""
    with open(descriptor, encoding="utf-8", errors="replace") as file:
        return file.read()


def write(path: Path, text: str) -> None:
    """Put a file at path, in a folder that the sandbox cannot reach."""
    _remove(path)
    path.write_text(text, encoding="utf-8")


def remove_rewards(folder: Path) -> None:
    """Remove the files that Harbor takes for a reward."""
    for name in (REWARD, "reward.txt"):
        _remove(folder / name)


def publish(
    source: Path, target: Path, include: Sequence[str] | None, exclude: Sequence[str] | None
) -> None:
    """Copy the regular files that the patterns choose, and the reward in any case."""
    for folder, _, names in os.walk(source):
        for path in (Path(folder, name) for name in names):
            name = path.relative_to(source).as_posix()
            chosen = _matches(name, include or ["*"]) and not _matches(name, exclude or [])
            if (chosen or name == REWARD) and stat.S_ISREG(path.lstat().st_mode):
                _replace(path, target / name)


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _replace(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".rewardkit-")
    with open(descriptor, "wb") as copy, source.open("rb") as original:
        shutil.copyfileobj(original, copy)
        os.fchmod(descriptor, 0o644)
    if target.is_dir():
        _remove(target)
    os.replace(temporary, target)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        # What another user made in a mounted folder may not be ours to remove, and is no reward.
        shutil.rmtree(path, ignore_errors=True)
    else:
        with contextlib.suppress(FileNotFoundError):
            path.unlink()
