"""With z = x @ weight.T + bias: dz = dy * activation'(z), dx = dz @ weight, and dweight = dz.T @ x."""

from __future__ import annotations

import math

import numpy as np


def affine(x: np.ndarray, weight: np.ndarray, bias: np.ndarray | None) -> np.ndarray:
    return x.astype(np.float64) @ weight.astype(np.float64).T + (0 if bias is None else bias)


def silu_slope_terms(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return 1 / (1 + np.exp(-z)), 0.25 * z / np.cosh(z / 2) ** 2


def products(x: np.ndarray, weight: np.ndarray, dz: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, (n, k) = math.prod(x.shape[:-1]), weight.shape
    return dz @ weight.astype(np.float64), dz.reshape(rows, n).T @ x.astype(np.float64).reshape(rows, k), dz


def golden(
    x: np.ndarray, weight: np.ndarray, dy: np.ndarray, bias: np.ndarray | None, activation: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    slope = np.add(*silu_slope_terms(affine(x, weight, bias))) if activation == "silu" else 1
    return products(x, weight, dy.astype(np.float64) * slope)


def magnitude(
    x: np.ndarray, weight: np.ndarray, dy: np.ndarray, bias: np.ndarray | None, activation: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Terms may cancel in each sum. An error in z changes the slope by at most exp(-|z| / 2) times as much."""
    dz = np.abs(dy.astype(np.float64))
    if activation == "silu":
        z, z_size = affine(x, weight, bias), affine(np.abs(x), np.abs(weight), None if bias is None else np.abs(bias))
        sigmoid, product = silu_slope_terms(z)
        dz *= np.maximum(sigmoid + np.abs(product) + np.exp(-np.abs(z) / 2) * z_size, 2.0**-119)
    least_normal = float(np.finfo(dy.dtype).tiny)  # below it, dz has fewer bits
    return products(np.abs(x), np.abs(weight), np.maximum(dz, least_normal))


def prepare(*inputs: np.ndarray | None, activation: str) -> tuple[np.ndarray | None, ...]:
    """The sums have to fit in float16, and z stays where the activation bends."""
    x, weight, dy, bias = (None if each is None else np.clip(np.nan_to_num(each), -20, 20) for each in inputs)
    assert x is not None and weight is not None
    return x, weight / (16 * x.shape[-1] + 1) ** 0.5, dy, bias
