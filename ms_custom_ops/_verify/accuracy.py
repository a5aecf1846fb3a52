"""Measures how far a result is from the golden's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ms_custom_ops._dtypes import DTYPES, name_of, round_to, widen_bfloat16
from ms_custom_ops._spec import Tolerance


@dataclass(frozen=True)
class Accuracy:
    worst_ulp: float  # among the elements that the absolute bound does not excuse
    failure: str | None  # describes the worst element, if it is out of tolerance


def measure(
    actual: np.ndarray, exact: np.ndarray, tolerance: Tolerance, magnitude: np.ndarray | None = None
) -> Accuracy:
    """`exact` is the golden's result before rounding. The ULP is taken at `magnitude`, or else at `exact`."""
    if actual.shape != exact.shape:
        return Accuracy(np.inf, f"has shape {actual.shape}, but the golden's is {exact.shape}")
    if actual.size == 0:
        return Accuracy(0.0, None)
    if DTYPES[name_of(actual.dtype)].is_float and tolerance != Tolerance():
        errors = _ulp_errors(actual.reshape(-1), exact.reshape(-1), tolerance, magnitude)
    else:
        bits = np.dtype(f"u{actual.itemsize}")
        errors = np.where(actual.view(bits) == round_to(exact, actual.dtype).view(bits), 0.0, np.inf).reshape(-1)
    worst = int(errors.argmax())
    if errors[worst] <= tolerance.ulp:
        return Accuracy(float(errors[worst]), None)
    place = tuple(int(index) for index in np.unravel_index(worst, actual.shape))
    size = f" ({errors[worst]:.3g} ULP, and the limit is {tolerance.ulp:g})" if np.isfinite(errors[worst]) else ""
    return Accuracy(
        float(errors[worst]),
        f"is {widen_bfloat16(actual)[place]!s} at {list(place)}, but the golden has {exact[place]!s}{size}; "
        f"{np.count_nonzero(errors > tolerance.ulp)} of {errors.size} elements are out of tolerance",
    )


def _ulp_errors(
    actual: np.ndarray, exact: np.ndarray, tolerance: Tolerance, magnitude: np.ndarray | None
) -> np.ndarray:
    dtype = DTYPES[name_of(actual.dtype)]
    with np.errstate(all="ignore"):
        got, want = widen_bfloat16(actual).astype(np.float64), exact.astype(np.float64)
        scale = np.abs(want if magnitude is None else magnitude.reshape(-1))
        scale = np.where(np.isfinite(scale), scale, np.maximum(np.abs(want), 1))  # as where a slope is infinite
        exponent = np.frexp(np.maximum(scale, 2.0**dtype.least_exponent))[1] - 1
        distance = np.abs(got - want)
        errors = np.where(
            distance <= tolerance.absolute, 0.0, np.ldexp(distance, (dtype.mantissa_bits or 0) - exponent)
        )
        # What is not finite has to be what rounding gives.
        rounded = widen_bfloat16(round_to(want, actual.dtype))
        special = np.where((got == rounded) | (np.isnan(got) & np.isnan(want)), 0.0, np.inf)
    return np.where(np.isfinite(got) & np.isfinite(want), errors, special)
