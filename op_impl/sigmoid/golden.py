"""1 / (1 + exp(-x))"""

import numpy as np


def golden(x: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-x.astype(np.float64)))
