"""Every criterion by name: the built-ins, and those defined so far."""

from __future__ import annotations

from .._engine.channel import ask as _ask
from .._engine.define import member as _member

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return _ask("builtins")
    if name == "_trajectory":
        raise AttributeError(name)  # The import system goes on to load the submodule.
    return _member(__name__, name, missing=False)
