"""Finds the rewardkit binaries that belong to this package.

A wheel installs the binary for its own platform as the `rewardkit` command, and
the Linux binaries that differ from it in this package's `bin` folder.
"""

from __future__ import annotations

import csv
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).absolute().parent

# The e_machine field of an ELF header.
_ELF_MACHINES = {"amd64": b"\x3e\x00", "arm64": b"\xb7\x00"}


def host() -> Path:
    """Return the binary for this machine, or raise FileNotFoundError.

    It is $REWARDKIT_BINARY, else the one installed with this package, else the one on PATH.
    """
    if chosen := os.environ.get("REWARDKIT_BINARY"):
        if found := shutil.which(chosen):
            return Path(found).absolute()
        raise FileNotFoundError(f"REWARDKIT_BINARY names no program: {chosen}")
    for path in _candidates():
        # A script of this name is harbor-rewardkit's, and would start this package again.
        if path.is_file() and not _header(path).startswith(b"#!"):
            return path
    raise FileNotFoundError(
        "there is no rewardkit binary: install the rewardkit wheel, or set REWARDKIT_BINARY"
    )


def linux(arch: str) -> Path:
    """Return the binary for a Linux sandbox on "amd64" or "arm64", or raise FileNotFoundError."""
    if arch not in _ELF_MACHINES:
        raise ValueError(f"rewardkit runs on amd64 and arm64, not on {arch!r}")
    bundled = _PACKAGE / "bin" / f"rewardkit-linux-{arch}"
    if bundled.is_file() and not os.environ.get("REWARDKIT_BINARY"):
        return bundled
    own = host()
    header = _header(own)
    if header.startswith(b"\x7fELF") and header[18:20] == _ELF_MACHINES[arch]:
        return own
    if bundled.is_file():
        return bundled
    raise FileNotFoundError(
        f"there is no rewardkit binary for linux/{arch}: "
        "install the rewardkit wheel, which has one, or set REWARDKIT_BINARY"
    )


def _candidates() -> Iterator[Path]:
    site = _PACKAGE.parent
    # `pip install --target` puts commands here, and records where they were before it moved them.
    yield site / "bin" / "rewardkit"
    for record in site.glob("rewardkit-*.dist-info/RECORD"):
        for row in csv.reader(record.read_text(encoding="utf-8").splitlines()):
            if row and os.path.basename(row[0]) == "rewardkit":
                yield (site / row[0]).resolve()
    if found := shutil.which("rewardkit"):
        yield Path(found).absolute()


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(20)
