"""dy * sigmoid'(x)"""

import numpy as np


def slope(x: np.ndarray) -> np.ndarray:
    return 0.25 / np.cosh(x.astype(np.float64) / 2) ** 2


def golden(x: np.ndarray, dy: np.ndarray) -> np.ndarray:
    return dy * slope(x)


def magnitude(x: np.ndarray, dy: np.ndarray) -> np.ndarray:
    """A slope below the smallest normal float32 has fewer bits, however large dy is."""
    return np.abs(dy) * np.maximum(slope(x), 2.0**-126)
