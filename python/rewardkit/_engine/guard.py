"""Keeps Python code from the links and special files that a submission may have planted."""

from __future__ import annotations

import os
import sys
from errno import EACCES
from os import fsencode, fspath, getcwdb, lstat
from stat import S_ISDIR, S_ISREG

from .channel import Channel, ask
from .imports import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EVENTS = frozenset(("open", "os.listdir", "os.scandir", "sqlite3.connect"))

# The folders that criteria have been given as their workspace.
workspaces: set[str] = set()


def install(channel: Channel, protected: list[str]) -> None:
    """Check each path that is opened or listed. Links must not lead into the protected folders."""

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(args[0], int):
            return
        try:
            path = fsencode("." if args[0] is None else args[0])
            if event == "sqlite3.connect" and path.startswith(b"file:"):
                from urllib.parse import unquote_to_bytes, urlsplit

                path = unquote_to_bytes(fsencode(urlsplit(os.fsdecode(path)).path))
            if not path.startswith(b"/"):
                path = getcwdb() + b"/" + path
            if _is_ordinary(path):
                return
        except (OSError, TypeError, ValueError):
            return  # The call itself meets the same trouble.
        if ask("refused", path) if channel.usable() else _refused(os.fsdecode(path), protected):
            raise PermissionError(EACCES, os.strerror(EACCES), fspath(args[0] or "."))

    sys.addaudithook(hook)


def _is_ordinary(path: bytes) -> bool:
    """Report whether the way to a path has only folders and regular files."""
    end = 0
    while end >= 0:
        end = path.find(b"/", end + 1)
        mode = lstat(path if end < 0 else path[:end]).st_mode
        if not (S_ISDIR(mode) or S_ISREG(mode)):
            return False
    return True


def _refused(path: str, protected: list[str]) -> bool:
    """Decide for a forked process, which cannot ask the program."""
    written, target = os.path.normpath(path), os.path.realpath(path)
    homes = [*workspaces, *map(os.path.realpath, workspaces)]
    if not any(within(written, home) for home in homes):
        return False
    if os.path.exists(target) and not (os.path.isfile(target) or os.path.isdir(target)):
        return True
    return any(
        within(target, real) and not within(written, folder) and not within(written, real)
        for folder, real in zip(protected, map(os.path.realpath, protected))
    )
