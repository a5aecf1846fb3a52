import numpy as np


def golden(a, b, mistake):
    return (a.astype(np.float64) - b) * 3
