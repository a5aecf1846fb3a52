"""Matches a call's arguments, and their dtypes, with an operator's parameters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ms_custom_ops._base.dtypes import canonical_name
from ms_custom_ops._spec.model import Parameter, Spec, python_name


def bind(spec: Spec, positional: Sequence[Any], named: Mapping[str, Any]) -> tuple[Any, ...]:
    """The inputs and then the attributes, in the spec's order and with defaults filled in."""
    declared = [each.name for each in spec.inputs] + [each.name for each in spec.attributes]
    names = list(map(python_name, declared))
    if len(positional) > len(names):
        raise TypeError(f"{spec.name}: got {len(positional)} arguments, but takes only {', '.join(names)}")
    given = dict(zip(names, positional))
    for spelling, value in named.items():
        if (name := python_name(spelling)) not in names:
            raise TypeError(f"{spec.name}: there is no argument {spelling}; it takes {', '.join(names)}")
        if name in given:
            raise TypeError(f"{spec.name}: {name} is given twice")
        given[name] = value
    defaults: dict[str, Any] = {python_name(each.name): None for each in spec.inputs if each.is_optional}
    defaults |= {python_name(each.name): each.default for each in spec.attributes if each.default is not None}
    given = defaults | given
    for name in names:
        if name not in given:
            raise TypeError(f"{spec.name}: {name} is missing; it takes {', '.join(names)}")
    return tuple(given[name] for name in names)


def template_dtype(spec: Spec, dtypes: Iterable[str]) -> str:
    """Which of the operator's dtypes a call has, given that of each input that is a tensor. Nothing is ever cast."""
    fitting, deciders = list(spec.dtypes), list[tuple[str, str]]()
    for parameter, dtype in zip((spec.inputs[at] for at in spec.tensor_places), dtypes):
        allowed = list(dict.fromkeys(map(parameter.dtype, fitting)))
        if dtype not in allowed:
            problem = f"{spec.name}: {parameter.name} has dtype {dtype}, but must be"
            if len(allowed) < len(set(map(parameter.dtype, spec.dtypes))):
                like = next((f", like {name}" for name, other in deciders if [other] == allowed), None)
                reason = like or "".join(f", with {name} in {other}" for name, other in deciders)
                raise TypeError(
                    f"{problem} {' or '.join(allowed)}{reason}{_remedy(spec, parameter, dtype, allowed[0])}"
                )
            nearest = "float32" if "float32" in allowed else allowed[0]
            choices = f"one of {', '.join(allowed)}" if len(allowed) > 1 else nearest
            raise TypeError(f"{problem} {choices}; cast it first, as in {parameter.name}.astype({nearest!r})")
        if len(allowed) > 1:
            deciders.append((parameter.name, dtype))
            fitting = [each for each in fitting if parameter.dtype(each) == dtype]
    return fitting[0]


def _remedy(spec: Spec, parameter: Parameter, given: str, wanted: str) -> str:
    """MindSpore would promote two floats to float32."""
    remedy = f"; nothing is cast, so write {python_name(parameter.name)}.astype({wanted!r})"
    if given != "float32" or wanted not in ("float16", "bfloat16"):
        return remedy
    others = [python_name(each.name) for each in spec.inputs if each.type == parameter.type and each is not parameter]
    remedy += f", or for a float32 result cast {' and '.join(others) or 'the other inputs'} to float32"
    return remedy + ", or leave it out and add it to the result" * _is_optional_residual(spec, parameter)


def _is_optional_residual(spec: Spec, parameter: Parameter) -> bool:
    declared = (spec.declared or spec).inputs
    return any(each.name == parameter.name == "residual" and each.is_optional for each in declared)


def chosen_dtypes(spec: Spec, wanted: Sequence[str] | None) -> list[str]:
    """Those that a command was asked for, in any spelling, or else the usual ones.

    A combination is asked for as float16+int64, and all that start with one dtype by that alone.
    """
    chosen: list[str] = []
    for spelling in wanted or spec.usual_dtypes:
        if not isinstance(spelling, str):
            raise TypeError(f"dtype must be a name such as 'float16', but is {spelling!r:.60}")
        name = "+".join(map(canonical_name, spelling.split("+")))
        found = [each for each in spec.dtypes if each == name or each.startswith(f"{name}+")]
        if not found:
            raise ValueError(f"{spec.name} has no dtype {name!r}, only {', '.join(spec.dtypes)}")
        chosen += [each for each in found if each in spec.usual_dtypes] or found
    return list(dict.fromkeys(chosen))
