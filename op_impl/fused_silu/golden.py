"""x * sigmoid(x) + residual"""

import numpy as np


def silu(x: np.ndarray) -> np.ndarray:
    x = x.astype(np.float64)
    return np.where(x == -np.inf, 0.0, x / (1 + np.exp(-x)))


def golden(x: np.ndarray, residual: np.ndarray) -> np.ndarray:
    if residual.shape != x.shape:
        raise ValueError(
            f"fused_silu: residual has shape {residual.shape}, but x has shape {x.shape}; "
            "they must match, with no broadcasting"
        )
    return silu(x) + residual.astype(np.float64)


def magnitude(x: np.ndarray, residual: np.ndarray) -> np.ndarray:
    """The two terms may cancel, and the sum is only as exact as they are."""
    return np.abs(silu(x)) + np.abs(residual.astype(np.float64))
