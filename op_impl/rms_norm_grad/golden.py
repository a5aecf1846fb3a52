"""The gradient of x / sqrt(mean(x^2) + eps) * weight."""

import numpy as np


def row_mean(x: np.ndarray) -> np.ndarray:
    return x.sum(-1, keepdims=True) / x.shape[-1]


def normalised(x: np.ndarray, eps: float) -> tuple[np.ndarray, np.ndarray]:
    scale = 1 / np.sqrt(row_mean(np.square(x.astype(np.float64))) + np.float32(eps))
    return x * scale, scale


def golden(x: np.ndarray, dy: np.ndarray, weight: np.ndarray, eps: float) -> tuple[np.ndarray, np.ndarray]:
    (n, scale), g = normalised(x, eps), dy.astype(np.float64) * weight
    return (g - n * row_mean(g * n)) * scale, dy * n


def magnitude(x: np.ndarray, dy: np.ndarray, weight: np.ndarray, eps: float) -> tuple[np.ndarray, np.ndarray]:
    """The terms of dx may cancel."""
    (n, scale), g = normalised(np.abs(x), eps), np.abs(dy.astype(np.float64) * weight)
    return (g + n * row_mean(g * n)) * scale, np.abs(dy) * n


def prepare(*inputs: np.ndarray, eps: float) -> tuple[np.ndarray, ...]:
    """The sums have to fit in float32."""
    return tuple(np.clip(np.nan_to_num(each), -100, 100) for each in inputs)
