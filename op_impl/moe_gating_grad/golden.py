"""The gradient of moe_gating's logits, from its results and the gradient of its weights."""

from typing import Any

import numpy as np


def terms(
    logits: np.ndarray,
    weights: np.ndarray,
    experts: np.ndarray,
    dweights: np.ndarray,
    scoring: str,
    renormalize: bool,
    scale: float,
) -> tuple[np.ndarray, np.ndarray]:
    """What each expert gets for its own weight, and what it loses for those of all."""
    x, weights = logits.astype(np.float64), weights.astype(np.float64)
    dot = (weights * dweights).sum(-1, keepdims=True)

    def scattered(values: np.ndarray) -> np.ndarray:
        padded = np.zeros((*x.shape[:-1], x.shape[-1] + 1))  # the last column takes what is out of range
        columns = np.where((experts >= 0) & (experts < x.shape[-1]), experts, -1)
        np.add.at(padded, (*np.indices(experts.shape)[:-1], columns), values)
        return padded[..., :-1]

    own, lost = scattered(weights * dweights), scattered(weights) * (dot / scale if renormalize and scale else 0)
    if scoring == "sigmoid":
        return own / (1 + np.exp(x)), lost / (1 + np.exp(x))
    powers = np.exp(x - x.max(-1, keepdims=True))
    return own, lost if renormalize else dot * powers / powers.sum(-1, keepdims=True)


def golden(*inputs: Any, **attributes: Any) -> np.ndarray:
    return np.subtract(*terms(*inputs, **attributes))


def magnitude(logits: np.ndarray, weights: np.ndarray, experts: np.ndarray, dweights: np.ndarray, **others: Any) -> Any:
    """The terms may cancel. A softmax's exponent is a rounded difference, and its error grows with it."""
    own, lost = terms(logits, np.abs(weights), experts, np.abs(dweights), **others)
    depth = np.minimum(logits.max(-1, keepdims=True) - logits.astype(np.float64), 104)
    return own + np.abs(lost) * (1 + depth / 8 if others["scoring"] == "softmax" and not others["renormalize"] else 1)


def prepare(logits: np.ndarray, weights: np.ndarray, experts: np.ndarray, dweights: np.ndarray, **_: Any) -> Any:
    """Weights up to 1, and experts that follow one another, of which the first or the last may be out of range."""
    length, k = logits.shape[-1], experts.shape[-1]
    logits = np.where(np.isfinite(logits[..., :1]) & ~(logits < 1e4), 0, logits)  # or each long row would have a NaN
    experts = (experts[..., :1] + np.arange(k)) % (length + 2) - 1
    return logits, np.abs(np.nan_to_num(weights)) % 1, experts, np.fmod(np.nan_to_num(dweights), 10)
