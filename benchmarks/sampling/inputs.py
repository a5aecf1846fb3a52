"""The cases. Logits are normal noise: peaked with a deviation of 4, and flat with 1."""

from __future__ import annotations

from typing import Any

import numpy as np

ROWS, VOCABULARY = 32, 151936
# The logits' deviation, k and p.
SAMPLING_CASES: dict[str, tuple[float, Any, float | None]] = {
    "k 50, p 0.9": (4, 50, 0.9),
    "p 0.95, peaked": (4, None, 0.95),
    "p 0.95, flat": (1, None, 0.95),
    "k from 1 to n": (4, np.linspace(1, VOCABULARY, ROWS).astype(np.int32), None),
}
TOKENS, EXPERTS, ROUTED, GROUPS = 4096, 256, 8, (8, 4)


def sampling_inputs(case: str) -> tuple[np.ndarray, np.ndarray, Any, float | None]:
    random, (deviation, k, p) = np.random.default_rng(0), SAMPLING_CASES[case]
    logits = random.standard_normal((ROWS, VOCABULARY), np.float32) * np.float32(deviation)
    return logits, random.random(ROWS, np.float32), k, p


def routing_inputs(has_bias: bool) -> tuple[np.ndarray, np.ndarray | None]:
    random = np.random.default_rng(0)
    logits = random.standard_normal((TOKENS, EXPERTS), np.float32)
    return logits, random.standard_normal(EXPERTS, np.float32) / np.float32(10) if has_bias else None
