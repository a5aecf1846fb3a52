"""Causal grouped-query attention over a cache, after the new keys and values have been written into it."""

from typing import Any

import numpy as np


def attention(heads: np.ndarray, cache: np.ndarray, start: int, size: int, treated: Any) -> tuple[np.ndarray, ...]:
    count, end, half_pitch = len(heads), start + len(heads), cache.shape[2] // 2
    columns = np.r_[: size // 2, half_pitch : half_pitch + size // 2]
    by_head = heads.reshape(count, 2, -1, size // 2).transpose(2, 0, 1, 3).reshape(-1, count, size)
    queries, new = np.split(by_head, [-len(cache)])
    cache[:, start:end] = 0
    cache[:, start:end, columns] = new
    keys, values = np.split(cache[:, :end, columns].astype(np.float64).repeat(2 * len(queries) // len(cache), 0), 2)
    scores = np.where(np.tri(count, end, start, bool), queries @ keys.transpose(0, 2, 1) / np.sqrt(size), -np.inf)
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    mixed = powers / powers.sum(-1, keepdims=True) @ treated(values)
    return mixed.transpose(1, 0, 2).reshape(count, -1), cache


def golden(heads: np.ndarray, cache: np.ndarray, start: np.ndarray, head_size: int) -> tuple[np.ndarray, ...]:
    return attention(heads, cache, int(start), head_size, np.asarray)


def magnitude(heads: np.ndarray, cache: np.ndarray, start: np.ndarray, head_size: int) -> tuple[np.ndarray, ...]:
    """The terms may cancel."""
    return attention(heads, cache, int(start), head_size, np.abs)


def prepare(heads: np.ndarray, cache: np.ndarray, start: np.ndarray, head_size: int) -> tuple[np.ndarray, ...]:
    """Numbers below 1, and tokens that fit in the cache."""
    heads, cache = (np.fmod(np.nan_to_num(each), 1) for each in (heads, cache))
    return heads, cache, np.asarray(start % (cache.shape[1] - len(heads) + 1), np.int32)
