"""Writes an operator's bprop as Python source, with a line for each step of its gradient.

MindSpore reads a bprop from its file, and counts its parameters. And it drops values that a loop passes on in tuples,
if it takes them for unused. So nothing less plain will do.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import mindspore as ms
from mindspore import nn, ops
from mindspore.ops.operations._grad_ops import GatherDGradV2

from ms_custom_ops._implementation import BY_KEY
from ms_custom_ops._mindspore.scratch import scratch_folder
from ms_custom_ops._spec.model import HELPERS, Scalar, Shape

Forms = tuple[tuple[Shape, Any], ...]  # shapes and dtypes


class _Scatter(nn.Cell):
    """Into zeros. tensor_scatter_elements fails under vmap, and this primitive's own bprop fails."""

    def __init__(self) -> None:
        super().__init__(auto_prefix=False)
        self.primitive = GatherDGradV2()

    def construct(self, like: Any, dim: Any, indices: Any, updates: Any) -> Any:
        return self.primitive(like, dim, indices, updates)

    def bprop(self, like: Any, dim: Any, indices: Any, updates: Any, out: Any, dout: Any) -> Any:
        return ops.zeros_like(like), 0, ops.zeros_like(indices), ops.gather_elements(dout, dim, indices)


_gather_gradient = _Scatter()


class Backward(NamedTuple):
    key: str
    is_float: bool
    operands: tuple[int, ...]  # which of the inputs and attributes the primitive takes
    backend: str
    attributes: tuple[Scalar, ...]
    forms: Forms = ()  # for pyfunc: of the tensor inputs, the outputs and their gradients


def make_bprop(apply: Callable[..., Any], backward: Backward) -> Callable[..., Any]:
    maker = _maker(backward.key, backward.is_float, backward.operands, bool(backward.forms))
    return maker(apply, backward.backend, backward.attributes, backward.forms)


@functools.cache
def _maker(key: str, is_float: bool, operands: tuple[int, ...], has_forms: bool) -> Any:
    lines = [
        "def make(apply, backend, attributes, forms):",
        f"    def bprop({''.join(f'operand{at}, ' for at in operands)}out, dout):",
        *(f"        {line}" for line in _body(key, is_float, operands, has_forms)),
        "    return bprop\n",
    ]
    source = "\n".join(lines)
    file = scratch_folder() / f"bprop_{hashlib.sha256(source.encode()).hexdigest()[:16]}.py"
    file.write_text(source)
    names: dict[str, Any] = {}
    exec(compile(source, str(file), "exec"), globals(), names)
    return names["make"]


def _body(key: str, is_float: bool, operands: tuple[int, ...], has_forms: bool) -> list[str]:
    """Only numbers and identifiers get into it from the spec."""
    spec = BY_KEY[key].spec
    gradients = {at: f"ops.zeros_like(operand{at})" if at < len(spec.inputs) else "0" for at in operands}
    if not is_float:
        return [f"return ({', '.join(gradients.values())},)"]
    if spec.gradient is None:
        return [f"raise RuntimeError('{spec.name} cannot be differentiated: its op.yaml has no gradient')"]
    items = [f"[{at}]" * (len(spec.outputs) > 1) for at in range(len(spec.outputs))]
    values = [f"operand{at}" for at in spec.tensor_places] + [name + item for name in ("out", "dout") for item in items]
    if has_forms:
        values = [f"ops.cast(ops.reshape({each}, forms[{at}][0]), forms[{at}][1])" for at, each in enumerate(values)]
    values += [f"attributes[{at}]" for at in range(len(spec.attributes))]
    values += [_expression(key, action, places) for action, places in spec.gradient.steps]
    for at in spec.tensor_places:
        if spec.inputs[at].name in spec.gradient.results:
            gradients[at] = f"_cast_like(value{spec.gradient.results[spec.inputs[at].name]}, operand{at})"
    return [*(f"value{at} = {each}" for at, each in enumerate(values)), f"return ({', '.join(gradients.values())},)"]


def _expression(key: str, action: str, places: tuple[Any, ...]) -> str:
    if action == "=":
        return repr(places[0]).replace("inf", "1e999")
    operands = [f"value{at}" for at in places]
    if action == "[]":
        return f"{operands[0]}[{operands[1]}]"
    if not action.isidentifier():
        return f" {action} ".join(operands)
    if action in HELPERS:
        return f"_{action}({', '.join(operands)})"
    return f"apply({BY_KEY[key].gradient_operators[action].key!r}, backend, {', '.join(operands)})"


def _scatter(like: ms.Tensor, dim: int, indices: ms.Tensor, updates: ms.Tensor) -> ms.Tensor:
    """Zeros, with `updates` at `indices`. MindSpore has no bfloat16 and no 0-d tensors for that."""
    if updates.dtype == ms.bfloat16:
        return ops.cast(_scatter(ops.cast(like, ms.float32), dim, indices, ops.cast(updates, ms.float32)), ms.bfloat16)
    if ops.isconstant(like.ndim) and like.ndim == 0:
        return updates.sum()
    return _gather_gradient(like, dim, indices, updates)


def _sum_to(like: ms.Tensor, terms: ms.Tensor) -> ms.Tensor:
    """Sums over the leading dimensions that `like` lacks."""
    return ops.reshape(ops.sum(ops.reshape(ops.cast(terms, ms.float32), (-1, ops.size(like))), 0), ops.shape(like))


def _cast_like(tensor: ms.Tensor, like: ms.Tensor) -> ms.Tensor:
    return tensor if tensor.dtype == like.dtype else ops.cast(tensor, like.dtype)
