"""The code that MindSpore's compiler reads. It also runs as it stands in PyNative mode.

Everything that it cannot read is behind a _Hook. The loops are over constants, so a graph has none of them left.
"""

from __future__ import annotations

import functools
import linecache
from collections.abc import Callable
from typing import Any

import mindspore as ms
from mindspore import ops

from ms_custom_ops._mindspore.planner import Planner, arrange


class _Hook(ops.PrimitiveWithInfer):
    """A function that gives a constant while a graph compiles, and is another function in Python."""

    def __init__(self, name: str, in_graph: Callable[..., Any], in_python: Callable[..., Any]) -> None:
        super().__init__(name)
        self.set_const_prim(True)
        self.add_prim_attr("constexpr_prim", True)
        self.add_prim_attr("forbid_reuse_result", True)  # the environment may have changed
        self._in_graph, self._in_python = in_graph, in_python

    def __infer__(self, *abstracts: Any) -> dict[str, Any]:
        return {"dtype": None, "shape": None, "value": self._in_graph(*abstracts)}

    def __call__(self, *values: Any) -> Any:
        return self._in_python(*values)


def apply(key: str, backend: str | None, *arguments: Any) -> Any:
    """Calls an operator on its inputs and then its attributes."""
    direct = _direct_backend(backend)
    if direct:
        return _run_directly(key, direct, arguments)
    primitive, operands, results = _plan(key, backend, *arguments)
    tensors: tuple[Any, ...] = ()
    for kind, at, detail in operands:
        if kind == "tensor":
            tensors += (arguments[at],)
        elif kind == "widened":
            tensors += (ops.cast(arguments[at], ms.float32),)
        elif kind == "attribute":
            tensors += (detail,)
        elif kind == "constant size":
            tensors += (ops.zeros((detail, 0), ms.int8),)
        else:
            tensors += (_carrier(arguments[at]),)
    if len(results) == 0:
        return primitive(*tensors)
    outputs = _restored(_as_tuple(primitive(*tensors)), results) if len(operands) > 0 else _empty(results)
    return outputs[0] if len(outputs) == 1 else outputs


def apply_by_name(key: str, backend: str | None, positional: Any, named: Any) -> Any:
    """The same, for arguments as a user writes them."""
    given = positional + tuple(named.values())
    arguments: tuple[Any, ...] = ()
    for at, default in _arrange(key, len(positional), tuple(named.keys())):
        arguments += (default if at < 0 else given[at],)
    return apply(key, backend, *arguments)


def _carrier(size: Any) -> ms.Tensor:
    """The shape of this empty tensor is how a size reaches shape inference. The second half lets that refuse -1."""
    count = int(size.reshape(())) if isinstance(size, ms.Tensor) else size
    negative = -count * (count // 2**62)  # min() would be left to the Python interpreter, and lose its type
    return ops.zeros((count - negative, -negative), ms.int8)


def _as_tuple(outputs: Any) -> Any:
    return outputs if isinstance(outputs, tuple) else (outputs,)


def _restored(tensors: Any, forms: Any) -> Any:
    """What went through pyfunc, back in its own shape and dtype."""
    restored: tuple[Any, ...] = ()
    for tensor, form in zip(tensors, forms):
        restored += (ops.cast(ops.reshape(tensor, form[0]), form[1]),)
    return restored


def _empty(forms: Any) -> Any:
    tensors: tuple[Any, ...] = ()
    for shape, dtype in forms:
        tensors += (ops.zeros(shape, dtype),)
    return tensors


def _make_bprop(backward: Any, operand_count: int) -> Callable[..., Any]:
    """`backward` is a planner.Backward, as a plain tuple."""
    return _bprop_maker(operand_count)(backward)


@functools.cache
def _bprop_maker(operand_count: int) -> Any:
    """MindSpore reads a bprop's source, and counts its parameters, so *operands will not do."""
    operands = "".join(f"operand{at}, " for at in range(operand_count))
    source = (
        "def make(backward):\n"
        f"    def bprop({operands}out, dout):\n"
        f"        return _gradients(backward, ({operands}), _as_tuple(out), _as_tuple(dout))\n"
        "    return bprop\n"
    )
    file_name, names = f"<bprop of {operand_count} operands>", dict[str, Any]()
    linecache.cache[file_name] = (len(source), None, source.splitlines(True), file_name)
    exec(compile(source, file_name, "exec"), globals(), names)
    return names["make"]


def _gradients(backward: Any, operands: Any, outputs: Any, incoming: Any) -> Any:
    refusal, backend, tensor_places, forms, attributes, steps, results = backward
    if refusal:
        raise RuntimeError(refusal)
    values: tuple[Any, ...] = ()
    for at in tensor_places:
        values += (operands[at],)
    values += outputs + incoming
    if len(forms) > 0:
        values = _restored(values, forms)
    values += attributes
    for action, places in steps:
        values += (_step(action, places, values, backend),)
    gradients: tuple[Any, ...] = ()
    for operand, place in zip(operands, results):
        gradients += (_zeros_like(operand) if place < 0 else _cast_like(values[place], operand),)
    return gradients


def _step(action: str, places: Any, values: Any, backend: str) -> Any:
    if action == "=":
        return places[0]
    operands: tuple[Any, ...] = ()
    for at in places:
        operands += (values[at],)
    if action == "+":
        return operands[0] + operands[1]
    if action == "-":
        return operands[0] - operands[1]
    if action == "*":
        return operands[0] * operands[1]
    if action == "/":
        return operands[0] / operands[1]
    if action == "[]":
        return operands[0][operands[1]]
    if action == "scatter":
        return _scatter(*operands)
    if action == "sum_to":
        return _sum_to(*operands)
    return apply(action, backend, *operands)


def _scatter(like: ms.Tensor, dim: int, indices: ms.Tensor, updates: ms.Tensor) -> ms.Tensor:
    """Zeros, with `updates` at `indices`. MindSpore's scatter has no bfloat16 and no 0-d tensors."""
    if updates.dtype == ms.bfloat16:
        return ops.cast(_scatter(ops.cast(like, ms.float32), dim, indices, ops.cast(updates, ms.float32)), ms.bfloat16)
    if ops.isconstant(like.ndim) and like.ndim == 0:
        return updates.sum()
    return ops.tensor_scatter_elements(ops.zeros_like(like), indices, updates, dim)


def _sum_to(like: ms.Tensor, terms: ms.Tensor) -> ms.Tensor:
    """Sums over the leading dimensions that `like` lacks."""
    return ops.reshape(ops.sum(ops.reshape(ops.cast(terms, ms.float32), (-1, ops.size(like))), 0), ops.shape(like))


def _zeros_like(operand: Any) -> Any:
    return ops.zeros_like(operand) if isinstance(operand, ms.Tensor) else 0


def _cast_like(tensor: ms.Tensor, like: ms.Tensor) -> ms.Tensor:
    return tensor if tensor.dtype == like.dtype else ops.cast(tensor, like.dtype)


_planner = Planner(_make_bprop)
_direct_backend = _Hook("DirectBackend", lambda _: "", _planner.direct_backend)
_run_directly = _Hook("RunDirectly", lambda *_: False, _planner.run_directly)
_plan = _Hook("PlanCall", _planner.plan_in_graph, _planner.plan_in_python)
_arrange = ops.constexpr(arrange)
