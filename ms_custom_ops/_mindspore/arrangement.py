"""Finds the flat operator that a call means, and where its arguments are among those that the user wrote.

A graph cannot hand its tensors to Python, so the answer is in constants, which traced.py then follows.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import mindspore as ms

from ms_custom_ops._mindspore.arguments import Number, plain_number
from ms_custom_ops._runtime.call import Tensor
from ms_custom_ops._runtime.implementation import BY_KEY
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.arguments import bind
from ms_custom_ops._spec.flat import counts_of, output_counts
from ms_custom_ops._spec.model import Counts, Parameter
from ms_custom_ops._spec.values import number_array

NUMBER = -2


class Arrangement(NamedTuple):
    key: str
    # For each flat input and attribute: its place or -1, its place in that list or -1, and its default. For a number
    # that stands for a tensor, the last two are NUMBER and the tensor's dtype.
    sources: tuple[tuple[int, int, Any], ...]
    # If there is a list among the outputs, for each: its first flat result, and its length or -1.
    outputs: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class _Given:
    at: int


_KNOWN: dict[tuple[Any, ...], tuple[tuple[Any, ...], list[tuple[Parameter, int]]]] = {}


def arrange(key: str, names: tuple[str, ...], *given: Any) -> tuple[Any, ...]:
    """`names` are those of the last arguments."""
    form = (key, names, *[len(each) if isinstance(each, (list, tuple)) else type(each) for each in given])
    if form not in _KNOWN:
        _KNOWN[form] = _arrangement(key, names, given)
    arrangement, numbers = _KNOWN[form]
    for parameter, at in numbers:
        _check_number(BY_KEY[key].spec, parameter, given[at])
    return arrangement


def _arrangement(
    key: str, names: tuple[str, ...], given: Sequence[Any]
) -> tuple[tuple[Any, ...], list[tuple[Parameter, int]]]:
    """With the places of the numbers that stand for tensors."""
    spec, places, first_named = BY_KEY[key].spec, list(map(_Given, range(len(given)))), len(given) - len(names)
    bound = bind(spec, places[:first_named], dict(zip(names, places[first_named:])))
    counts = counts_of(spec, [given[each.at] if isinstance(each, _Given) else each for each in bound])
    sources: list[tuple[int, int, Any]] = []
    numbers = []
    for parameter, each, count in zip(spec.inputs, bound, counts):
        if count and parameter.takes_number and not isinstance(given[each.at], (ms.Tensor, Tensor)):
            numbers.append((parameter, each.at))
            sources.append((each.at, NUMBER, getattr(ms, parameter.dtype(spec.dtypes[0]))))
        else:
            sources += [(each.at, item if parameter.list_of else -1, 0) for item in range(count)]
    sources += [(each.at, -1, 0) if isinstance(each, _Given) else (-1, -1, each) for each in bound[len(counts) :]]
    return tuple(Arrangement(BY_KEY[key].flat(counts).key, tuple(sources), _outputs(spec, counts))), numbers


def _check_number(spec: Spec, parameter: Parameter, value: Any) -> None:
    if not isinstance(value, Number):
        number_array(spec, parameter, plain_number(value))
    elif not value.dtype.startswith(("int", parameter.dtype(spec.dtypes[0]).removesuffix("32"))):
        raise TypeError(f"{spec.name}: {parameter.name} cannot be a number of dtype {value.dtype}")


def _outputs(spec: Spec, counts: Counts) -> tuple[tuple[int, int], ...]:
    if not any(each.list_of for each in spec.outputs):
        return ()
    lengths = output_counts(spec, counts)
    starts = itertools.accumulate(lengths, initial=0)
    return tuple((start, length if each.list_of else -1) for each, start, length in zip(spec.outputs, starts, lengths))
