"""The slopes of a golden by finite differences, each with a bound on its own error."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._tools.verify.backward import as_float64, slacks
from ms_custom_ops._tools.verify.rounding import Rounded, value_and_slack

# A step, as a share of the element that it moves, and the rounding error that goes with it.
_IN_FLOAT64, _IN_FLOAT32 = (2.0**-14, 2.0**-52), (2.0**-8, 2.0**-23)


class Differences:
    """Of the sum of all outputs times `weights`, which are 0 wherever an output is not finite."""

    def __init__(self, operator: Implementation, arguments: Sequence[Any], weights: Sequence[np.ndarray]) -> None:
        count = len(operator.spec.inputs)
        self._golden = operator.golden
        self._inputs, self._attributes = [as_float64(each) for each in arguments[:count]], arguments[count:]
        flat = _flat([as_float64(each) for each in weights])
        self._counts = flat != 0
        self._weights = flat[self._counts]
        # A cast to float16 would hide a step, and is left out where the golden is followed.
        results = self._golden.results(self._inputs, self._attributes) if operator.spec.computed_in else ()
        self._is_followed = any(each.dtype == np.float16 for each in results)
        self._centre = self._outputs(self._inputs)
        sizes = np.abs(self._centre)
        if magnitudes := self._golden.magnitudes(self._inputs, self._attributes):
            magnitude = _flat(magnitudes)[self._counts]
            sizes = np.where(np.isfinite(magnitude), np.maximum(sizes, magnitude), sizes)
        if operator.spec.computed_in:
            sizes = sizes + _flat(slacks(operator, arguments))[self._counts] / _IN_FLOAT32[1]
        self._size = float(sizes @ np.abs(self._weights))
        self._precisions: dict[int, tuple[float, float]] = {}

    def slope(self, at: int, element: int, stretch: float = 1) -> tuple[float, float]:
        """By one element of input `at`. Near a kink, a jump or a pole the bound is as large as what that does."""
        share, rounding = self._precision(at)
        value = self._inputs[at].flat[element]
        step = math.ldexp(share * stretch, math.frexp(max(abs(value), 1 / 16))[1] - 1)
        far_left, left, right, far_right = (self._change(at, element, value + n * step) for n in (-2, -1, 1, 2))
        near, far = (right - left) / (2 * step), (far_right - far_left) / (4 * step)
        # The third and fourth differences. Both vanish for a smooth function, and a kink shows in one of them.
        roughness = abs(near - far) + abs(4 * (left + right) - (far_left + far_right)) / (2 * step)
        return near + (near - far) / 3, 4 * (roughness + rounding * self._size / step)

    def _change(self, at: int, element: int, value: float) -> float:
        moved = self._inputs[at].copy()
        moved.flat[element] = value
        return float((self._outputs_with(at, moved) - self._centre) @ self._weights)

    def _precision(self, at: int) -> tuple[float, float]:
        """A golden that computes in float32 gives results that fit in it, or misses a nudge that does not."""
        if at not in self._precisions:
            nudged = self._outputs_with(at, np.asarray(self._inputs[at] * (1 + 2.0**-36)))
            is_coarse = np.all((nudged == self._centre) | (nudged == nudged.astype(np.float32)))
            self._precisions[at] = _IN_FLOAT32 if is_coarse else _IN_FLOAT64
        return self._precisions[at]

    def _outputs_with(self, at: int, array: np.ndarray) -> np.ndarray:
        return self._outputs([*self._inputs[:at], array, *self._inputs[at + 1 :]])

    def _outputs(self, inputs: Sequence[Any]) -> np.ndarray:
        if not self._is_followed:
            return _flat(self._golden.results(inputs, self._attributes))[self._counts]
        results = self._golden.followed(inputs, self._attributes, Rounded)
        return _flat([value_and_slack(each)[0] for each in results])[self._counts]


def _flat(arrays: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.asarray(each).ravel() for each in arrays], dtype=np.float64)
