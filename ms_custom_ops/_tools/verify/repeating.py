"""Writes a case as the options that _cli/cases.py reads."""

from __future__ import annotations

import contextlib

from ms_custom_ops._spec import Case, Spec
from ms_custom_ops._spec.cases import make_case
from ms_custom_ops._spec.flat import counts_in
from ms_custom_ops._spec.model import Shape, Value


def shape_options(spec: Spec, case: Case) -> list[str]:
    """The first shape alone, if the others follow from it."""
    first = next(iter(case.shapes.values()))
    absent = [each.name for each, count in zip(spec.inputs, counts_in(spec, case)) if not count]
    texts = [f"{name}={_shape_text(shape)}" for name, shape in case.shapes.items()]
    with contextlib.suppress(ValueError):
        if make_case(spec, {name: [] for name in absent}, first, case.values).shapes == case.shapes:
            texts = [_shape_text(first)]
    return [*texts, *(f"{name}=none" for name in absent)]


def value_options(case: Case) -> list[str]:
    return [f"{name}={_value_text(value)}" for name, value in case.values.items()]


def case_text(spec: Spec, case: Case, values: str) -> str:
    return ", ".join([f"shape {' '.join(shape_options(spec, case))}", *value_options(case), f"{values} values"])


def _shape_text(shape: Shape) -> str:
    return "x".join(map(str, shape)) or "scalar"


def _value_text(value: Value) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_value_text, value))
    return value if isinstance(value, str) else str(value).lower()
