"""Checks a call's arguments, from as much as is known of them while a graph compiles."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import mindspore as ms
import numpy as np

from ms_custom_ops._base.backends import choose_backend, require_backend
from ms_custom_ops._runtime.call import Call, RunTimeSize, Tensor
from ms_custom_ops._runtime.implementation import BY_KEY
from ms_custom_ops._spec.model import Shape


@dataclass(frozen=True)
class Number:
    """One that a graph will know only when it runs."""

    dtype: str
    shape: Shape = ()


def device() -> str:
    return str(ms.get_current_device().device_target)


def backend_for(backend: str | None) -> str:
    return choose_backend(backend, "ascend" if device() == "Ascend" else "cpu")


def from_abstract(abstract: Mapping[str, Any]) -> Any:
    """An argument as MindSpore's compiler describes it: a Tensor, a Number, a constant, or a tuple of those."""
    return _described(abstract["dtype"], abstract["shape"], abstract["value"])


def _described(dtype: Any, shape: Any, value: Any) -> Any:
    if isinstance(dtype, (tuple, list)):
        return tuple(map(_described, dtype, shape, value or [None] * len(dtype)))
    if isinstance(dtype, ms.dtype.TensorType):  # whose value means nothing
        return Tensor(str(dtype.element_type()).lower(), tuple(shape))
    return Number(str(dtype).lower()) if dtype is not None and value is None else value


def from_value(value: Any) -> Any:
    return Tensor(str(value.dtype).lower(), tuple(value.shape)) if isinstance(value, ms.Tensor) else plain_number(value)


def plain_number(value: Any) -> Any:
    """ms.mutable(True) is an int, and would pass for a size."""
    return bool(value) if type(value).__name__ == "_Bool" else value


def concrete_call(key: str, backend: str | None, arguments: Sequence[Any]) -> Call:
    """Outside a graph, the value of a size is known even if it is in a tensor."""
    described = list(map(from_value, arguments))
    for at in size_places(key):
        if isinstance(arguments[at], ms.Tensor):
            described[at] = arguments[at].asnumpy()
    return checked_call(key, backend, described)


@functools.cache
def size_places(key: str) -> tuple[int, ...]:
    spec = BY_KEY[key].spec
    return tuple(at for at in range(len(spec.inputs)) if at not in spec.tensor_places)


def checked_call(key: str, backend: str | None, arguments: Sequence[Any]) -> Call:
    """`arguments` are the inputs and then the attributes, each from from_abstract or from_value."""
    spec = BY_KEY[key].spec
    backend = backend_for(backend)
    require_backend(spec.name, backend)
    if backend != "pyfunc" and (backend == "ascend") != (device() == "Ascend"):
        wanted = "Ascend" if backend == "ascend" else "CPU"
        raise RuntimeError(
            f"{spec.name}: the {backend} backend needs MindSpore on the {wanted} device, and it is on {device()}; "
            f"call ms.set_device({wanted!r}) first"
        )
    inputs, attributes = list(arguments[: len(spec.inputs)]), arguments[len(spec.inputs) :]
    for at, parameter in enumerate(spec.inputs):
        if at in size_places(key):
            inputs[at] = _size(spec.name, parameter.name, inputs[at])
        elif not isinstance(inputs[at], Tensor):
            raise not_a_tensor(spec.name, parameter.name, inputs[at])
    for attribute, value in zip(spec.attributes, attributes):
        if any(isinstance(each, (Tensor, Number)) for each in (value if isinstance(value, tuple) else [value])):
            kind = f"list of {attribute.type}s" if attribute.is_list else attribute.type
            raise TypeError(f"{spec.name}: {attribute.name} must be a constant {kind}, not a variable")
    return Call.bind(BY_KEY[key], backend, [*inputs, *attributes])


def not_a_tensor(owner: str, name: str, value: Any) -> TypeError:
    kind = "number" if isinstance(value, Number) else type(value).__name__
    hint = "; for numpy arrays there is ms_custom_ops.numpy" if isinstance(value, np.ndarray) else ""
    return TypeError(f"{owner}: {name} must be a Tensor, not {kind}{hint}")


def _size(owner: str, name: str, value: Any) -> Any:
    if not isinstance(value, (Tensor, Number)):
        return value
    if value == Tensor("float64", (-2,)):  # how the compiler describes what it has left to the Python interpreter
        raise TypeError(
            f"{owner}: {name} has no type that the graph compiler knows, as happens after Python's min() or max(); "
            "compute it with operators such as ops.minimum"
        )
    if not value.dtype.startswith(("int", "uint")):
        raise TypeError(f"{owner}: {name} must be an integer, but has dtype {value.dtype}")
    if any(size == 0 or size > 1 for size in value.shape):
        raise ValueError(f"{owner}: {name} must be one number, but has shape {value.shape}")
    return RunTimeSize
