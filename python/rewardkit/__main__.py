"""`python -m rewardkit` becomes the binary, with this Python for the Python engine."""

from __future__ import annotations

import os
import signal
import sys

from . import _binary


def main() -> None:
    if not os.environ.get("REWARDKIT_PYTHON"):
        os.environ["REWARDKIT_PYTHON"] = sys.executable
    # Python ignores these, and an ignored signal stays so across exec.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        binary = _binary.host()
        os.execv(binary, [str(binary), *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
