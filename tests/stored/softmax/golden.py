"""The softmax along the last dimension."""

import numpy as np


def golden(x: np.ndarray) -> np.ndarray:
    powers = np.exp(x.astype(np.float64) - x.max(-1, keepdims=True, initial=-np.inf))
    return powers / powers.sum(-1, keepdims=True)


def prepare(x: np.ndarray) -> np.ndarray:
    """Makes a check's random inputs into valid ones."""
    return np.clip(np.nan_to_num(x), -30, 30)
