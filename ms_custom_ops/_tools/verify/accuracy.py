"""Measures how far a result is from the golden's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from ms_custom_ops._base.dtypes import DTYPES, name_of, numpy_dtype, round_to, widen_bfloat16
from ms_custom_ops._spec import Tolerance

_BLOCK_LENGTH = 1 << 14  # the float64 temporaries then stay in the cache, however large the tensor is
_EXPONENT_BITS = np.int64(0x7FF << 52)


class Expected(NamedTuple):
    exact: np.ndarray  # the golden's result before rounding
    magnitude: np.ndarray | None = None  # where the ULP is taken, if not at `exact`
    slack: np.ndarray | None = None  # what the rounding of earlier steps may add, or infinity for anything
    saturates: bool = False  # the largest number may stand for an overflow
    masked: np.ndarray | None = None  # the elements that the kernel need not write


@dataclass
class Accuracy:
    """Of all the elements that it has been shown. An integer's ULP is 1."""

    worst_ulp: float = 0
    ulp_beyond_absolute: float = 0  # the worst among the elements that the absolute bound does not excuse
    worst_excused: float = 0  # the largest error that only the absolute bound excuses
    share_of_bound: float = 0  # over 1 fails
    count: int = 0
    wrong_count: int = 0
    unbounded_count: int = 0  # of the elements that may be anything
    masked_count: int = 0  # which `count` does not include
    worst_index: tuple[int, ...] | None = None  # if it is out of tolerance
    _worst: str = ""
    _shares: list[np.ndarray] | None = None  # of each element, if they are to be kept

    @property
    def failure(self) -> str | None:
        """Describes the worst element, if it is out of tolerance."""
        tally = f"; {self.wrong_count} of {self.count} elements are out of tolerance" if self.wrong_count else ""
        return self._worst + tally if self._worst else None

    def add(self, actual: np.ndarray, expected: Expected, tolerance: Tolerance, origin: Any = 0) -> Accuracy:
        """`origin` is the index of the first element, if these are a part of the tensor."""
        if actual.shape != expected.exact.shape:
            self.worst_ulp = self.share_of_bound = np.inf
            self._worst = f"has shape {actual.shape}, but the golden's is {expected.exact.shape}"
            return self
        flat_mask = None if expected.masked is None else expected.masked.reshape(-1)
        arrays = [None if each is None else np.broadcast_to(each, actual.shape).reshape(-1) for each in expected[:3]]
        flat = actual.reshape(-1)
        for start in range(0, actual.size, _BLOCK_LENGTH):
            block = slice(start, start + _BLOCK_LENGTH)
            parts: list[Any] = [None if each is None else each[block] for each in arrays]
            with np.errstate(all="ignore"):
                errors = _errors(flat[block], Expected(parts[0], parts[1], parts[2], expected.saturates), tolerance)
                shares = self._tally(errors, tolerance, False if flat_mask is None else flat_mask[block])
            if self._shares is not None:
                self._shares.append(shares)
            at = int(shares.argmax())
            if shares[at] > max(self.share_of_bound, 1):
                place = np.add(np.unravel_index(start + at, actual.shape), origin).astype(int).tolist()
                self.worst_index = tuple(place)
                self._worst = f"is {widen_bfloat16(flat[block])[at]!s} at {place}, but the golden has {parts[0][at]!s}"
                self._worst += _described(errors, at, tolerance)
            self.share_of_bound = max(self.share_of_bound, float(shares[at]))
        return self

    def _tally(self, errors: _Errors, tolerance: Tolerance, is_masked: Any) -> np.ndarray:
        """Returns each element's share of its bound."""
        distance, unit, allowed = errors
        is_unbounded = np.isinf(allowed)
        distance = np.where(is_unbounded | is_masked, 0.0, distance)
        ulp = distance / unit
        shares = np.where(distance == 0, 0.0, distance / np.maximum(allowed, tolerance.absolute))
        is_small = distance <= tolerance.absolute
        self.worst_ulp = max(self.worst_ulp, float(ulp.max()))
        self.ulp_beyond_absolute = max(self.ulp_beyond_absolute, float(np.where(is_small, 0.0, ulp).max()))
        self.worst_excused = float(distance[is_small & (distance > allowed)].max(initial=self.worst_excused))
        self.masked_count += int(np.count_nonzero(is_masked))
        self.count += distance.size - int(np.count_nonzero(is_masked))
        self.wrong_count += int(np.count_nonzero(shares > 1))
        self.unbounded_count += int(np.count_nonzero(is_unbounded))
        return shares


