"""Follows the steps of an operator's gradient with PyTorch's own operators."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any

import torch

from ms_custom_ops._spec import Spec


def _scatter(like: torch.Tensor, dim: int, indices: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    return updates.sum() if like.ndim == 0 else torch.zeros_like(like).scatter(dim, indices.long(), updates)


_ACTIONS: Mapping[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "[]": operator.getitem,
    "scatter": _scatter,
    "sum_to": lambda like, terms: terms.float().sum_to_size(like.shape),
}


def register_gradient(name: str, spec: Spec, functions: Mapping[str, Callable[..., Any]], library: Any) -> None:
    actions = {**_ACTIONS, **functions}
    steps, results = (spec.gradient.steps, spec.gradient.results) if spec.gradient else ((), {})
    used = {at for action, places in steps if action != "=" for at in places} | set(results.values())

    def remember(ctx: Any, inputs: Any, output: Any) -> None:
        tensors = [*(inputs[at] for at in spec.tensor_places), *(output if isinstance(output, tuple) else [output])]
        ctx.save_for_backward(*(each if at in used else None for at, each in enumerate(tensors)))
        ctx.dtypes = [each.dtype for each in tensors]
        ctx.attributes = spec.with_defaults(inputs)[len(spec.inputs) :]

    def backward(ctx: Any, *incoming: Any) -> tuple[Any, ...]:
        if spec.gradient is None:
            raise RuntimeError(f"{spec.name} cannot be differentiated: its op.yaml has no gradient")
        values = [*ctx.saved_tensors, *incoming, *ctx.attributes]
        for action, places in spec.gradient.steps:
            values.append(places[0] if action == "=" else actions[action](*(values[at] for at in places)))
        gradients: list[Any] = [None] * len(ctx.needs_input_grad)
        for at, dtype in zip(spec.tensor_places, ctx.dtypes):
            if spec.inputs[at].name in spec.gradient.results:
                gradients[at] = values[spec.gradient.results[spec.inputs[at].name]].to(dtype)
        return tuple(gradients)

    torch.library.register_autograd(name, backward, setup_context=remember, lib=library)
