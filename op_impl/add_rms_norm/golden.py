"""sum = x + residual, and y = sum / sqrt(mean(sum^2) + eps) * weight"""

import numpy as np


def golden(x: np.ndarray, residual: np.ndarray, weight: np.ndarray, eps: float) -> tuple[np.ndarray, np.ndarray]:
    if x.ndim == 0 or residual.shape != x.shape or weight.shape != x.shape[-1:] or not eps >= 0:
        raise ValueError(
            f"add_rms_norm: x, residual and weight have the shapes {x.shape}, {residual.shape} and {weight.shape}, "
            f"and eps is {eps}; they must be (..., n), (..., n) and (n,), and 0 or more"
        )
    total = x.astype(np.float64) + residual
    mean_square = np.square(total).sum(-1, keepdims=True) / x.shape[-1]
    return total / np.sqrt(mean_square + np.float32(eps)) * weight, total


def prepare(*inputs: np.ndarray, eps: float) -> tuple[np.ndarray, ...]:
    """The sum of squares has to fit in float32. Only the first row keeps what is not finite, which spoils a row."""
    tame = [np.clip(np.nan_to_num(each), -100, 100) for each in inputs]
    first_row = np.arange(inputs[0].size).reshape(inputs[0].shape) < inputs[0].shape[-1]
    return np.where(first_row & ~np.isfinite(inputs[0]), inputs[0], tame[0]), *tame[1:]
