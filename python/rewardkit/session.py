"""Another place to import `criterion` from."""

from ._engine.channel import refuse as _refuse
from ._engine.define import criterion

__all__ = ["criterion"]


def __getattr__(name: str) -> object:
    if name in ("Session", "current", "set_current") or (name[:1] == "_" and name[-1] != "_"):
        _refuse(f"{__name__}.{name}")
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
