"""activation(x @ weight.T + bias) + residual"""

from __future__ import annotations

import numpy as np


def silu(x: np.ndarray) -> np.ndarray:
    return np.where(x == -np.inf, 0.0, x / (1 + np.exp(-x)))


def golden(
    x: np.ndarray, weight: np.ndarray, bias: np.ndarray | None, residual: np.ndarray | None, activation: str
) -> np.ndarray:
    z = x.astype(np.float64) @ weight.astype(np.float64).T + (0 if bias is None else bias)
    return (silu(z) if activation == "silu" else z) + (0 if residual is None else residual)


def magnitude(*inputs: np.ndarray | None, activation: str) -> np.ndarray:
    """The terms may cancel, and their sum is only as exact as they are."""
    x, weight, bias, residual = (None if each is None else np.abs(each) for each in inputs)
    assert x is not None and weight is not None
    return golden(x, weight, bias, residual, "none")


def prepare(x: np.ndarray, weight: np.ndarray, *addends: np.ndarray | None, activation: str) -> tuple[object, ...]:
    """Sums stay where the activation bends. Only x's first row keeps what is not finite, which spoils a row."""

    def tame(array: np.ndarray) -> np.ndarray:
        return np.clip(np.nan_to_num(array), -20, 20)

    first_row = np.arange(x.size).reshape(x.shape) < x.shape[-1]
    x = np.where(first_row & ~np.isfinite(x), x, tame(x))
    weight = tame(weight) / (16 * x.shape[-1] + 1) ** 0.5
    # A subnormal bfloat16 may count as zero, which matters only against an infinity.
    meets_infinity = np.isinf(x).any(tuple(range(x.ndim - 1)))
    weight = np.where(meets_infinity & (np.abs(weight) < np.finfo(np.float32).tiny), 0, weight)
    return x, weight, *(None if each is None else tame(each) for each in addends)
