"""Reads the cases of op.yaml."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ms_custom_ops._spec import nodes, schema
from ms_custom_ops._spec.flat import MOST_ITEMS, flat_spec
from ms_custom_ops._spec.inference import Solver
from ms_custom_ops._spec.model import SIZE, Attribute, Case, Parameter, Shape, Spec
from ms_custom_ops._spec.values import yaml_value

USUAL_ITEMS = 3  # in a list whose shapes a case does not spell out


def scalars_of(spec: Spec) -> list[Attribute]:
    """What a case gives values for: the sizes, and the attributes."""
    return [*(Attribute(each.name, "int", None) for each in spec.inputs if each.type == SIZE), *spec.attributes]


def read_case(spec: Spec, node: Any, where: str) -> Case:
    tensors, scalars = {each.name: each for each in spec.inputs if each.type != SIZE}, scalars_of(spec)
    required = [scalar.name for scalar in scalars if scalar.default is None]
    nodes.keys(node, where, required, [*schema.CASE["properties"], *(scalar.name for scalar in scalars)])
    own = nodes.keys(node.get("shapes", {}), f"{where}.shapes", (), tensors)
    given = {name: _shapes(tensors[name], each, f"the shape of {name} in {where}") for name, each in own.items()}
    common = _shape(node["shape"], f"the shape in {where}") if "shape" in node else None
    values = {each.name: yaml_value(where, each, node[each.name]) for each in scalars if each.name in node}
    try:
        return make_case(spec, given, common, values)
    except KeyError as error:
        raise ValueError(f"{where}.shapes lacks the key {error.args[0]}") from None
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None


def make_case(spec: Spec, given: Mapping[str, list[Shape]], common: Shape | None, values: Mapping[str, Any]) -> Case:
    """`given` has the shapes of each input's tensors, if any. A KeyError names an input that lacks one.

    Any other input has the shape that op.yaml states for it, if the shapes before it decide that, and else `common`.
    """
    usual = {each.name: USUAL_ITEMS if each.list_of else 1 for each in spec.inputs}
    flat = flat_spec(spec, tuple(len(given[name]) if name in given else count for name, count in usual.items()))
    tensors = [each for each in flat.inputs if each.type != SIZE]
    remaining = {name: iter(shapes) for name, shapes in given.items()}
    shapes = {p.name: next(remaining[name]) for p in tensors if (name := p.name.partition("[")[0]) in given}
    sizes = [values.get(each.name) for each in flat.inputs]
    solver = Solver(flat, sizes, [values.get(each.name, each.default) for each in flat.attributes])
    for each in sorted(tensors, key=lambda each: each.name not in shapes):
        if each.name not in shapes:
            shape = solver.shape_of(each) if solver.determines(each) else common
            if shape is None:
                raise KeyError(each.name.partition("[")[0])
            shapes[each.name] = shape
        if each.shape is not None:
            solver.match(each, shapes[each.name], computes=False)
    return Case({each.name: shapes[each.name] for each in tensors}, values)


def _shapes(parameter: Parameter, node: Any, where: str) -> list[Shape]:
    if node is None and parameter.is_optional:
        return []
    if not parameter.list_of:
        return [_shape(node, where)]
    if not 1 <= len(nodes.sequence(node, where)) <= MOST_ITEMS:
        raise ValueError(f"{where} must list 1 to {MOST_ITEMS} shapes")
    return [_shape(each, f"each item of {where}") for each in node]


def _shape(node: Any, where: str) -> Shape:
    if not all(type(size) is int and size >= 0 for size in nodes.sequence(node, where)):
        raise ValueError(f"{where} is {node!r}, but its sizes must be whole numbers, 0 or more")
    return tuple(node)


def parse_shape(text: str, where: str = "--shape") -> Shape:
    if text.strip() == "scalar":
        return ()
    sizes = re.split(r"\s*[xX,*\u00d7]\s*", text.strip().strip("()[], "))
    if not all(re.fullmatch(r"[0-9]{1,18}", size) for size in sizes):
        raise ValueError(f"{where} is {text!r}, but must be sizes with x between them, such as 128x1000")
    return tuple(map(int, sizes))
