"""LayerNorm along the last axis."""

from __future__ import annotations

import numpy as np


def layer_norm(x, weight, bias=None, eps: float = 1e-5):
    """LayerNorm along the last axis."""
    centred = x - x.mean(-1, keepdims=True)
    scale = 1 / np.sqrt((centred * centred).mean(-1, keepdims=True) + eps)
    y = centred * scale * weight
    return y if bias is None else y + bias


def golden(x, weight, bias, eps):
    x = x.astype(np.float64)
    weight = weight.astype(np.float64)
    bias = None if bias is None else bias.astype(np.float64)
    return layer_norm(x, weight, bias, eps)