def measure(
    actual: np.ndarray, exact: np.ndarray, tolerance: Tolerance, magnitude: np.ndarray | None = None
) -> Accuracy:
    return Accuracy().add(actual, Expected(exact, magnitude), tolerance)


def shares_of_bound(actual: np.ndarray, expected: Expected, tolerance: Tolerance) -> np.ndarray:
    """Each element's error. Over 1 fails."""
    blocks = [np.zeros(0)]
    Accuracy(_shares=blocks).add(actual, expected, tolerance)
    return np.concatenate(blocks).reshape(actual.shape)


class _Errors(NamedTuple):
    distance: np.ndarray  # infinite where no distance applies, as from NaN
    unit: np.ndarray
    allowed: np.ndarray  # apart from the absolute bound


def _errors(actual: np.ndarray, expected: Expected, tolerance: Tolerance) -> _Errors:
    dtype = DTYPES[name_of(actual.dtype)]
    if dtype.is_float and (tolerance != Tolerance() or expected.slack is not None):
        return _float_errors(actual, expected, tolerance)
    rounded, bits = round_to(expected.exact, actual.dtype), np.dtype(f"u{actual.itemsize}")
    if dtype.is_float:
        distance = np.where(actual.view(bits) == rounded.view(bits), 0.0, np.inf)
    else:  # unsigned, which neither overflows nor loses the low bits of 64
        distance = (np.maximum(actual, rounded).view(bits) - np.minimum(actual, rounded).view(bits)).astype(np.float64)
    slack = 0.0 if expected.slack is None else expected.slack
    return _Errors(distance, np.ones(actual.size), np.full(actual.size, float(tolerance.ulp)) + slack)


def _float_errors(actual: np.ndarray, expected: Expected, tolerance: Tolerance) -> _Errors:
    got, want = widen_bfloat16(actual).astype(np.float64), expected.exact.astype(np.float64, copy=False)
    scale = np.abs(want if expected.magnitude is None else expected.magnitude.astype(np.float64, copy=False))
    distance, slack = np.abs(got - want), 0.0 if expected.slack is None else expected.slack
    if not np.isfinite(scale.max()):  # as where a slope is infinite
        scale = np.where(np.isfinite(scale), scale, np.where(np.isfinite(want), np.maximum(np.abs(want), 1), 1))
    unit = _unit(scale, actual.dtype)
    allowed = tolerance.ulp * unit
    if expected.slack is not None:  # which may lead to a larger unit
        allowed = np.where(np.isinf(slack), np.inf, slack + tolerance.ulp * _unit(scale + slack, actual.dtype))
    # What is not finite has to be what rounding gives.
    is_special = ~np.isfinite(distance)
    if expected.saturates:
        largest = float(ml_dtypes.finfo(numpy_dtype(name_of(actual.dtype))).max)
        is_clamped = (np.abs(got) == largest) & (want / got > 1)
        distance, is_special = np.where(is_clamped, 0.0, distance), is_special & ~is_clamped
    if is_special.any():
        got, furthest = got[is_special], (want + np.copysign(slack, got))[is_special]
        agrees = (got == widen_bfloat16(round_to(furthest, actual.dtype))) | (np.isnan(got) & np.isnan(furthest))
        distance[is_special] = np.where(agrees, 0.0, np.inf)
    return _Errors(distance, unit, allowed)


def _unit(size: np.ndarray, dtype: np.dtype) -> np.ndarray:
    type_ = DTYPES[name_of(dtype)]
    power_of_two = (np.maximum(size, 2.0**type_.least_exponent).view(np.int64) & _EXPONENT_BITS).view(np.float64)
    return power_of_two * 2.0 ** -(type_.mantissa_bits or 0)


def _described(errors: _Errors, at: int, tolerance: Tolerance) -> str:
    distance, unit, allowed = (float(each[at]) for each in errors)
    if not np.isfinite(distance):
        return ""
    if tolerance.absolute >= allowed:
        return f" (off by {distance:.3g}, and the limit is {tolerance.absolute:g})"
    return f" ({distance / unit:.3g} ULP, and the limit is {allowed / unit:.3g})"
