"""The first index at which the running softmax of the filtered logits exceeds the row's uniform."""

from __future__ import annotations

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np

filters = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "top_k_top_p/golden.py")))
LEAST_EXPONENT = -80  # what is less likely than this, beside the likeliest, is never picked


def weights_of(
    logits: np.ndarray, k: np.ndarray | None, p: np.ndarray | None, temperature: np.ndarray | None
) -> np.ndarray:
    """For a temperature of 0, each maximum weighs 1."""
    heat = filters.per_row(logits, temperature, 1)
    kept = filters.stays(logits, filters.per_row(logits, k, 0), filters.per_row(logits, p, 1), heat)
    below_top = logits.astype(np.float64) - logits.max(-1, keepdims=True)
    exponents = np.where(below_top == 0, 0, below_top / np.abs(heat[..., None]))
    return np.where((kept | (below_top == 0)) & (exponents >= LEAST_EXPONENT), np.exp(exponents), 0)


def golden(
    logits: np.ndarray, uniform: np.ndarray, k: np.ndarray | None, p: np.ndarray | None, temperature: np.ndarray | None
) -> np.ndarray:
    if logits.size == 0:
        return np.full(uniform.shape, -1)
    weights, heat = weights_of(logits, k, p, temperature), filters.per_row(logits, temperature, 1)
    sums, share = weights.cumsum(-1), np.where(heat == 0, 0, np.maximum(uniform, 0))
    last = logits.shape[-1] - 1 - (weights[..., ::-1] > 0).argmax(-1)
    tokens = np.minimum((sums <= share[..., None] * sums[..., -1:]).sum(-1), last)
    return np.where(np.isfinite(logits.max(-1)) & (heat >= 0) & ~np.isnan(uniform), tokens, -1)


def prepare(
    logits: np.ndarray, uniform: np.ndarray, k: np.ndarray | None, p: np.ndarray | None, temperature: np.ndarray | None
) -> tuple[np.ndarray | None, ...]:
    """Most temperatures become 0.25 to 2.25. Neither p nor the uniform stays within rounding of a step."""
    logits = filters.mostly_with_a_softmax(logits)
    k = None if k is None else filters.mostly_in_range(k, logits.shape[-1])
    if temperature is not None:
        is_special = (temperature == 0) | (temperature == -1) | np.isnan(temperature)
        temperature = np.where(is_special, temperature, np.nan_to_num(temperature) % 2 + 0.25).astype(np.float32)
    if logits.size:
        settings = filters.per_row(logits, k, 0), filters.per_row(logits, temperature, 1)
        p = None if p is None else filters.clear_of(filters.running_shares(logits, *settings)[1], p)
        sums = weights_of(logits, k, p, temperature).cumsum(-1)
        uniform = filters.clear_of(sums / sums[..., -1:], uniform)
    return logits, uniform, k, p, temperature
