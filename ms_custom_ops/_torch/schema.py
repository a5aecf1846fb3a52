"""An operator's schema in PyTorch, and the call that arguments in that form mean."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any

from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import SIZE, Attribute, Parameter, Spec
from ms_custom_ops._spec.flat import as_declared, nested, output_counts
from ms_custom_ops._spec.model import python_name


def schema(spec: Spec, numbers: Collection[Parameter] = ()) -> str:
    """An output in place is not returned, since torch.compile takes no result that is an argument.

    `numbers` are the inputs for which this overload takes a number.
    """
    updated = {each.name: at for at, each in enumerate(spec.outputs) if each.is_in_place}
    words, has_defaults = [], False
    # The dispatcher needs one tensor, and does not look for it in a list that has a default.
    required = [at for at, each in enumerate(spec.inputs) if each.type != SIZE and not each.is_optional]
    undefaulted = required[0] + 1 if required and all(spec.inputs[at].list_of for at in required) else 0
    for at, each in enumerate(spec.inputs):
        has_defaults |= each.is_optional and at >= undefaulted
        type_ = _type(each, updated.get(each.name)) + ("?" if each.is_optional and not has_defaults else "")
        if each in numbers:
            type_ = ("SymInt" if each.dtype(spec.dtypes[0]) == "int32" else "float") + ("" if has_defaults else "?")
        words.append(_argument(type_, each.name, "None" if has_defaults else None))
    for at, attribute in enumerate(spec.attributes):
        has_defaults |= all(later.default is not None for later in spec.attributes[at:])
        words.append(_attribute(attribute, has_defaults))
    results = [_type(each, None) for each in spec.outputs if not each.is_in_place]
    return f"({', '.join(words)}) -> {results[0] if len(results) == 1 else '(' + ', '.join(results) + ')'}"


def bound(operator: Implementation, arguments: Sequence[Any]) -> tuple[Implementation, tuple[Any, ...]]:
    """PyTorch leaves off the last arguments that have their defaults, and has None for any other that was not given."""
    spec = operator.spec
    names = [each.name for each in spec.inputs] + [each.name for each in spec.attributes]
    return operator.bound((), {name: value for name, value in zip(names, arguments) if value is not None})


def returned(flat: Spec, results: Sequence[Any]) -> Any:
    """A flat operator's results, as the schema has them."""
    spec = flat.declared or flat
    if not any(each.is_in_place for each in spec.outputs):
        return as_declared(flat, tuple(results) if len(results) > 1 else results[0])
    outputs = nested(spec.outputs, output_counts(spec, flat.counts or (1,) * len(spec.inputs)), results)
    kept = [value for each, value in zip(spec.outputs, outputs) if not each.is_in_place]
    return tuple(kept) if len(kept) > 1 else next(iter(kept), None)


def _type(parameter: Parameter, alias: int | None) -> str:
    if parameter.type == SIZE:
        return "SymInt"
    tensor = "Tensor" if alias is None else f"Tensor(a{alias}!)"
    return f"{tensor}[]" if parameter.list_of else tensor


def _attribute(attribute: Attribute, has_default: bool) -> str:
    type_ = {"string": "str"}.get(attribute.type, attribute.type) + ("[]" if attribute.is_list else "")
    if not has_default:
        return _argument(type_, attribute.name, None)
    is_literal = isinstance(attribute.default, (int, float)) and math.isfinite(attribute.default)
    return _argument(
        type_, attribute.name, str(attribute.default) if is_literal and not attribute.takes_none else "None"
    )


def _argument(type_: str, name: str, default: str | None) -> str:
    """Whatever follows a default must have one. None serves, and `bound` says if that argument was required."""
    if default is None:
        return f"{type_} {python_name(name)}"
    return f"{type_}{'?' if default == 'None' else ''} {python_name(name)}={default}"
