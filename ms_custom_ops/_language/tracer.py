"""Records what a numpy function does, by calling it with stand-ins for its arrays."""

from __future__ import annotations

import difflib
import inspect
import linecache
import math
import operator
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from ms_custom_ops._language.expansions import EXPANSIONS
from ms_custom_ops._language.expression import LARGEST_CONSTANT

MOST_PARTS = 8
_MOST_TERMS = 1000
_LIBRARIES = ("ms_custom_ops", "numpy", "scipy")  # in which no line is the author's
_METHODS = ("sum", "mean", "var", "std", "max", "min", "clip", "round")
_CASTS = ("float64", "float32", "float16", "bool", "int8", "uint8", "int32", "int64")


@dataclass(eq=False)
class Term:
    """One step of the function."""

    # One of EXPANSIONS, which are elementwise. Or sum, max, min and take, which leave a last axis of 1; drop and lift,
    # which take that away and add it; part and concatenate; length; or input, attribute and constant.
    action: str
    operands: tuple[Term, ...] = ()
    detail: Any = None  # a name, a number, a dtype, or which part of how many
    is_number: bool = False  # and no array
    place: str = ""
    line: str = ""
    name: str = ""  # of the author's variable

    def refusal(self, problem: str) -> ValueError:
        return ValueError(f"{self.place}: {problem}" + (f"\n  {self.line}" if self.line else ""))


@dataclass
class Trace:
    """Of one call."""

    dtypes: Mapping[str, str]  # of the inputs, where they are annotated
    count: int = 0
    frames: dict[FrameType, None] = field(default_factory=dict)

    def add(self, action: str, operands: Sequence[Any], detail: Any = None) -> Traced:
        self.count += 1
        if self.count > _MOST_TERMS:
            raise self.refusal(f"the function has more than the limit of {_MOST_TERMS} steps")
        terms = tuple(map(self.term_of, operands))
        is_number = action == "length" or (action in EXPANSIONS and all(each.is_number for each in terms))
        if action not in EXPANSIONS and any(each.is_number for each in terms):
            raise self.refusal("this needs an array, and has a number")
        return Traced(self, self._located(Term(action, terms, detail, is_number)))

    def term_of(self, value: Any) -> Term:
        if isinstance(value, Traced):
            return value.term
        if not isinstance(value, (int, float, np.generic, np.ndarray)) or np.iscomplexobj(value):
            raise self.refusal(f"a {type(value).__name__} is neither an input nor a real number")
        if np.ndim(value):
            raise self.refusal("a constant must be one number; pass an array as an input")
        number = np.asarray(value).item()
        if LARGEST_CONSTANT * (1 + 2**-25) < abs(number) < math.inf:
            raise self.refusal("a constant must fit in float32, or be np.inf")
        if number and not np.float32(number):
            raise self.refusal(f"{number:.3g} would be 0 in float32, in which all steps are; see np.finfo(np.float32)")
        return Term("constant", (), number if isinstance(number, bool) else float(number), True)

    def name_variables(self) -> None:
        for frame in self.frames:
            for name, value in frame.f_locals.items():
                if isinstance(value, Traced) and value.term.operands and not value.term.name:
                    value.term.name = name

    def refusal(self, problem: str) -> ValueError:
        return self._located(Term("")).refusal(problem)

    def failure(self, error: Exception) -> ValueError:
        """The refusal of what has raised another error, at the last line of the author's that it passed."""
        steps = reversed(list(traceback.walk_tb(error.__traceback__)))
        return self._at(Term(""), steps).refusal(f"fuse cannot follow this: {type(error).__name__}: {error}")

    def _located(self, term: Term) -> Term:
        return self._at(term, traceback.walk_stack(inspect.currentframe()))

    def _at(self, term: Term, steps: Iterable[tuple[FrameType, int]]) -> Term:
        for frame, line in steps:
            if str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES:
                self.frames[frame] = None
                file = frame.f_code.co_filename
                term.place, term.line = f"{file}:{line}", linecache.getline(file, line).strip()
                break
        return term


