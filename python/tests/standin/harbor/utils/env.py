from __future__ import annotations

import os
import re


def resolve_env_vars(env: dict[str, str]) -> dict[str, str]:
    """Expand the values that are "${NAME}" or "${NAME:-default}"."""
    resolved = dict(env)
    for name, value in env.items():
        if found := re.fullmatch(r"\$\{(\w+)(?::-(.*))?\}", value):
            expanded = os.environ.get(found[1], found[2])
            if expanded is None:
                raise ValueError(f"{found[1]} is not set")
            resolved[name] = expanded
    return resolved
