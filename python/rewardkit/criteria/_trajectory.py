"""Reads the trajectory of an agent, in ATIF."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

__all__ = ["collect_tool_calls", "count_agent_turns", "load_trajectory"]


def load_trajectory(path: str | Path) -> Any:
    """Return the parsed file, or None if it is missing, unreadable or not JSON."""
    try:
        return json.loads(Path(path).read_text())
    except (json.JSONDecodeError, OSError):
        return None


def count_agent_turns(data: dict[str, Any]) -> int:
    """Return how many steps are the agent's."""
    return sum(step.get("source") == "agent" for step in data.get("steps", []))


def collect_tool_calls(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the tool calls of all steps, in order."""
    return [call for step in data.get("steps", []) for call in step.get("tool_calls") or []]
