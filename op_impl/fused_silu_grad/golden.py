"""dy * (sigmoid(x) + x * sigmoid'(x))"""

import numpy as np


def terms(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x = x.astype(np.float64)
    return 1 / (1 + np.exp(-x)), np.where(np.isinf(x), 0.0, 0.25 * x / np.cosh(x / 2) ** 2)


def golden(x: np.ndarray, dy: np.ndarray) -> np.ndarray:
    return dy * np.add(*terms(x))


def magnitude(x: np.ndarray, dy: np.ndarray) -> np.ndarray:
    """The two terms cancel near x = -1.28. Below x = -87, exp(x) is a subnormal float32 and has fewer bits."""
    sigmoid, product = terms(x)
    return np.abs(dy) * np.maximum(sigmoid + np.abs(product), 2.0**-119)
