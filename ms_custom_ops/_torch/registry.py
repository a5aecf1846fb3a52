"""Defines an operator in PyTorch's library, from its spec."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ms_custom_ops._base.dtypes import name_of, numpy_dtype
from ms_custom_ops._runtime.arrays import array_function
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import Parameter, Spec, builtin_folders
from ms_custom_ops._spec.nodes import identifier
from ms_custom_ops._spec.values import number_array
from ms_custom_ops._torch.gradients import register_gradient
from ms_custom_ops._torch.schema import bound, returned, schema
from ms_custom_ops._torch.shapes import fake_results

_NAMESPACE = "ms_custom_ops"
_LIBRARY = torch.library.Library(_NAMESPACE, "FRAGMENT")
_OWNERS: dict[str, str] = {}  # each name's Implementation, by its key


def define(operator: Implementation, name: str) -> Any:
    is_free = not hasattr(getattr(torch.ops, _NAMESPACE), identifier(name, "the name"))
    if not is_free and _OWNERS.get(name) != operator.key:
        raise ValueError(f"torch.ops.{_NAMESPACE}.{name} is taken; give this operator another name")
    if name not in _OWNERS:
        helpers = operator.gradient_operators  # which may refuse, before anything is registered
        _register(operator, name)
        _OWNERS[name] = operator.key
        names = {
            called: next((known for known, key in _OWNERS.items() if key == each.key), None)
            or (called if each.spec.folder == builtin_folders().get(called) else f"{name[:40]}_{len(_OWNERS)}_{at}")
            for at, (called, each) in enumerate(helpers.items())
        }
        functions = {each.spec: define(each, names[called]) for called, each in helpers.items()}
        if not any(each.is_in_place for each in operator.spec.outputs):
            register_gradient(f"{_NAMESPACE}::{name}", operator, functions, _LIBRARY)
    return getattr(getattr(torch.ops, _NAMESPACE), name)


def _register(operator: Implementation, name: str) -> None:
    def run(*arguments: Any) -> Any:
        flat, given = bound(operator, arguments)
        if torch.autograd.forward_ad._current_level >= 0:  # PyTorch would take the tangent for zero
            raise NotImplementedError(f"{flat.spec.name} has no forward-mode derivative in PyTorch")
        updated = [given[at] for at in flat.spec.updated_places if at is not None]
        if updated and torch.is_grad_enabled() and any(getattr(each, "requires_grad", False) for each in given):
            raise RuntimeError(f"{flat.spec.name} updates an input in place, and so takes no tensor that requires grad")
        results = array_function(flat.key)(list(map(_to_array, given)), None, None)
        for each in updated:
            torch.autograd.graph.increment_version(each)
        return returned(flat.spec, list(map(_to_tensor, results if isinstance(results, tuple) else [results])))

    def fake(*arguments: Any) -> Any:
        flat, given = bound(operator, arguments)
        return returned(flat.spec, fake_results(flat, given))

    _LIBRARY.define(name + schema(operator.spec), tags=(torch.Tag.pt2_compliant_tag,))
    _LIBRARY.impl(name, run, "CPU")
    torch.library.register_fake(f"{_NAMESPACE}::{name}", fake, lib=_LIBRARY)
    takers = [each for each in operator.spec.inputs if each.takes_number]
    for count in range(1, len(takers) + 1):
        for numbers in itertools.combinations(takers, count):
            _register_overload(operator.spec, name, numbers)


def _register_overload(spec: Spec, name: str, numbers: Sequence[Parameter]) -> None:
    """It takes numbers for these inputs, and passes them on as tensors."""

    def run(*arguments: Any) -> Any:
        inputs = list(arguments)
        for at, (parameter, value) in enumerate(zip(spec.inputs, arguments)):
            if parameter in numbers and value is not None:
                if not isinstance(value, torch.SymInt):
                    number_array(spec, parameter, value)
                dtype = getattr(torch, parameter.dtype(spec.dtypes[0]))
                inputs[at] = torch.full((), value, dtype=dtype, device="cpu")
        return getattr(getattr(torch.ops, _NAMESPACE), name).default(*inputs)

    overload = f"{name}.number_{'_'.join(each.name for each in numbers)}"
    _LIBRARY.define(overload + schema(spec, numbers), tags=(torch.Tag.pt2_compliant_tag,))
    _LIBRARY.impl(overload, run, "CompositeImplicitAutograd")


def _to_array(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    if value.dtype == torch.bfloat16:
        return value.detach().view(torch.int16).numpy().view(numpy_dtype("bfloat16"))
    return value.detach().numpy()


def _to_tensor(array: np.ndarray) -> torch.Tensor:
    if name_of(array.dtype) == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)
