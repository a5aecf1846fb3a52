"""Calls an operator on numpy arrays."""

from __future__ import annotations

import ctypes
import functools
import numbers
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ms_custom_ops._base.backends import choose_backend, require_backend
from ms_custom_ops._base.dtypes import name_of, numpy_dtype, round_to
from ms_custom_ops._base.paths import OPERATORS
from ms_custom_ops._runtime.call import Call, Tensor
from ms_custom_ops._runtime.implementation import BY_KEY, Implementation, builtin, settings
from ms_custom_ops._runtime.library import Library
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.flat import as_declared, flattened
from ms_custom_ops._spec.inference import stated_shapes
from ms_custom_ops._spec.model import Shape
from ms_custom_ops._spec.values import number_array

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
        self._number_places = [at for at, each in enumerate(self._spec.inputs) if each.takes_number]
        self._updates = [at for at in self._spec.updated_places if at is not None]
        self._keeps_in_step = self._spec.folder.parent == OPERATORS and self._spec.hosts[0].stem == "elementwise"
        self._plans: dict[Hashable, _Plan] = {}

    def __call__(self, arguments: Sequence[Any], out: Any, backend: str | None) -> Any:
        """`arguments` are the inputs and then the attributes. Returns an array, or a tuple if there are several."""
        for at in self._number_places:
            if not isinstance(arguments[at], np.ndarray):
                number = number_array(self._spec, self._spec.inputs[at], arguments[at])
                arguments = [*arguments[:at], number, *arguments[at + 1 :]]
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
        inputs = [
            _checked_array(spec, at, value) if at in self._tensor_places else value
            for at, value in enumerate(arguments[: len(spec.inputs)])
        ]
        described = [
            Tensor(name_of(x.dtype), x.shape) if at in self._tensor_places else x for at, x in enumerate(inputs)
        ]
        call = Call.bind(self._implementation, backend, [*described, *arguments[len(inputs) :]])
        # A result has its input's own dtype, since there is more than one bfloat16.
        dtypes = {name_of(inputs[at].dtype): inputs[at].dtype for at in reversed(self._tensor_places)}
        output_dtypes = [dtypes[name] if name in dtypes else numpy_dtype(name) for name in call.output_dtypes]
        if backend == "pyfunc":
            return self._run_golden(call, inputs, output_dtypes, out)
        plan = _Plan(call.library, call.request(), tuple(zip(call.output_shapes(), output_dtypes)))
        # Only where the key says it all: not for what had to be converted, nor for -0.0, which equals 0.0.
        is_as_given = all(
            type(given) is np.ndarray and each is given
            if at in self._tensor_places
            else isinstance(given, numbers.Integral)
            for at, (each, given) in enumerate(zip(inputs, arguments))
        )
        if is_as_given and not any(type(a) is tuple or (type(a) is float and a == 0) for a in call.attributes):
            if len(self._plans) >= _MOST_PLANS:
                self._plans.clear()
            self._plans[tuple(key)] = plan
        return self._run(plan, inputs, out)

    def _run(self, plan: _Plan, inputs: Sequence[Any], out: Any) -> list[np.ndarray]:
        if self._updates:
            return self._run_in_place(plan, inputs, out)
        addresses = [0] * len(self._spec.inputs)
        sources = []  # with their addresses; this keeps copies alive while the kernel reads them
        for at in self._tensor_places:
            source = inputs[at] if _is_plain(inputs[at]) else inputs[at].copy()
            addresses[at] = _address_of(source)
            sources.append((source, addresses[at]))
        if out is None:
            results = [np.empty(shape, dtype) for shape, dtype in plan.outputs]
            plan.library.run(plan.request, addresses + [_address_of(result) for result in results])
            return results
        results = _checked_out(self._spec, out, plan.outputs)
        stand_ins = []
        for result, output in zip(results, plan.outputs):
            address = _address_of(result)
            if not _is_plain(result) or self._endangers(address, result.nbytes, sources):
                stand_in = np.empty(*output)
                stand_ins.append((result, stand_in))
                address = _address_of(stand_in)
            addresses.append(address)
        plan.library.run(plan.request, addresses)
        for result, stand_in in stand_ins:
            _assign(result, stand_in)
        return results

    def _run_in_place(self, plan: _Plan, inputs: Sequence[Any], out: Any) -> list[np.ndarray]:
        updated = self._updated_inputs(inputs, out)
        sources = {}
        for at in self._tensor_places:
            is_endangered = at not in updated and any(np.may_share_memory(inputs[at], x) for x in updated.values())
            sources[at] = inputs[at] if _is_plain(inputs[at]) and not is_endangered else inputs[at].copy()
        places = self._spec.updated_places
        targets = [np.empty(*output) if at is None else sources[at] for at, output in zip(places, plan.outputs)]
        addresses = [sources[at].ctypes.data if at in sources else 0 for at in range(len(self._spec.inputs))]
        plan.library.run(plan.request, addresses + [target.ctypes.data for target in targets])
        for at, array in updated.items():
            if sources[at] is not array:
                _assign(array, sources[at])
        return [target if at is None else updated[at] for at, target in zip(places, targets)]

    def _updated_inputs(self, inputs: Sequence[Any], out: Any) -> dict[int, np.ndarray]:
        updated: dict[int, np.ndarray] = {}
        for at in self._updates:
            name = f"{self._spec.name}: {self._spec.inputs[at].name}"
            if out is not None:
                raise TypeError(f"{name} is updated in place, so the operator takes no out")
            if not inputs[at].flags.writeable:
                raise ValueError(f"{name} is updated in place, but is read-only")
            if _overlaps_itself(inputs[at]):
                raise ValueError(f"{name} is updated in place, but some of its elements share memory")
            if any(np.shares_memory(inputs[at], other) for other in updated.values()):
                raise ValueError(f"{name} shares memory with another array that is updated in place")
            updated[at] = inputs[at]
        return updated

    def _endangers(self, start: int, size: int, sources: Sequence[tuple[np.ndarray, int]]) -> bool:
        """A kernel may write anywhere in an output before it has read an input. Our elementwise ones keep in step."""
        for source, address in sources:
            if -size < start - address < source.nbytes and not (self._keeps_in_step and start == address):
                return True
        return False

    def _run_golden(self, call: Call, inputs: Sequence[Any], dtypes: Sequence[np.dtype], out: Any) -> list[np.ndarray]:
        inputs = [each if isinstance(bound, Tensor) else bound for each, bound in zip(inputs, call.inputs)]
        stated_shapes(self._spec, [getattr(each, "shape", each) for each in inputs], call.attributes)
        updated = self._updated_inputs(inputs, out)
        exact = self._implementation.golden.results(inputs, call.attributes)
        rounded = [round_to(np.ma.filled(result, 0), dtype) for result, dtype in zip(exact, dtypes)]
        for place, at in enumerate(self._spec.updated_places):
            if at is not None:
                _assign(updated[at], rounded[place])
                rounded[place] = updated[at]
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
def builtin_function(name: str) -> Callable[[Sequence[Any], Any, str | None], Any]:
    operator = builtin(name)
    if any(each.list_of for each in operator.spec.inputs):
        return functools.partial(call_as_declared, operator, {})
    return _without_absent_inputs(operator) if operator.spec.is_variadic else array_function(operator.key)


