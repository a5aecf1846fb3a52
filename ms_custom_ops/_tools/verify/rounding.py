"""Follows a golden step by step, and bounds what rounding each step to float32 can do to its result.

A golden whose op.yaml says `computed_in: float32` is called with these in place of arrays. The bound comes from the
steps alone, and owes nothing to the kernel or to a derivative.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

_ULP = 2.0**-23  # at most, relative to the value
_FUNCTION_ULP = 4  # of exp, log and the like, for which the vendor states no bound
_EXACT_ANGLES = 1e5  # up to which a sine's whole turns are taken away without rounding
_SMALLEST, _LARGEST = 2.0**-149, float(np.finfo(np.float32).max)


class Rounded(np.lib.mixins.NDArrayOperatorsMixin):
    """Exact values, and how far from each a float32 computation may end.

    An infinite slack says that it may end anywhere, as after an overflow. Otherwise what is not finite is exact.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, value: Any, slack: Any = 0.0, saturates: bool = False) -> None:
        self.value, self.slack = np.asarray(value, np.float64), slack
        self.saturates = saturates  # the SoC's arithmetic has no infinity and no NaN
        self.shape, self.ndim, self.size = self.value.shape, self.value.ndim, self.value.size

    def astype(self, dtype: Any) -> Rounded:
        """To float16 it is an output's own rounding. An integer that is out of range may be anything."""
        kind = np.dtype(dtype).kind
        if kind not in "iu":
            return self != 0 if kind == "b" else self
        whole, limits = _monotone(np.trunc, self), np.iinfo(dtype)
        fits = (whole.value - whole.slack >= limits.min) & (whole.value + whole.slack <= limits.max)
        return Rounded(np.where(fits, whole.value, 0), np.where(fits, whole.slack, np.inf), self.saturates)

    def __getitem__(self, index: Any) -> Rounded:
        return self._moved(lambda each: each[index])

    def __setitem__(self, *_: Any) -> None:
        raise _unsupported("an assignment in place")

    def reshape(self, *shape: Any) -> Rounded:
        return self._moved(lambda each: each.reshape(*shape))

    def squeeze(self, axis: Any = None) -> Rounded:
        return self._moved(lambda each: each.squeeze(axis))

    def round(self) -> Rounded:
        return _monotone(np.rint, self)

    def clip(self, min: Any = None, max: Any = None) -> Rounded:
        raised = self if min is None else _extreme(np.maximum, self, _rounded(min))
        return raised if max is None else _extreme(np.minimum, raised, _rounded(max))

    def max(self, axis: Any = None, **options: Any) -> Rounded:
        """An element far below the largest has no say."""
        gaps = self.value.max(axis, **{**options, "keepdims": True}) - self.value
        reach = np.where(np.isnan(gaps) | np.isinf(self._slacks()), self.slack, self.slack - gaps)
        slack = reach.max(axis, keepdims=options.get("keepdims", False), initial=0)
        return Rounded(self.value.max(axis, **options), slack, self.saturates)

    def min(self, axis: Any = None, **options: Any) -> Rounded:
        return _signed(np.negative, _signed(np.negative, self).max(axis, **options))

    def sum(self, axis: Any = None, keepdims: bool = False) -> Rounded:
        """As if by pairs. A kernel that adds a long row in sequence can do worse."""
        value, sizes = self.value.sum(axis, keepdims=keepdims), np.abs(self.value)
        levels = math.ceil(math.log2(max(self.size // max(value.size, 1), 1)))
        slack = (self.slack + sizes * (levels * _ULP)).sum(axis, keepdims=keepdims)
        # In some order, the finite terms may overflow.
        may_overflow = np.where(np.isfinite(sizes), sizes, 0).sum(axis, keepdims=keepdims) > _LARGEST
        is_known = np.isfinite(self._slacks()).all(axis, keepdims=keepdims) & (np.isnan(value) | ~may_overflow)
        is_exact = ~np.isfinite(value) & is_known & (not self.saturates)
        is_bounded = (np.abs(value) + slack <= _LARGEST) & ~may_overflow
        return Rounded(value, np.where(is_bounded, slack, np.where(is_exact, 0.0, np.inf)), self.saturates)

    def mean(self, axis: Any = None, keepdims: bool = False) -> Rounded:
        total = self.sum(axis, keepdims)
        return total / (self.size // max(total.size, 1))

    def var(self, axis: Any = None, ddof: int = 0, keepdims: bool = False) -> Rounded:
        centred = self - self.mean(axis, keepdims=True)
        total = (centred * centred).sum(axis, keepdims)
        return total / max(self.size // max(total.size, 1) - ddof, 0)

    def std(self, axis: Any = None, ddof: int = 0, keepdims: bool = False) -> Rounded:
        return _RULES["sqrt"](np.sqrt, self.var(axis, ddof, keepdims))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Rounded:
        if method != "__call__" or kwargs or ufunc.__name__ not in _RULES:
            raise _unsupported("an assignment in place" if "out" in kwargs else f"np.{ufunc.__name__}")
        return _RULES[ufunc.__name__](ufunc, *map(_rounded, inputs))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        name = {"amax": "max", "amin": "min", "around": "round"}.get(function.__name__, function.__name__)
        if function is np.where and len(arguments) == 3:
            return _where(*map(_rounded, arguments))
        if name in ("sum", "mean", "var", "std", "max", "min", "clip", "round"):
            return getattr(_rounded(arguments[0]), name)(
                *arguments[1:], **{key.removeprefix("a_"): value for key, value in options.items()}
            )
        if name == "concatenate":
            parts = list(map(_rounded, arguments[0]))
            values, slacks = ([get(each) for each in parts] for get in (lambda x: x.value, Rounded._slacks))
            joined = (function(each, *arguments[1:], **options) for each in (values, slacks))
            return Rounded(next(joined), next(joined), self.saturates)
        if name == "split":
            values, slacks = (function(each, *arguments[1:], **options) for each in (self.value, self._slacks()))
            return [Rounded(*each, self.saturates) for each in zip(values, slacks)]
        if name in ("broadcast_to", "expand_dims", "squeeze", "take_along_axis"):
            others = [each.value.astype(int) if isinstance(each, Rounded) else each for each in arguments[1:]]
            return _rounded(arguments[0])._moved(lambda each: function(each, *others, **options))
        raise _unsupported(f"np.{function.__name__}")

    def __array__(self, *_: Any) -> np.ndarray:
        raise _unsupported("a conversion to an array")

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name) if name.startswith("_") else _unsupported(f".{name}")

    def __bool__(self) -> bool:
        """Of an attribute."""
        return bool(self.value)

    def __index__(self) -> int:
        return int(self.value)

    def _moved(self, move: Callable[[np.ndarray], np.ndarray]) -> Rounded:
        return Rounded(move(self.value), move(self._slacks()), self.saturates)

    def _slacks(self) -> np.ndarray:
        return np.broadcast_to(self.slack, self.shape)


def value_and_slack(result: Any) -> tuple[np.ndarray, np.ndarray]:
    rounded = _rounded(result)
    return rounded.value, rounded._slacks()


def _rounded(operand: Any) -> Rounded:
    """A constant is rounded to float32 before a kernel uses it."""
    if isinstance(operand, Rounded):
        return operand
    value = np.asarray(operand, np.float64)
    return Rounded(value, np.where(np.isfinite(value), np.abs(value - value.astype(np.float32)), 0.0))


def _unsupported(what: str) -> ValueError:
    return ValueError(
        f"op.yaml has computed_in, which cannot follow {what} in the golden. It follows what ms_custom_ops.fuse "
        "takes, and indexing"
    )


def _arithmetic(carried: Callable[..., Any], ulp: float = 1) -> Callable[..., Rounded]:
    """`carried` gives what the operands' slack does to the result. The step then adds its own rounding."""

    def step(function: np.ufunc, *operands: Rounded) -> Rounded:
        value = function(*(each.value for each in operands))
        size, inherited = np.abs(value), carried(value, *operands)
        reach = size + inherited
        slack = inherited + reach * (ulp * _ULP) + np.minimum(reach, ulp * _SMALLEST)
        saturates = any(each.saturates for each in operands)
        if not np.max(reach, initial=0) <= _LARGEST * (1 - ulp * _ULP):
            is_exact = ~np.isfinite(value) & (not saturates)
            for each in operands:  # whose sign must be sure
                is_exact = is_exact & np.isfinite(each.slack) & ~(each.slack > np.abs(each.value) / 2)
            slack = np.where(size + slack <= _LARGEST, slack, np.where(is_exact, 0.0, np.inf))
        return Rounded(value, slack, saturates)

    return step


def _over(dividend: Any, divisor: Rounded) -> Any:
    """Divides by the least that the divisor's size can be."""
    return dividend / np.maximum(np.abs(divisor.value) - divisor.slack, 0)


def _root_slack(root: np.ndarray, a: Rounded) -> Any:
    return np.where(a.value >= a.slack, root - np.sqrt(a.value - a.slack), np.inf)


def _signed(function: np.ufunc, a: Rounded) -> Rounded:
    return Rounded(function(a.value), a.slack, a.saturates)


def _is_close(a: Rounded, b: Rounded) -> Any:
    """Whether rounding may change which is the larger."""
    together = a.slack + b.slack
    return (together > 0) & ((np.abs(a.value - b.value) <= together) | np.isinf(together))


def _comparison(function: np.ufunc, a: Rounded, b: Rounded) -> Rounded:
    slack = np.where(_is_close(a, b), 1.0, 0.0)
    return Rounded(function(a.value, b.value), slack, a.saturates or b.saturates)


def _extreme(function: np.ufunc, a: Rounded, b: Rounded) -> Rounded:
    value = function(a.value, b.value)
    slack = np.where(_is_close(a, b), np.maximum(a.slack, b.slack), np.where(value == a.value, a.slack, b.slack))
    either_zero = (a.value == 0) & (b.value == 0)  # of either sign
    return Rounded(value, slack + either_zero * _SMALLEST, a.saturates or b.saturates)


def _where(condition: Rounded, a: Rounded, b: Rounded) -> Rounded:
    """Within rounding of the branch, either side is right."""
    is_first, is_unsure = condition.value != 0, _is_close(condition, Rounded(0))
    slack = np.where(is_first, a.slack, b.slack)
    if is_unsure.any():
        either = np.abs(a.value - b.value) + a.slack + b.slack
        slack = np.where(is_unsure, np.where(np.isnan(either), np.inf, either), slack)
    return Rounded(np.where(is_first, a.value, b.value), slack, condition.saturates or a.saturates or b.saturates)


def _monotone(function: np.ufunc, a: Rounded) -> Rounded:
    """For one that adds no rounding of its own, such as floor."""
    value = function(a.value)
    moved = np.maximum(function(a.value + a.slack) - value, value - function(a.value - a.slack))
    return Rounded(value, np.where(np.isinf(a.slack), np.inf, np.where(np.isfinite(a.value), moved, 0.0)), a.saturates)


def _logical(function: np.ufunc, *operands: Rounded) -> Rounded:
    logical = getattr(np, function.__name__.replace("bitwise", "logical").replace("invert", "logical_not"))
    is_unsure = functools.reduce(np.logical_or, (_is_close(each, Rounded(0)) for each in operands))
    saturates = any(each.saturates for each in operands)
    return Rounded(logical(*(each.value for each in operands)), np.where(is_unsure, 1.0, 0.0), saturates)


def _wave_slack(_: np.ndarray, a: Rounded) -> Any:
    size = np.abs(a.value)
    return a.slack + size * np.where(size <= _EXACT_ANGLES, 2.0**-44, _FUNCTION_ULP * _ULP)


def _power(function: np.ufunc, base: Rounded, exponent: Rounded) -> Rounded:
    """A small whole power is a few products, and any other e^(exponent ln base)."""
    whole = float(exponent.value) if exponent.ndim == 0 and not np.any(exponent.slack) else math.nan
    if whole == 0.5:
        return _RULES["sqrt"](np.sqrt, base)

    def carried(power: np.ndarray, a: Rounded, b: Rounded) -> Any:
        logarithm, moved = np.abs(np.log(np.abs(a.value))), np.where(a.slack > 0, _over(a.slack, a), 0)
        product = np.abs(b.value) * logarithm
        own = (_FUNCTION_ULP + 1) * _ULP * product + (abs(whole) * _ULP if abs(whole) <= 16 else 0)
        spread = np.abs(b.value) * moved + b.slack * (logarithm + moved) + own
        is_exact = ~np.isfinite(product) & (a.slack == 0) & (b.slack == 0) & (not a.saturates)
        slack = np.where(is_exact, 0.0, np.abs(power) * np.expm1(spread))
        if whole.is_integer() and 0 < whole <= 16:  # which is bounded around 0 too
            slack = (np.abs(a.value) + a.slack) ** whole * (1 + whole * _ULP) - np.abs(power)
        elif whole.is_integer() and -16 <= whole < 0:  # whose inverse may leave the normal range
            slack = np.where((np.abs(power) < 2.0**-126) | (np.abs(power) > 2.0**126), np.inf, slack)
        return np.where((a.value < 0) & (b.slack > 0), np.inf, slack)

    return _arithmetic(carried, _FUNCTION_ULP)(function, base, exponent)


def _steepest(slope: Callable[[Any], Any]) -> Callable[..., Any]:
    """For a function whose slope falls away from 0 on both sides."""
    return lambda _, a: a.slack * slope(np.maximum(np.abs(a.value) - a.slack, 0))


def _exp_slack(_: np.ndarray, a: Rounded) -> Any:
    return np.exp(a.value + a.slack) - np.exp(a.value)


_product = _arithmetic(lambda _, a, b: (np.abs(a.value) + a.slack) * b.slack + np.abs(b.value) * a.slack)
_quotient = _arithmetic(lambda quotient, a, b: _over(a.slack + np.abs(quotient) * b.slack, b))
# By the ufunc's name, since erf and expit are scipy's.
_RULES: dict[str, Callable[..., Rounded]] = {
    **dict.fromkeys(("add", "subtract"), _arithmetic(lambda _, a, b: a.slack + b.slack)),
    "multiply": _product,
    **dict.fromkeys(("divide", "true_divide"), _quotient),
    "square": lambda _, a: _product(np.multiply, a, a),
    "reciprocal": lambda _, a: _quotient(np.divide, Rounded(1), a),
    "power": _power,
    "sqrt": _arithmetic(_root_slack),
    **dict.fromkeys(("exp", "expm1"), _arithmetic(_exp_slack, _FUNCTION_ULP)),
    "log": _arithmetic(lambda _, a: _over(a.slack, a), _FUNCTION_ULP),
    "log1p": _arithmetic(lambda _, a: _over(a.slack, Rounded(1 + a.value, a.slack)), _FUNCTION_ULP),
    "tanh": _arithmetic(_steepest(lambda x: np.minimum(4 * np.exp(-2 * x), 1)), _FUNCTION_ULP),
    "expit": _arithmetic(_steepest(lambda x: np.minimum(np.exp(-x), 0.25)), _FUNCTION_ULP),
    "erf": _arithmetic(_steepest(lambda x: 2 / math.sqrt(math.pi) * np.exp(-x * x)), _FUNCTION_ULP),
    **dict.fromkeys(("sin", "cos"), _arithmetic(_wave_slack, _FUNCTION_ULP)),
    **dict.fromkeys(("negative", "positive", "absolute", "fabs"), _signed),
    **dict.fromkeys(("sign", "rint", "floor", "ceil", "trunc"), _monotone),
    **dict.fromkeys(("minimum", "maximum"), _extreme),
    **dict.fromkeys(("less", "less_equal", "greater", "greater_equal", "equal", "not_equal"), _comparison),
    **{f"{kind}_{name}": _logical for kind in ("logical", "bitwise") for name in ("and", "or", "xor")},
    **dict.fromkeys(("logical_not", "invert"), _logical),
}
