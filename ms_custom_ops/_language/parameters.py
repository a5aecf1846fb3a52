"""Reads which of a function's parameters are inputs, and which attributes."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ms_custom_ops._spec import Attribute
from ms_custom_ops._spec.nodes import identifier
from ms_custom_ops._spec.values import attribute_value

_MOST_INPUTS, _MOST_SWITCHES = 8, 4
_DTYPES = {name: name for name in ("float32", "float16", "int8", "uint8", "int32", "int64")} | {"bool_": "bool"}
_GOLDEN_NAMES = ("np", "erf", "sigmoid", "in_parts", "sum_to", "golden", "prepare", "magnitude")


class Parameters(NamedTuple):
    inputs: dict[str, str]  # with the dtype of each that is annotated with one
    attributes: tuple[Attribute, ...]
    switches: tuple[str, ...]  # the optional inputs and the bool attributes, on which the function may branch
    positional: tuple[str, ...]


def read_parameters(function: Callable[..., Any]) -> Parameters:
    owner, parameters = function.__name__, inspect.signature(function).parameters.values()
    inputs, attributes, switches = dict[str, str](), list[Attribute](), list[str]()
    for each in parameters:
        name, annotation, default = identifier(each.name, f"{owner}: a name"), _text_of(each.annotation), each.default
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            raise ValueError(f"{owner} has *{name}, but must name each of its parameters")
        if name in (owner, *_GOLDEN_NAMES):
            raise ValueError(f"{owner}: the golden needs the name {name} for something else; rename the parameter")
        if annotation in ("float", "int", "bool"):
            attribute = Attribute(name, annotation, None)
            value = None if default is each.empty else attribute_value(owner, attribute, default)
            attributes.append(Attribute(name, annotation, value))
        elif attributes or not (default is None or default is each.empty):
            raise ValueError(
                f"{owner}: {name} is an input, so it must come before the attributes and have no default but None; "
                f"for an attribute, write {name}: float"
            )
        elif annotation not in _DTYPES and re.fullmatch(r"(b?float|u?int|complex)\d+|str", annotation):
            raise ValueError(f"{owner}: {name} is annotated as {annotation}, but may be np.{', np.'.join(_DTYPES)}")
        else:
            inputs[name] = _DTYPES.get(annotation, "")
        switches += [name] if annotation == "bool" or (name in inputs and default is None) else []
    if not inputs.keys() - switches or len(inputs) > _MOST_INPUTS:
        raise ValueError(f"{owner} must have 1 to {_MOST_INPUTS} inputs, of which one is not optional")
    if len(switches) > _MOST_SWITCHES:
        raise ValueError(f"{owner} has more than the limit of {_MOST_SWITCHES} optional inputs and bool attributes")
    positional = tuple(each.name for each in parameters if each.kind != each.KEYWORD_ONLY)
    return Parameters(inputs, tuple(attributes), tuple(switches), positional)


def _text_of(annotation: Any) -> str:
    """Its last word, without what says that it may be None. So np.int8 and NDArray[np.int8] | None are the same."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    words = ["", *(word for word in re.findall(r"\w+", text) if word not in ("None", "NoneType"))]
    if words[-1] in ("float", "int", "bool") and {"np", "numpy", "NDArray", "ndarray"}.intersection(words):
        return {"float": "", "int": "int64", "bool": "bool_"}[words[-1]]  # an array of them, and no attribute
    return words[-1]
