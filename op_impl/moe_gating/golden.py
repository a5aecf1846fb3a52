"""Each row's k best experts and their weights, by sorting."""

from __future__ import annotations

from typing import Any

import numpy as np

LOWEST_COMPETING = -3.4e38  # with groups, all that is lower ties
MARGIN = 1e-5  # float32 scores decide nothing that is closer than this


def scores_of(logits: np.ndarray, scoring: str) -> np.ndarray:
    if scoring == "sigmoid":
        return 1 / (1 + np.exp(-logits))
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def best_first(keys: np.ndarray) -> np.ndarray:
    """TopK's order. numpy sorts upwards with NaN last, so the row is sorted backwards and that is read backwards."""
    return keys.shape[-1] - 1 - np.argsort(keys[..., ::-1], -1, kind="stable")[..., ::-1]


def contest(
    logits: np.ndarray, bias: np.ndarray | None, scoring: str, group_count: int, group_k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the groups, and those of the experts. Without a bias, logits are in the order of their scores."""
    keys = logits if bias is None else scores_of(logits, scoring) + bias
    groups = keys.reshape(*keys.shape[:-1], group_count, keys.shape[-1] // group_count)
    group_keys = np.sort(groups, -1)[..., -1 if bias is None else -2 :].sum(-1)
    if group_k == group_count:
        return group_keys, keys
    competes = np.argsort(best_first(group_keys), -1) < group_k
    return group_keys, np.where(competes[..., None], np.maximum(groups, LOWEST_COMPETING), -np.inf).reshape(keys.shape)


def golden(
    logits: np.ndarray,
    k: int,
    bias: np.ndarray | None,
    scoring: str,
    renormalize: bool,
    group_count: int,
    group_k: int,
    scale: float,
) -> tuple[np.ndarray, np.ndarray]:
    logits = logits.astype(np.float64)
    experts = best_first(contest(logits, bias, scoring, group_count, group_k)[1])[..., :k]
    weights = np.take_along_axis(scores_of(logits, scoring), experts, -1)
    if renormalize:  # from logarithms, which do not underflow
        chosen = np.take_along_axis(logits, experts, -1)
        shares = scores_of(chosen if scoring == "softmax" else -np.logaddexp(0, -chosen), "softmax")
        weights = np.where(np.isnan(weights), np.nan, shares)
    return weights * scale, experts


def magnitude(logits: np.ndarray, k: int, bias: np.ndarray | None, scale: float, **others: Any) -> Any:
    """The exponent is a rounded difference, and its error grows with it."""
    shares, experts = golden(logits, k, bias, scale=1, **others)
    return abs(scale) * shares * (1 - np.log(np.maximum(shares, 1e-300)) / 8), experts


def prepare(
    logits: np.ndarray, k: int, bias: np.ndarray | None, scoring: str, group_count: int, group_k: int, **_: Any
) -> tuple[Any, ...]:
    """The bias becomes distinct numbers up to 1. A row in which rounding could choose otherwise becomes zeros."""
    logits = np.where(np.isfinite(logits[..., :1]) & ~(logits < 1e4), 0, logits)  # or each long row would have a NaN
    if bias is None:
        return logits, k, bias
    random, length = np.random.default_rng(0), len(bias)
    bias = ((random.permutation(length) + random.random(length) / 2) / length).astype(np.float32)
    contests = contest(logits.astype(np.float64), bias, scoring, group_count, group_k)
    for keys, count in zip(contests, (group_k, k)):
        is_close = (np.diff(np.sort(keys, -1)[..., -count - 1 :]) < MARGIN).any(-1, keepdims=True)
        logits = np.where(is_close, 0, logits)
    return logits, k, bias
