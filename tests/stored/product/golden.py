"""The matrix product."""

import numpy as np


def golden(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.astype(np.float64) @ b.astype(np.float64)


def magnitude(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Where the ULP is taken. The terms may cancel, and their sum is only as exact as they are."""
    return golden(np.abs(a), np.abs(b))


def prepare(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Makes a check's random inputs into valid ones: the sums have to fit in float16."""
    a, b = (np.clip(np.nan_to_num(each), -20, 20) for each in (a, b))
    return a, b / len(b) ** 0.5
