"""Top-k and then top-p, by sorting."""

from __future__ import annotations

import numpy as np

MARGIN = 1e-5  # float32 sums decide nothing that is closer than this


def running_shares(logits: np.ndarray, k: np.ndarray, temperature: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row in falling order, with -inf for what top-k rules out, and its running softmax."""
    ordered, length = -np.sort(-logits.astype(np.float64), -1), logits.shape[-1]
    kth = np.take_along_axis(ordered, np.where((k > 0) & (k < length), k, length)[..., None] - 1, -1)
    ordered = np.where(ordered >= kth, ordered, -np.inf)
    below_top = np.where(ordered == ordered[..., :1], 0, ordered - ordered[..., :1])  # +inf takes it all
    sums = np.exp(below_top / temperature[..., None]).cumsum(-1)
    return ordered, sums / sums[..., -1:]


def per_row(logits: np.ndarray, setting: np.ndarray | None, if_absent: float) -> np.ndarray:
    return np.broadcast_to(if_absent if setting is None else setting, logits.shape[:-1])


def stays(logits: np.ndarray, k: np.ndarray, p: np.ndarray, temperature: np.ndarray) -> np.ndarray:
    ordered, shares = running_shares(logits, k, temperature)
    last = np.where(p < 1, (shares < p[..., None]).sum(-1), (ordered > -np.inf).sum(-1) - 1)
    return (logits >= np.take_along_axis(ordered, last[..., None], -1)) | np.isnan(logits).any(-1, keepdims=True)


def golden(logits: np.ndarray, k: np.ndarray | None, p: np.ndarray | None) -> np.ndarray:
    if logits.size == 0:
        return logits
    kept = stays(logits, per_row(logits, k, 0), per_row(logits, p, 1), per_row(logits, None, 1))
    return np.where(kept, logits, logits.dtype.type(-np.inf))


def mostly_with_a_softmax(logits: np.ndarray) -> np.ndarray:
    """Nearly every long row would have a NaN or an infinity. Here a row keeps them only if it starts with one."""
    return np.where(np.isfinite(logits[..., :1]) & ~(logits < 1e4), 0, logits)


def mostly_in_range(k: np.ndarray, length: int) -> np.ndarray:
    """From -1 to just over the length, and mostly small."""
    return np.floor((length + 4.0) ** (k % 1009 / 1008)).astype(k.dtype) - 2


def clear_of(shares: np.ndarray, setting: np.ndarray) -> np.ndarray:
    """Spreads noise from -0.1 to 1.1, and then moves it down until no share is within rounding of it."""
    setting = np.where(np.isfinite(setting), np.float64(setting) * 0.37 % 1.2 - 0.1, setting).astype(np.float32)
    while True:
        is_near = (np.abs(shares - setting[..., None]) < MARGIN).any(-1) & (setting > 0) & (setting < 1)
        if not is_near.any():
            return setting
        setting = np.where(is_near if setting.ndim else True, setting - np.float32(0.037), setting)


def prepare(logits: np.ndarray, k: np.ndarray | None, p: np.ndarray | None) -> tuple[np.ndarray | None, ...]:
    logits = mostly_with_a_softmax(logits)
    k = None if k is None else mostly_in_range(k, logits.shape[-1])
    if p is not None and logits.size:
        p = clear_of(running_shares(logits, per_row(logits, k, 0), per_row(logits, None, 1))[1], p)
    return logits, k, p
