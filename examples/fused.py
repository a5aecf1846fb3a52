"""Seven operators of a transformer, each written as the numpy function that is also its golden."""

import math

import numpy as np
from scipy.special import erf, expit

import ms_custom_ops as mco


@mco.fuse
def bias_gelu(x, bias):
    """The exact GELU of x + bias."""
    shifted = x + bias
    return 0.5 * shifted * (1 + erf(shifted * math.sqrt(0.5)))


@mco.fuse
def layer_norm(x, weight, bias=None, eps: float = 1e-5):
    """LayerNorm along the last axis."""
    centred = x - x.mean(-1, keepdims=True)
    scale = 1 / np.sqrt((centred * centred).mean(-1, keepdims=True) + eps)
    y = centred * scale * weight
    return y if bias is None else y + bias


@mco.fuse
def masked_softmax(x, mask, scale: float = 1.0):
    """The softmax of x * scale over the elements where mask, an array of bool, is true."""
    scores = np.where(mask, x * scale, -1e30)
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


@mco.fuse
def cross_entropy(logits, labels):
    """The loss of each row, in float32."""
    shifted = logits - logits.max(-1, keepdims=True)
    chosen = np.take_along_axis(shifted, labels[..., None], -1)[..., 0]
    loss = (np.log(np.exp(shifted).sum(-1)) - chosen).astype(np.float32)
    return loss


@mco.fuse(no_gradient=["cos", "sin"])
def rotary(x, cos, sin):
    """Rotary position embedding, as in Llama. cos and sin are as wide as x, and broadcast against it."""
    first, second = np.split(x, 2, -1)
    return x * cos + np.concatenate([-second, first], -1) * sin


@mco.fuse
def glu(x):
    """SwiGLU on the two halves of one tensor."""
    gate, up = np.split(x, 2, -1)
    return gate * expit(gate) * up


@mco.fuse(no_gradient=["x"])
def quantize(x):
    """Each row as int8, and the float32 scale that restores it."""
    scale = np.maximum(np.abs(x).max(-1), 1e-30) / 127
    return np.clip(np.rint(x / scale[..., None]), -127, 127).astype(np.int8), scale.astype(np.float32)
