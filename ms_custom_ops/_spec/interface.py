"""Reads the dtypes, inputs, outputs and attributes of op.yaml."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._spec import nodes, schema
from ms_custom_ops._spec.model import RESERVED_NAMES, SIZE, TEMPLATE, Attribute, Parameter, python_name
from ms_custom_ops._spec.patterns import read_pattern
from ms_custom_ops._spec.values import NUMBER_DTYPES, yaml_value

_MOST_COMBINATIONS = 256


class Types(NamedTuple):
    combinations: dict[str, dict[str, str]]  # by name, such as float32+int64: the dtype of each variable
    extra: tuple[str, ...]

    @property
    def variables(self) -> list[str]:
        return list(next(iter(self.combinations.values())))

    def parameter(self, name: str, type_: str) -> Parameter:
        if self.variables == [TEMPLATE] or type_ not in self.variables:
            return Parameter(name, type_)
        return Parameter(name, type_, tuple((key, each[type_]) for key, each in self.combinations.items()))


def read_types(usual_node: Any, extra_node: Any) -> Types:
    usual, extra = _variables(usual_node, "dtypes"), _variables(extra_node, "extra_dtypes") if extra_node else {}
    for variable in extra:
        nodes.choice(variable, "extra_dtypes", usual)
    every = {variable: dtypes + extra.get(variable, []) for variable, dtypes in usual.items()}
    if not usual or not all(usual.values()) or any(len(set(each)) < len(each) for each in every.values()):
        raise ValueError("dtypes must list at least one dtype, and each only once")
    if math.prod(map(len, every.values())) > _MOST_COMBINATIONS:
        raise ValueError(f"dtypes has more than the limit of {_MOST_COMBINATIONS} combinations")
    combinations = {"+".join(each): dict(zip(every, each)) for each in itertools.product(*every.values())}
    usual_names = {"+".join(each) for each in itertools.product(*usual.values())}
    return Types(combinations, tuple(name for name in combinations if name not in usual_names))


def read_inputs(node: Any, types: Types) -> tuple[Parameter, ...]:
    inputs = []
    for name, entry in _entries(node, "inputs").items():
        where = f"inputs.{name}"
        entry = nodes.record(entry, where, schema.INPUT)
        parameter = types.parameter(name, nodes.dtype(entry["type"], where, (*types.variables, SIZE, *DTYPES)))
        if parameter.type == SIZE and len(entry) > 1:
            raise ValueError(f"{where} is a {SIZE}, which is one number that every call gives")
        is_one_optional = nodes.flag(entry, "optional", where) and not nodes.flag(entry, "list", where)
        for key in ("number", "stand_in"):
            if key in entry and not is_one_optional:
                raise ValueError(f"{where} has the key {key}, and so must be optional, and no list")
        inputs.append(
            dataclasses.replace(
                parameter,
                shape=read_pattern(entry.get("shape"), f"{where}.shape"),
                is_optional=nodes.flag(entry, "optional", where),
                list_of=name if nodes.flag(entry, "list", where) else None,
                takes_stand_in=nodes.flag(entry, "stand_in", where),
                least_number=_least_number(entry, where),
            )
        )
    for each in filter(lambda each: each.takes_number, inputs):
        is_shared = each.type in types.variables and sum(other.type == each.type for other in inputs) > 1
        if is_shared or each.dtype(next(iter(types.combinations))) not in NUMBER_DTYPES:
            raise ValueError(
                f"inputs.{each.name} takes a number, so its type must be {' or '.join(NUMBER_DTYPES)}, "
                "or a variable of its own that starts with one of them"
            )
    for at, variable in enumerate(types.variables):
        if not any(each.type == variable and not (each.is_optional and at == 0) for each in inputs):
            raise ValueError(f"inputs needs one of type {variable}, which says which of the dtypes a call has")
    return tuple(inputs)


def read_outputs(node: Any, types: Types, inputs: Sequence[Parameter]) -> tuple[Parameter, ...]:
    outputs = []
    for name, entry in _entries(node, "outputs").items():
        where = f"outputs.{name}"
        if nodes.flag(entry, "in_place", where):
            nodes.record(entry, where, schema.OUTPUT_IN_PLACE)
            outputs.append(_in_place(name, inputs))
            continue
        entry = nodes.record(entry, where, schema.OUTPUT)
        lists = [each.name for each in inputs if each.list_of and not each.is_optional]
        if "list" in entry and entry["list"] not in lists:
            raise ValueError(f"{where}.list must name the list among the inputs that it is as long as")
        outputs.append(
            dataclasses.replace(
                types.parameter(name, nodes.dtype(entry["type"], where, (*types.variables, *DTYPES))),
                shape=read_pattern(entry.get("shape"), f"{where}.shape"),
                list_of=entry.get("list"),
                is_zeroed=nodes.flag(entry, "zeroed", where),
                is_partial=nodes.flag(entry, "partial", where),
            )
        )
    return tuple(outputs)


def read_attribute(name: Any, node: Any) -> Attribute:
    where = f"attributes.{nodes.identifier(name, 'a name in attributes', may_be_keyword=True)}"
    node = {"type": node} if isinstance(node, str) else nodes.record(node, where, schema.ATTRIBUTE)
    type_ = nodes.choice(
        {"str": "string"}.get(str(node["type"]), node["type"]), f"{where}.type", schema.ATTRIBUTE_TYPES
    )
    attribute = Attribute(name, type_, None, nodes.flag(node, "list", where))
    if attribute.is_list and type_ == "string":
        raise ValueError(f"{where} is a list of strings, which CANN does not have")
    choices = nodes.sequence(node.get("choices", []), f"{where}.choices")
    attribute = dataclasses.replace(
        attribute, choices=tuple(yaml_value(f"{where}.choices", attribute, each) for each in choices)
    )
    if "default" not in node:
        if "takes_none" in node:
            raise ValueError(f"{where} has takes_none, but no default for None to stand for")
        return attribute
    default = yaml_value(f"{where}.default", attribute, node["default"])
    return dataclasses.replace(attribute, default=default, takes_none=nodes.flag(node, "takes_none", where))


def require_distinct(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if name in RESERVED_NAMES:
            raise ValueError(f"the name {name} is reserved, like {', '.join(RESERVED_NAMES)}")
        if python_name(name).upper() in seen:  # DTYPE_X is one macro for x and X
            raise ValueError(f"the name {name} is used twice among inputs, outputs and attributes")
        seen.add(python_name(name).upper())


def _variables(node: Any, where: str) -> dict[str, list[str]]:
    lists: Mapping[Any, Any] = node if isinstance(node, dict) else {TEMPLATE: node}
    for name in lists:
        if not nodes.identifier(name, f"a variable in {where}")[0].isupper():
            raise ValueError(f"the variable {name} in {where} must start with a capital, as T does")
    return {name: [nodes.dtype(x, where, DTYPES) for x in nodes.sequence(each, where)] for name, each in lists.items()}


def _entries(node: Any, where: str) -> dict[str, dict[str, Any]]:
    """A type alone is short for {type: ...}."""
    if not nodes.mapping(node, where):
        raise ValueError(f"{where} is empty")
    return {
        nodes.identifier(name, f"a name in {where}", True): entry if isinstance(entry, dict) else {"type": entry}
        for name, entry in node.items()
    }


def _least_number(entry: Mapping[str, Any], where: str) -> float | None:
    if "number" not in entry:
        return None
    least = nodes.record(entry["number"], f"{where}.number", schema.NUMBER).get("least", -math.inf)
    return yaml_value(f"{where}.number", Attribute("least", "float", None), least)


def _in_place(name: str, inputs: Sequence[Parameter]) -> Parameter:
    for each in inputs:
        if each.name == name and each.type != SIZE and not each.is_optional:
            return dataclasses.replace(each, shape=None, is_in_place=True)
    raise ValueError(f"outputs.{name} is in place, and so must have the name of a tensor input that is not optional")
