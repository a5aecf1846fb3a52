"""Calls an operator on numpy arrays."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ms_custom_ops._backends import choose_backend, require_backend
from ms_custom_ops._dtypes import name_of, numpy_dtype, round_to
from ms_custom_ops._implementation import BY_KEY, Implementation, builtin, settings
from ms_custom_ops._library import Library, make_request
from ms_custom_ops._paths import OPERATORS
from ms_custom_ops._spec import SIZE, Spec
from ms_custom_ops._spec.arguments import attribute_values, carrier_shape, size_value, template_dtype
from ms_custom_ops._spec.model import Scalar, Shape

_MOST_PLANS = 256


@dataclass(frozen=True)
class _Plan:
    """All that calls with the same shapes, dtypes and scalars have in common."""

    library: Library
    request: ctypes.Array
    outputs: tuple[tuple[Shape, np.dtype], ...]


class ArrayFunction:
    def __init__(self, implementation: Implementation) -> None:
        self._implementation = implementation
        self._spec = implementation.spec
        self._tensor_places = self._spec.tensor_places
        self._keeps_in_step = self._spec.folder.parent == OPERATORS and self._spec.hosts[0].stem == "elementwise"
        self._plans: dict[Hashable, _Plan] = {}

    def __call__(self, arguments: Sequence[Any], out: Any, backend: str | None) -> Any:
        """`arguments` are the inputs and then the attributes. Returns an array, or a tuple if there are several."""
        # Checking arguments takes longer than a small kernel does, so what has passed once is recognised.
        key: list[Any] = [backend, settings()]
        for each in arguments:
            key += (each.dtype, each.shape) if type(each) is np.ndarray else (type(each), each)
        try:
            plan = self._plans[tuple(key)]
        except (KeyError, TypeError):
            plan = None
        results = self._run(plan, arguments, out) if plan else self._check_and_run(key, arguments, out, backend)
        return results[0] if len(results) == 1 else tuple(results)

    def _check_and_run(
        self, key: list[Any], arguments: Sequence[Any], out: Any, backend: str | None
    ) -> list[np.ndarray]:
        spec = self._spec
        backend = choose_backend(backend)
        require_backend(spec.name, backend)
        if backend == "ascend":
            raise RuntimeError(f"{spec.name}: the ascend backend runs inside MindSpore, and not on numpy arrays")
        inputs = [_checked_input(spec, at, value) for at, value in enumerate(arguments[: len(spec.inputs)])]
        attributes = attribute_values(spec, arguments[len(inputs) :])
        dtypes = {name_of(inputs[at].dtype): inputs[at].dtype for at in reversed(self._tensor_places)}
        template = template_dtype(spec, [None if type(each) is int else name_of(each.dtype) for each in inputs])
        # A result has its input's own dtype, since there is more than one bfloat16.
        names = [output.dtype(template) for output in spec.outputs]
        output_dtypes = [dtypes[name] if name in dtypes else numpy_dtype(name) for name in names]
        if backend == "pyfunc":
            return self._run_golden(inputs, attributes, output_dtypes, out)
        library = self._implementation.library(template, backend)
        request = make_request(
            [carrier_shape(each) if type(each) is int else each.shape for each in inputs], attributes
        )
        plan = _Plan(library, request, tuple(zip(library.output_shapes(request), output_dtypes)))
        # Only where the key says it all: not for an input that had to be converted, nor for -0.0, which equals 0.0.
        is_as_given = all(a is b or (type(a) is int and isinstance(b, np.integer)) for a, b in zip(inputs, arguments))
        if is_as_given and not any(type(a) is float and a == 0 for a in attributes):
            if len(self._plans) >= _MOST_PLANS:
                self._plans.clear()
            self._plans[tuple(key)] = plan
        return self._run(plan, inputs, out)

    def _run(self, plan: _Plan, inputs: Sequence[Any], out: Any) -> list[np.ndarray]:
        addresses = [0] * len(self._spec.inputs)
        sources = []  # keeps copies alive while the kernel reads them
        for at in self._tensor_places:
            source = inputs[at] if _is_plain(inputs[at]) else inputs[at].copy()
            sources.append(source)
            addresses[at] = source.ctypes.data
        if out is None:
            results = [np.empty(shape, dtype) for shape, dtype in plan.outputs]
            plan.library.run(plan.request, addresses + [result.ctypes.data for result in results])
            return results
        results = _checked_out(self._spec, out, plan.outputs)
        targets = [
            result if _is_plain(result) and not self._endangers(result, sources) else np.empty(*output)
            for result, output in zip(results, plan.outputs)
        ]
        plan.library.run(plan.request, addresses + [target.ctypes.data for target in targets])
        for result, target in zip(results, targets):
            if result is not target:
                _assign(result, target)
        return results

    def _endangers(self, result: np.ndarray, sources: Sequence[np.ndarray]) -> bool:
        """A kernel may write anywhere in an output before it has read an input. Our elementwise ones keep in step."""
        return any(
            np.may_share_memory(result, source)
            and not (self._keeps_in_step and result.ctypes.data == source.ctypes.data)
            for source in sources
        )

    def _run_golden(
        self, inputs: Sequence[Any], attributes: Sequence[Scalar], dtypes: Sequence[np.dtype], out: Any
    ) -> list[np.ndarray]:
        exact = self._implementation.golden.results(inputs, attributes)
        rounded = [round_to(result, dtype) for result, dtype in zip(exact, dtypes)]
        if out is None:
            return rounded
        results = _checked_out(self._spec, out, [(result.shape, result.dtype) for result in rounded])
        for result, values in zip(results, rounded):
            _assign(result, values)
        return results


@functools.cache
def array_function(key: str) -> ArrayFunction:
    return ArrayFunction(BY_KEY[key])


@functools.cache
def builtin_function(name: str) -> ArrayFunction:
    return array_function(builtin(name).key)


def _checked_input(spec: Spec, at: int, value: Any) -> Any:
    name = spec.inputs[at].name
    if spec.inputs[at].type == SIZE:
        return size_value(spec.name, name, value)
    # A masked array would lose its mask.
    if not isinstance(value, (np.ndarray, np.generic)) or isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{spec.name}: {name} must be a numpy array, but is a {type(value).__name__}")
    array = np.asarray(value)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _checked_out(spec: Spec, out: Any, outputs: Sequence[tuple[Shape, np.dtype]]) -> list[np.ndarray]:
    arrays = list(out) if isinstance(out, (tuple, list)) else [out]
    if len(arrays) != len(outputs):
        raise TypeError(f"{spec.name}: out must have an array for each of {', '.join(o.name for o in spec.outputs)}")
    for at, (array, (shape, dtype)) in enumerate(zip(arrays, outputs)):
        if not isinstance(array, np.ndarray):
            raise TypeError(f"{_out_name(spec, at)} must be a numpy array, but is a {type(array).__name__}")
        if array.dtype != dtype and name_of(array.dtype) != name_of(dtype):
            raise TypeError(f"{_out_name(spec, at)} has dtype {name_of(array.dtype)}, but must be {name_of(dtype)}")
        if array.shape != shape:
            raise ValueError(f"{_out_name(spec, at)} has shape {array.shape}, but must have {shape}")
        if not array.flags.writeable:
            raise ValueError(f"{_out_name(spec, at)} is read-only")
        if at and any(np.shares_memory(array, earlier) for earlier in arrays[:at]):
            raise ValueError(f"{_out_name(spec, at)} shares memory with another array in out")
    return arrays


def _out_name(spec: Spec, at: int) -> str:
    return f"{spec.name}: out" if len(spec.outputs) == 1 else f"{spec.name}: out[{at}] ({spec.outputs[at].name})"


def _is_plain(array: np.ndarray) -> bool:
    flags = array.flags
    return flags.c_contiguous and flags.aligned and array.dtype.isnative


def _assign(target: np.ndarray, values: np.ndarray) -> None:
    """As integers, which keeps every bit and works between the two kinds of bfloat16."""
    bits = np.dtype(f"u{values.itemsize}")
    target.view(bits if target.dtype.isnative else bits.newbyteorder())[...] = values.view(bits)