def _without_absent_inputs(operator: Implementation) -> Callable[[Sequence[Any], Any, str | None], Any]:
    """As `call_as_declared`, for all arguments in order. Binding them by name takes longer than a small kernel."""
    inputs = operator.spec.inputs
    optional = [at for at, each in enumerate(inputs) if each.is_optional]

    @functools.cache
    def flat(*absent: int) -> tuple[ArrayFunction, list[int]]:
        counts = tuple(int(at not in absent) for at in range(len(inputs)))
        kept = [at for at in range(len(inputs) + len(operator.spec.attributes)) if at not in absent]
        return array_function(operator.flat(counts).key), kept

    def call(arguments: Sequence[Any], out: Any, backend: str | None) -> Any:
        function, kept = flat(*[at for at in optional if arguments[at] is None])
        return function([arguments[at] for at in kept], out, backend)

    return call


def call_as_declared(
    operator: Implementation, named: Mapping[str, Any], arguments: Sequence[Any], out: Any, backend: str | None
) -> Any:
    """With None for an optional input, and with lists, as a user writes it."""
    flat, given = operator.bound(arguments, named)
    outputs = operator.spec.outputs
    if isinstance(out, tuple) and len(outputs) > 1:
        out = flattened(outputs, out) + list(out[len(outputs) :])
    return as_declared(flat.spec, array_function(flat.key)(given, out, backend))


def _checked_array(spec: Spec, at: int, value: Any) -> np.ndarray:
    name = spec.inputs[at].name
    # A masked array would lose its mask.
    if not isinstance(value, (np.ndarray, np.generic)) or isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{spec.name}: {name} must be a numpy array, but is a {type(value).__name__}")
    array = np.asarray(value)
    if at in spec.updated_places and not (isinstance(value, np.ndarray) and array.dtype.isnative):
        raise TypeError(
            f"{spec.name}: {name} is updated in place, and so must be an array in this machine's byte order"
        )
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
        if _overlaps_itself(array):
            raise ValueError(f"{_out_name(spec, at)} has elements that share memory")
        if at and any(np.shares_memory(array, earlier) for earlier in arrays[:at]):
            raise ValueError(f"{_out_name(spec, at)} shares memory with another array in out")
    return arrays


def _out_name(spec: Spec, at: int) -> str:
    return f"{spec.name}: out" if len(spec.outputs) == 1 else f"{spec.name}: out[{at}] ({spec.outputs[at].name})"


def _overlaps_itself(array: np.ndarray) -> bool:
    """As an expanded tensor does. If two elements meet, then so do two that are as far apart from the first."""
    if array.flags.c_contiguous:
        return False
    views = (array[(0,) * axis] for axis in range(array.ndim))
    return any(np.shares_memory(view[:1], view[1:]) for view in views)


def _address_of(array: np.ndarray) -> int:
    """`array.ctypes` takes three times as long as the buffer protocol, but serves every array."""
    flags = array.flags
    if array.dtype.isbuiltin == 1 and flags.writeable and flags.c_contiguous and array.size:
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    return array.ctypes.data


def _is_plain(array: np.ndarray) -> bool:
    flags = array.flags
    return flags.c_contiguous and flags.aligned and array.dtype.isnative


def _assign(target: np.ndarray, values: np.ndarray) -> None:
    """As integers, which keeps every bit and works between the two kinds of bfloat16."""
    bits = np.dtype(f"u{values.itemsize}")
    target.view(bits if target.dtype.isnative else bits.newbyteorder())[...] = values.view(bits)
