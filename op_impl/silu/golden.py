"""x * sigmoid(x)"""

import numpy as np


def golden(x: np.ndarray) -> np.ndarray:
    x = x.astype(np.float64)
    return np.where(x == -np.inf, 0.0, x / (1 + np.exp(-x)))
