"""For check files, the `criterion` decorator and every criterion by name; for programs, `run`."""

from __future__ import annotations

from . import criteria as criteria
from . import sandbox as sandbox
from . import session as session
from ._engine.channel import connected as _connected
from ._engine.define import criterion as criterion
from ._engine.define import member as _member
from .sandbox import Worker as Worker
from .sandbox import WorkerError as WorkerError
from .sandbox import WorkerResult as WorkerResult
from .sandbox import WorkerSetupError as WorkerSetupError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .runner import NoRewardError as NoRewardError
    from .runner import run as run

# The parts of harbor-rewardkit that this package lacks.
_MISSING = """
    AgentJudge Binary Criterion LLMJudge Likert Numeric Reward Score
    agents compare discover format_comparison format_trajectory isolation judges models
    reward run_multi trajectory __version__
"""


def __getattr__(name: str) -> Any:
    if name in ("NoRewardError", "run"):
        return getattr(__getattr__("runner"), name)
    if name == "runner" or (name in ("harbor", "ray") and not _connected()):
        from importlib import import_module

        return import_module("." + name, __name__)
    if name.startswith("_") and not _connected():
        # The import system goes on to look for a submodule.
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    if name == "__all__":
        return ["criteria", "criterion", *sandbox.__all__, *criteria.__all__]
    return _member(__name__, name, missing=name in _MISSING.split())
