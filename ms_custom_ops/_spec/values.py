"""The sizes and attributes of a call: what they may be, and how they reach host code."""

from __future__ import annotations

import numbers
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_custom_ops._spec.model import Attribute, Parameter, Scalar, Shape, Spec, Value

_MOST_ITEMS = 4096  # of a list, or bytes of a string
NUMBER_DTYPES = ("float32", "int32")  # what a number that stands for a tensor may become


def size_value(owner: str, name: str, value: Any) -> int:
    """A size input, given as an int, a numpy integer, or an integer array of one element."""
    if isinstance(value, np.ndarray):
        if value.size != 1:
            raise ValueError(f"{owner}: {name} must be one number, but has shape {value.shape}")
        value = value.reshape(())[()]
    size = _whole_number(owner, name, value)
    if size < 0:
        raise ValueError(f"{owner}: {name} = {size} is negative")
    return size


def number_array(spec: Spec, parameter: Parameter, value: Any) -> np.ndarray:
    """The tensor that a number stands for."""
    dtype = parameter.dtype(spec.dtypes[0])
    if isinstance(value, (list, tuple, np.ndarray)):
        raise TypeError(f"{spec.name}: {parameter.name} must be one number or a tensor, but is {_described(value)}")
    number = _scalar(spec.name, Attribute(parameter.name, "int" if dtype == "int32" else "float", None), value)
    if not number >= (parameter.least_number or 0):
        raise ValueError(f"{spec.name}: {parameter.name} is {number}, but must be {parameter.least_number:g} or more")
    if dtype == "int32" and not -(2**31) <= number < 2**31:
        raise ValueError(f"{spec.name}: {parameter.name} = {number} does not fit in int32")
    return np.array(number, dtype)


def carrier_shape(size: int) -> Shape:
    """Shape inference sees shapes and no values, so a size travels as the shape of an empty tensor."""
    return (max(size, 0), max(-size, 0))


def attribute_value(owner: str, attribute: Attribute, value: Any) -> Any:
    """A list comes back as a tuple."""
    checked: Value
    if value is None and attribute.takes_none:
        return attribute.default
    if attribute.type == "string":
        checked = _string(owner, attribute, value)
    elif not attribute.is_list:
        checked = _scalar(owner, attribute, value)
    elif not isinstance(value, (list, tuple, range)) and not (isinstance(value, np.ndarray) and value.ndim == 1):
        raise TypeError(f"{owner}: {attribute.name} must be a list of {attribute.type}s, but is {_described(value)}")
    elif len(value) > _MOST_ITEMS:
        raise ValueError(f"{owner}: {attribute.name} has {len(value)} items, and the limit is {_MOST_ITEMS}")
    else:
        checked = tuple(_scalar(owner, attribute, each) for each in value)
    if attribute.choices and checked not in attribute.choices:
        raise ValueError(f"{owner}: {attribute.name} is {checked!r:.40}, but must be {_choices(attribute)}")
    return checked


def yaml_value(where: str, attribute: Attribute, node: Any) -> Any:
    """As `attribute_value`, for what op.yaml has."""
    if attribute.type == "string" and isinstance(node, bool):
        raise TypeError(f"{where}: {attribute.name} must be a string; in YAML, on, off, yes and no need quotes")
    return attribute_value(where, attribute, node)


def attribute_values(spec: Spec, values: Sequence[Any]) -> tuple[Value, ...]:
    return tuple(attribute_value(spec.name, attribute, value) for attribute, value in zip(spec.attributes, values))


def attribute_words(values: Sequence[Value], counts: Sequence[int] = ()) -> list[int]:
    """As the runtime takes them (cpu_runtime/cann/attributes.h), and as exported models hold them.

    First a word for each attribute, with a float as the bits of a float32. Then, for a variadic operator, how many
    tensors each input and output has. The word of a string or a list says where its length stands, before its items.
    """
    words, tail = [], list(counts)
    for value in values:
        if isinstance(value, (str, tuple)):
            words.append(len(values) + len(tail))
            data = value.encode() + b"\0" if isinstance(value, str) else b"".join(map(_packed, value))
            tail += [len(value), *np.frombuffer(data + bytes(-len(data) % 8), "<i8").tolist()]
        else:
            words.append(int.from_bytes(_packed(value), "little") if type(value) is float else int(value))
    return words + tail


def _packed(value: Scalar) -> bytes:
    return struct.pack({bool: "?", int: "<q", float: "<f"}[type(value)], value)


def _scalar(owner: str, attribute: Attribute, value: Any) -> Scalar:
    if attribute.type == "int":
        return _whole_number(owner, attribute.name, value)
    is_bool = isinstance(value, (bool, np.bool_))
    if attribute.type == "bool":
        if not is_bool:
            raise TypeError(f"{owner}: {attribute.name} must be True or False, but is {_described(value)}")
        return bool(value)
    if is_bool or not isinstance(value, numbers.Real):
        raise TypeError(f"{owner}: {attribute.name} must be a number, but is {_described(value)}")
    try:
        struct.pack("<f", float(value))
    except OverflowError:
        raise ValueError(f"{owner}: {attribute.name} = {value} does not fit in float32") from None
    return float(value)


def _choices(attribute: Attribute) -> str:
    return f"one of {', '.join(map(repr, attribute.choices))}{', or None' * attribute.takes_none}"


def _string(owner: str, attribute: Attribute, value: Any) -> str:
    name = attribute.name
    if not isinstance(value, str):
        wanted = _choices(attribute) if attribute.choices else "a string"
        raise TypeError(f"{owner}: {name} must be {wanted}, but is {_described(value)}")
    if "\0" in value or len(value.encode()) > _MOST_ITEMS:
        raise ValueError(f"{owner}: {name} must have no NUL, and at most {_MOST_ITEMS} bytes")
    return str(value)


def _whole_number(owner: str, name: str, value: Any) -> int:
    if isinstance(value, (bool, np.timedelta64)) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{owner}: {name} must be an integer, but is {_described(value)}")
    if not -(2**63) < int(value) < 2**63:
        raise ValueError(f"{owner}: {name} = {value} does not fit in 64 bits")
    return int(value)


def _described(value: Any) -> str:
    return f"{value!r:.40} ({type(value).__name__})"
