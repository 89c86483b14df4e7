"""Grades a workspace from Python, by running the rewardkit program.

A driver script in a suite's folder is loaded as a check file, so the Python engine has this module
too. There it can be imported, and not used.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections import deque

from ._engine.channel import connected, refuse

__all__ = ["NoRewardError", "run"]

_LINES_IN_MESSAGE = 100


class NoRewardError(RuntimeError):
    """Grading gave no reward. The message is what the program said."""


def run(
    tests: str | os.PathLike[str],
    *,
    workspace: str | os.PathLike[str] = "/app",
    output: str | os.PathLike[str] = "/logs/verifier/reward.json",
    **options: object,
) -> dict[str, float]:
    """Grade workspace with the suite in tests, as `rewardkit run` does, and return the rewards.

    They are also written to output, with reward-details.json beside it. Other keywords are the
    command's flags, such as max_concurrent_llm=4 or map={"/data": "data"}. A run that gives no
    reward raises NoRewardError.
    """
    if connected():
        refuse("rewardkit.run in a check file")
    from . import _binary
    from ._flags import flags

    path = os.path.join(os.getcwd(), output)  # Another thread may change the current folder.
    words = flags({**options, "workspace": os.fspath(workspace), "output": path})
    status, said = _execute([os.fspath(_binary.host()), "run", *words, "--", os.fspath(tests)])
    if status != 0:
        raise NoRewardError(said)
    with open(path, encoding="utf-8") as file:
        rewards: dict[str, float] = json.load(file)
    return rewards


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    refuse(f"{__name__}.{name}")


def _execute(command: list[str]) -> tuple[int, str]:
    """Run the program, passing on its stderr, and return its exit status and its last words."""
    python = os.environ.get("REWARDKIT_PYTHON") or sys.executable or ""
    lines: deque[str] = deque(maxlen=_LINES_IN_MESSAGE)
    with subprocess.Popen(
        command,
        env={**os.environ, "REWARDKIT_PYTHON": python},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stderr or ():
                lines.append(line)
                print(line, end="", file=sys.stderr)
        except BaseException:
            process.terminate()  # Unlike a kill, this lets it end the commands that it started.
            process.communicate()
            raise
    if process.returncode < 0:
        lines.append(f"rewardkit was killed by signal {-process.returncode}")
    said = "".join(lines).strip()
    return process.returncode, said or f"rewardkit exited with status {process.returncode}"
