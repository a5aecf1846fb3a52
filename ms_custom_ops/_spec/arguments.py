"""The checks that a call's arguments get in every front end. Shapes are checked by the operator's host code."""

from __future__ import annotations

import numbers
import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ms_custom_ops._dtypes import canonical_name
from ms_custom_ops._spec.model import SIZE, TEMPLATE, Attribute, Scalar, Shape, Spec


def bind(spec: Spec, positional: Sequence[Any], named: Mapping[str, Any]) -> tuple[Any, ...]:
    """The inputs and then the attributes, in the spec's order and with defaults filled in."""
    names = [each.name for each in spec.inputs] + [each.name for each in spec.attributes]
    if len(positional) > len(names):
        raise TypeError(f"{spec.name}: got {len(positional)} arguments, but takes only {', '.join(names)}")
    given = dict(zip(names, positional))
    for name, value in named.items():
        if name not in names:
            raise TypeError(f"{spec.name}: there is no argument {name}; it takes {', '.join(names)}")
        if name in given:
            raise TypeError(f"{spec.name}: {name} is given twice")
        given[name] = value
    given = {each.name: each.default for each in spec.attributes if each.default is not None} | given
    for name in names:
        if name not in given:
            raise TypeError(f"{spec.name}: {name} is missing; it takes {', '.join(names)}")
    return tuple(given[name] for name in names)


def template_dtype(spec: Spec, dtypes: Sequence[str | None]) -> str:
    """Which of the operator's dtypes a call has, given that of each input. Nothing is ever cast."""
    if spec.is_project:
        return _combination(spec, dtypes)
    first, template = next((each.name, str(dtype)) for each, dtype in zip(spec.inputs, dtypes) if each.type == TEMPLATE)
    if template not in spec.dtypes:
        nearest = "float32" if "float32" in spec.dtypes else spec.dtypes[0]
        raise TypeError(
            f"{spec.name}: {first} has dtype {template}, but must be one of {', '.join(spec.dtypes)}; "
            f"cast it first, as in {first}.astype({nearest!r})"
        )
    for parameter, dtype in zip(spec.inputs, dtypes):
        if parameter.type != SIZE and dtype != parameter.dtype(template):
            reason = f", like {first}" if parameter.type == TEMPLATE else ""
            raise TypeError(
                f"{spec.name}: {parameter.name} has dtype {dtype}, but must be {parameter.dtype(template)}{reason}"
            )
    return template


def chosen_dtypes(spec: Spec, wanted: Sequence[str] | None) -> list[str]:
    """Those that a command was asked for, in any spelling, or else the usual ones."""
    dtypes = [canonical_name(dtype) for dtype in wanted or spec.usual_dtypes]
    for dtype in dtypes:
        if dtype not in spec.dtypes:
            raise ValueError(f"{spec.name} has no dtype {dtype!r}, only {', '.join(spec.dtypes)}")
    return list(dict.fromkeys(dtypes))


def _combination(spec: Spec, dtypes: Sequence[str | None]) -> str:
    known = {tuple(each.dtype(name) for each in spec.inputs): name for name in reversed(spec.dtypes)}
    if (given := tuple(map(str, dtypes[: len(spec.inputs)]))) in known:
        return known[given]
    raise TypeError(
        f"{spec.name}: {', '.join(each.name for each in spec.inputs)} have the dtypes ({', '.join(given)}), "
        f"but must have {' or '.join('(' + ', '.join(each) + ')' for each in reversed(known))}"
    )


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


def carrier_shape(size: int) -> Shape:
    """Shape inference sees shapes and no values, so a size travels as the shape of an empty tensor."""
    return (max(size, 0), max(-size, 0))


def attribute_value(owner: str, attribute: Attribute, value: Any) -> Scalar:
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


def attribute_values(spec: Spec, values: Sequence[Any]) -> tuple[Scalar, ...]:
    return tuple(attribute_value(spec.name, attribute, value) for attribute, value in zip(spec.attributes, values))


def attribute_words(values: Sequence[Scalar]) -> list[int]:
    """As the runtime takes them (cpu_runtime/cann/context.h): a float as the bits of a float32."""
    return [int.from_bytes(struct.pack("<f", each), "little") if type(each) is float else int(each) for each in values]


def _whole_number(owner: str, name: str, value: Any) -> int:
    if isinstance(value, (bool, np.timedelta64)) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{owner}: {name} must be an integer, but is {_described(value)}")
    if not -(2**63) < int(value) < 2**63:
        raise ValueError(f"{owner}: {name} = {value} does not fit in 64 bits")
    return int(value)


def _described(value: Any) -> str:
    return f"{value!r:.40} ({type(value).__name__})"