class Traced(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands for an array, or for a number that is known only when the operator is called."""

    def __init__(self, trace: Trace, term: Term) -> None:
        self._trace, self.term = trace, term

    @property
    def dtype(self) -> np.dtype:
        """As in the golden, where float64 stands for the inputs' float type."""
        if self.term.action == "astype":
            return np.dtype(self.term.detail)
        if self.term.action == "input" and (own := self._trace.dtypes[self.term.detail]):
            raise self._trace.refusal(f"{self.term.detail} is widened before it is used; write np.{own} for its dtype")
        return np.dtype(np.float64)

    @property
    def shape(self) -> _Shape:
        return _Shape(self._trace, self)

    def astype(self, dtype: Any) -> Traced:
        if np.dtype(dtype).name not in _CASTS:
            raise self._trace.refusal(
                f"astype takes {', '.join(_CASTS)} or an input's dtype, and not {np.dtype(dtype)}"
            )
        return self._trace.add("astype", [self], np.dtype(dtype).name)

    def __getitem__(self, index: Any) -> Traced:
        last = index[1] if isinstance(index, tuple) and len(index) == 2 and index[0] is ... else ...
        if last is None or (type(last) is int and last in (0, -1)):
            return self._trace.add("lift" if last is None else "drop", [self])
        raise self._trace.refusal(
            "an index must be [..., None], or [..., 0] for a last axis of 1; np.split(x, 2, -1) gives halves, "
            "and np.take_along_axis one element of each row"
        )

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Traced:
        if "out" in options:
            self.__setitem__()
        if method != "__call__" or ufunc.__name__ not in EXPANSIONS:
            raise self._unknown(ufunc.__name__ + ("" if method == "__call__" else f".{method}"))
        if options:
            raise self._trace.refusal(f"{ufunc.__name__} takes no {', '.join(options)} here")
        return self._trace.add(ufunc.__name__, inputs)

    def __array_function__(self, function: Any, _: Any, arguments: Any, options: Any) -> Any:
        return self._call(function.__name__, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in (*_METHODS, "squeeze"):
            raise self._trace.refusal(
                f".{name} is not supported; there are {', '.join(_METHODS)}, astype and shape[-1]"
            )
        return lambda *arguments, **options: self._call(name, self, *arguments, **options)

    def __setitem__(self, *_: Any) -> None:
        raise self._trace.refusal("nothing can be changed in place; write y = y + b, or y = np.where(mask, b, y)")

    def __bool__(self) -> bool:
        raise self._trace.refusal(
            "this has no truth value until the operator runs; write np.where(condition, a, b), np.maximum(a, b), "
            "or & | ~. An `if` can test a bool attribute, or whether an input is None"
        )

    def __float__(self) -> float:
        raise self._trace.refusal(
            "this has no value until the operator runs; use numpy's functions, such as np.sqrt for math.sqrt"
        )

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:
        raise self._trace.refusal("this needs the elements themselves; write it with the functions that fuse has")

    __int__ = __index__ = __float__
    __iter__ = __len__ = __array__

    def _call(self, name: str, *arguments: Any, **options: Any) -> Any:
        if name not in _FUNCTIONS:
            raise self._unknown(name)
        function = _FUNCTIONS[name]
        try:
            inspect.signature(function).bind(self._trace, *arguments, **options)
        except TypeError:
            parameters = list(inspect.signature(function).parameters)[1:]
            raise self._trace.refusal(f"{name} takes only {', '.join(parameters)} here") from None
        return function(self._trace, *arguments, **options)

    def _unknown(self, name: str) -> ValueError:
        known = sorted({*EXPANSIONS, *_FUNCTIONS} - {"astype"})
        if name == "floor_divide":
            return self._trace.refusal("// is not supported; write np.floor(a / b), or np.split(x, 2, -1) for halves")
        close = difflib.get_close_matches(name, known, 3)
        return self._trace.refusal(
            f"{name} is not supported; "
            + (f"there is {', '.join(close)}" if close else f"there are {', '.join(known)}")
        )


class _Shape:
    def __init__(self, trace: Trace, array: Traced) -> None:
        self._trace, self._array = trace, array

    def __getitem__(self, axis: Any) -> Traced:
        if type(axis) is not int or axis != -1:
            self._refuse()
        return self._trace.add("length", [self._array])

    def _refuse(self, *_: Any) -> NoReturn:
        raise self._trace.refusal("of a shape only shape[-1] can be used, since one kernel serves all shapes")

    __eq__ = __len__ = __index__ = _refuse


def _require_last(trace: Trace, axis: Any) -> None:
    if not isinstance(axis, (int, np.integer)) or axis != -1:
        raise trace.refusal("this works along the last axis only; write axis=-1")


def _reduction(action: str) -> Callable[..., Traced]:
    def reduce(trace: Trace, a: Any, axis: Any = None, *, keepdims: bool = False) -> Traced:
        _require_last(trace, axis)
        reduced = trace.add(action, [a])
        return reduced if keepdims else reduced[..., 0]

    return reduce


def _mean(trace: Trace, a: Any, axis: Any = None, *, keepdims: bool = False) -> Traced:
    return a.sum(axis, keepdims=keepdims) / a.shape[-1]


def _var(trace: Trace, a: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Traced:
    centred = a - a.mean(axis, keepdims=True)
    return (centred * centred).sum(axis, keepdims=keepdims) / (
        np.maximum(a.shape[-1] - ddof, 0) if ddof else a.shape[-1]
    )


def _std(trace: Trace, a: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    return np.sqrt(_var(trace, a, axis, ddof=ddof, keepdims=keepdims))


def _clip(trace: Trace, a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    for bound, function in ((a_min, "maximum"), (min, "maximum"), (a_max, "minimum"), (max, "minimum")):
        a = a if bound is None else trace.add(function, [a, bound])
    return a


def _round(trace: Trace, a: Any, decimals: int = 0) -> Traced:
    if decimals:
        raise trace.refusal("round takes no decimals here; write np.round(x * 100) / 100")
    return trace.add("rint", [a])


def _split(trace: Trace, ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Traced]:
    _require_last(trace, axis)
    if not isinstance(indices_or_sections, (int, np.integer)) or not 1 <= indices_or_sections <= MOST_PARTS:
        raise trace.refusal(f"split takes a number of equal parts, from 1 to {MOST_PARTS}")
    count = operator.index(indices_or_sections)
    return [trace.add("part", [ary], (at, count)) for at in range(count)]


def _concatenate(trace: Trace, arrays: Sequence[Any], axis: int = 0) -> Traced:
    _require_last(trace, axis)
    return trace.add("concatenate", list(arrays))


def _take_along_axis(trace: Trace, arr: Any, indices: Any, axis: int) -> Traced:
    _require_last(trace, axis)
    return trace.add("take", [arr, indices])


def _with_last_axis(action: str) -> Callable[..., Traced]:
    def change(trace: Trace, a: Any, axis: Any = None) -> Traced:
        _require_last(trace, axis)
        return trace.add(action, [a])

    return change


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _reduction(name.removeprefix("a")) for name in ("sum", "max", "min", "amax", "amin")},
    **dict.fromkeys(("round", "around"), _round),
    "mean": _mean,
    "var": _var,
    "std": _std,
    "clip": _clip,
    "where": lambda trace, condition, x, y: trace.add("where", [condition, x, y]),
    "split": _split,
    "concatenate": _concatenate,
    "take_along_axis": _take_along_axis,
    "expand_dims": _with_last_axis("lift"),
    "squeeze": _with_last_axis("drop"),
}
