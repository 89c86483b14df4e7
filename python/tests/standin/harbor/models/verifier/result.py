from __future__ import annotations

from dataclasses import dataclass


@dataclass
class VerifierResult:
    rewards: dict[str, float]
