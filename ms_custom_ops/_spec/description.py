"""An operator's interface as people and editors are shown it."""

from __future__ import annotations

import inspect
from collections.abc import Iterator

from ms_custom_ops._spec.model import SIZE, Attribute, Parameter, Spec, python_name
from ms_custom_ops._spec.patterns import text_of


def description_of(spec: Spec) -> list[str]:
    """Its lines."""
    return list(filter(None, (_call(spec), spec.summary, ", ".join(spec.dtypes), *_details(spec))))


def docstring_of(spec: Spec, own: str | None = None) -> str:
    """`own` is that of the function that it was made from."""
    details = "\n".join([*_details(spec), f"dtypes: {', '.join(spec.dtypes)}"])
    return "\n\n".join(filter(None, (own or spec.summary, _call(spec), details)))


def signature_of(spec: Spec) -> inspect.Signature:
    """Of a call on tensors. Python lets only keywords go without a default after a parameter that has one."""
    required = inspect.Parameter.empty
    declared = [(each.name, _input_type(spec, each), None if each.is_optional else required) for each in spec.inputs]
    parameters: list[inspect.Parameter] = []
    for name, type_, default in (*declared, *map(_attribute_parameter, spec.attributes)):
        is_keyword = any(
            each.kind == each.KEYWORD_ONLY or (default is required and each.default is not required)
            for each in parameters
        )
        kind = inspect.Parameter.KEYWORD_ONLY if is_keyword else inspect.Parameter.POSITIONAL_OR_KEYWORD
        parameters.append(inspect.Parameter(python_name(name), kind, default=default, annotation=type_))
    parameters.append(inspect.Parameter("backend", inspect.Parameter.KEYWORD_ONLY, default=None))
    results = ["list[Tensor]" if each.list_of else "Tensor" for each in spec.outputs]
    result = results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]"
    return inspect.Signature(parameters, return_annotation=result)


def _input_type(spec: Spec, parameter: Parameter) -> str:
    type_ = "int | Tensor" if parameter.type == SIZE else "list[Tensor]" if parameter.list_of else "Tensor"
    number = "int" if parameter.takes_number and parameter.dtype(spec.dtypes[0]) == "int32" else "float"
    return " | ".join([*[number] * parameter.takes_number, type_, *["None"] * parameter.is_optional])


def _attribute_parameter(attribute: Attribute) -> tuple[str, str, object]:
    type_ = "str" if attribute.type == "string" else attribute.type
    default = inspect.Parameter.empty if attribute.default is None else attribute.default
    return attribute.name, f"Sequence[{type_}]" if attribute.is_list else type_, default


def _call(spec: Spec) -> str:
    inputs = [f"{python_name(each.name)}=None" if each.is_optional else python_name(each.name) for each in spec.inputs]
    arguments = ", ".join([*inputs, *map(_with_default, spec.attributes)])
    return f"{spec.name}({arguments}) -> {', '.join(each.name for each in spec.outputs)}"


def _with_default(attribute: Attribute) -> str:
    name = python_name(attribute.name)
    return name if attribute.default is None else f"{name}={attribute.default!r}"


def _details(spec: Spec) -> Iterator[str]:
    """What the signature does not say, where op.yaml does."""
    for arrow, parameters in (("", spec.inputs), ("-> ", spec.outputs)):
        for each in parameters:
            traits = [name.replace("_", " ") for name, value in traits_of(each).items() if value]
            if traits or each.shape is not None:
                type_ = each.type if each.shape is None else f"{each.type} {text_of(each.shape)}"
                yield ", ".join([f"{arrow}{each.name}: {type_}", *traits])
    for attribute in spec.attributes:
        if attribute.choices:
            yield f"{attribute.name}: one of {', '.join(map(repr, attribute.choices))}"
        elif attribute.is_list:
            yield f"{attribute.name}: {attribute.type}, list"
    if spec.requirements:
        yield f"requires {', '.join(each.text for each in spec.requirements)}"


def traits_of(parameter: Parameter) -> dict[str, bool]:
    return {
        "optional": parameter.is_optional,
        "list": parameter.list_of is not None,
        "in_place": parameter.is_in_place,
        "zeroed": parameter.is_zeroed,
        "partial": parameter.is_partial,
    }
