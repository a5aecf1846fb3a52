"""gate * sigmoid(gate) * up"""

import numpy as np


def silu(x: np.ndarray) -> np.ndarray:
    x = x.astype(np.float64)
    return np.where(x == -np.inf, 0.0, x / (1 + np.exp(-x)))


def golden(gate: np.ndarray, up: np.ndarray) -> np.ndarray:
    if up.shape != gate.shape:
        raise ValueError(
            f"swiglu: up has shape {up.shape}, but gate has shape {gate.shape}; they must match, with no broadcasting"
        )
    return silu(gate) * up


def magnitude(gate: np.ndarray, up: np.ndarray) -> np.ndarray:
    """Below gate = -87, exp(gate) is a subnormal float32 and has fewer bits, however large up is."""
    return np.maximum(np.abs(silu(gate)), 2.0**-119) * np.abs(up)


def prepare(gate: np.ndarray, up: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where silu(gate) underflows in float32, an infinite up gives NaN, as it does unfused."""
    return gate, np.where(np.isinf(up) & (np.abs(silu(gate)) < 2.0**-126), 1, up)
