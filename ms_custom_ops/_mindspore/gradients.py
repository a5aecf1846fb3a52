"""Writes an operator's bprop as Python source, with a line for each step of its gradient.

MindSpore reads a bprop from its file, and counts its parameters. And it drops values that a loop passes on in tuples,
if it takes them for unused. So nothing less plain will do.
"""

from __future__ import annotations

import functools
import hashlib
import itertools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Union

import mindspore as ms
from mindspore import nn, ops
from mindspore.ops.operations._grad_ops import GatherDGradV2

from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._mindspore.arguments import device, from_abstract, from_value
from ms_custom_ops._mindspore.scratch import scratch_folder
from ms_custom_ops._runtime.call import Tensor
from ms_custom_ops._runtime.gradient.broadcasts import require_fit
from ms_custom_ops._runtime.gradient.program import ARITHMETIC, WIDE, Instruction, no_gradient, program
from ms_custom_ops._runtime.implementation import BY_KEY
from ms_custom_ops._spec.arguments import template_dtype
from ms_custom_ops._spec.model import HELPERS, Shape, Value

Forms = tuple[tuple[Shape, Any], ...]  # shapes and dtypes
# What a primitive takes: for each operand a place among the flat inputs and attributes, or a list's places.
# A negative place is a stand-in for an absent input.
Layout = tuple[Union[int, tuple[int, ...]], ...]


class _Scatter(nn.Cell):
    """Into zeros. tensor_scatter_elements fails under vmap, and this primitive's own bprop fails."""

    def __init__(self) -> None:
        super().__init__(auto_prefix=False)
        self.primitive = GatherDGradV2()

    def construct(self, like: Any, dim: Any, indices: Any, updates: Any) -> Any:
        return self.primitive(like, dim, indices, updates)

    def bprop(self, like: Any, dim: Any, indices: Any, updates: Any, out: Any, dout: Any) -> Any:
        return _zeros_like(like), 0, _zeros_like(indices), ops.gather_elements(dout, dim, indices)


class _Fits(ops.PrimitiveWithInfer):
    """True, unless it refuses the formulas for the shapes of these inputs and outputs. It leaves nothing in a graph."""

    def __init__(self) -> None:
        super().__init__("GradientFits")
        self.set_const_prim(True)
        self.add_prim_attr("constexpr_prim", True)
        self.add_prim_attr("forbid_reuse_result", True)

    def __infer__(self, key: Any, backend: Any, attributes: Any, *tensors: Any) -> dict[str, Any]:
        self._require(key["value"], backend["value"], attributes["value"], list(map(from_abstract, tensors)))
        return {"dtype": None, "shape": None, "value": True}

    def __call__(self, key: str, backend: str, attributes: Any, *tensors: Any) -> bool:
        self._require(key, backend, attributes, list(map(from_value, tensors)))
        return True

    def _require(self, key: str, backend: str, attributes: Any, tensors: list[Tensor]) -> None:
        if any(each.shape == (-2,) for each in tensors):  # not even the rank is known
            return
        operator = BY_KEY[key]
        shapes = tuple(tuple(size if size >= 0 else None for size in each.shape) for each in tensors)
        dtype, count = template_dtype(operator.spec, [each.dtype for each in tensors]), len(operator.spec.tensor_places)
        require_fit(operator, dtype, backend, tuple(attributes), shapes[:count], shapes[count:])


_gather_gradient = _Scatter()
_fits = _Fits()


class Backward(NamedTuple):
    key: str
    dtype: str
    layout: Layout
    backend: str
    attributes: tuple[Value, ...]
    is_tuple: bool  # whether the primitive returns one, as it may for a single result too
    forms: Forms = ()  # for pyfunc: of the tensor inputs, the outputs and their gradients


def make_bprop(apply: Callable[..., Any], backward: Backward) -> Callable[..., Any]:
    maker = _maker(backward.key, backward.dtype, backward.layout, backward.is_tuple, bool(backward.forms))
    gradient = BY_KEY[backward.key].spec.gradient
    constants = tuple(operands[0] for action, operands in (gradient.steps if gradient else ()) if action == "=")
    return maker(apply, backward.backend, backward.attributes, constants, backward.forms)


@functools.cache
def _maker(key: str, dtype: str, layout: Layout, is_tuple: bool, has_forms: bool) -> Any:
    lines = [
        "def make(apply, backend, attributes, constants, forms):",
        f"    def bprop({''.join(f'operand{at}, ' for at in range(len(layout)))}out, dout):",
        *(f"        {line}" for line in _body(key, dtype, layout, is_tuple, has_forms)),
        "    return bprop\n",
    ]
    source = "\n".join(lines)
    file = scratch_folder() / f"bprop_{hashlib.sha256(source.encode()).hexdigest()[:16]}.py"
    file.write_text(source)
    names: dict[str, Any] = {}
    exec(compile(source, str(file), "exec"), globals(), names)
    return names["make"]


def _body(key: str, dtype: str, layout: Layout, is_tuple: bool, has_forms: bool) -> list[str]:
    """Only identifiers get into it from the spec. Its constants come by way of the closure."""
    spec, operands = BY_KEY[key].spec, _operand_names(layout)
    gradients = {at: f"_zeros_like({name})" if at < len(spec.inputs) else "0" for at, name in operands.items()}
    if not any(DTYPES[each.dtype(dtype)].is_float for each in spec.inputs):
        return [f"return {_laid_out(layout, gradients)}"]
    if spec.gradient is None:
        return [f"raise RuntimeError({no_gradient(spec)!r})"]
    items = [f"[{at}]" if is_tuple else "" for at in range(len(spec.outputs))]
    values = [operands[at] for at in spec.tensor_places] + [name + item for name in ("out", "dout") for item in items]
    if has_forms:
        values = [f"ops.cast(ops.reshape({each}, forms[{at}][0]), forms[{at}][1])" for at, each in enumerate(values)]
    lines = [f"value{at} = {each}" for at, each in enumerate(values)]
    tensors = ", ".join(f"value{at}" for at in range(len(spec.tensor_places) + len(spec.outputs)))
    # The compiler would not evaluate a call whose result is unused.
    lines += [f"if not _fits({key!r}, backend, attributes, {tensors}):", "    return None"]
    constants = (f"constants[{at}]" for at in itertools.count())
    later = [f"attributes[{at}]" for at in range(len(spec.attributes))]
    later += [next(constants) if each.action == "=" else _expression(key, each) for each in program(BY_KEY[key], dtype)]
    lines += [f"value{at} = {each}" for at, each in enumerate(later, len(values))]
    for at in spec.tensor_places:
        if spec.inputs[at].name in spec.gradient.results:
            gradients[at] = f"_cast(value{spec.gradient.results[spec.inputs[at].name]}, {operands[at]}.dtype)"
    return [*lines, f"return {_laid_out(layout, gradients)}"]


def _operand_names(layout: Layout) -> dict[int, str]:
    names: dict[int, str] = {}
    for at, places in enumerate(layout):
        if isinstance(places, tuple):
            names |= {place: f"operand{at}[{item}]" for item, place in enumerate(places)}
        else:
            names[places] = f"operand{at}"
    return names


def _laid_out(layout: Layout | int, gradients: Mapping[int, str]) -> str:
    if isinstance(layout, tuple):
        return f"({', '.join(_laid_out(each, gradients) for each in layout)},)"
    return gradients[layout]


def _expression(key: str, instruction: Instruction) -> str:
    action, places, casts, _ = instruction
    operands = list(map(_operand, places, casts))
    if action == "[]":
        return f"{operands[0]}[{operands[1]}]"
    if action == "[None]":
        return f"ops.expand_dims({', '.join(operands)})"
    if action in ARITHMETIC:
        return f" {action} ".join(operands)
    if action in HELPERS:
        return f"_{action}({', '.join(operands)})"
    return f"apply({BY_KEY[key].gradient_operators[action].key!r}, backend, {', '.join(operands)})"


def _operand(place: int, cast: str | None) -> str:
    if cast is None:
        return f"value{place}"
    if cast == WIDE:
        return f"_widened(value{place})"
    return f"_cast(value{place}, ms.{cast})"


def _scatter(like: ms.Tensor, dim: int, indices: ms.Tensor, updates: ms.Tensor) -> ms.Tensor:
    """Zeros, with `updates` added at `indices`. MindSpore has no 0-d tensors for that."""
    if ops.isconstant(like.ndim) and like.ndim == 0:
        return updates.sum()
    return _gather_gradient(_cast(like, updates.dtype), dim, indices, updates)


def _sum_to(like: ms.Tensor, terms: ms.Tensor) -> ms.Tensor:
    shape, larger = ops.shape(like), ops.shape(terms)
    if ops.is_sequence_value_unknown(shape) or ops.is_sequence_value_unknown(larger):
        # The gradient of a product is this very sum, and MindSpore finds its axes at run time.
        dtype = _accumulator(terms.dtype)
        return _finished_sum(ms.grad(_inner_product)(_cast(like, dtype), _cast(terms, dtype)), terms)
    axes = _broadcast_axes(shape, larger)
    return ops.reshape(_sum_along(terms, axes) if axes else terms, shape)


def _inner_product(a: ms.Tensor, b: ms.Tensor) -> ms.Tensor:
    return (a * b).sum()


@ops.constexpr
def _broadcast_axes(shape: Shape, larger: Shape) -> tuple[int, ...]:
    padded = (1,) * (len(larger) - len(shape)) + shape
    return tuple(at for at, size in enumerate(padded) if size != larger[at])


def _sum_along(terms: ms.Tensor, axes: int | tuple[int, ...]) -> ms.Tensor:
    return _finished_sum(ops.sum(_cast(terms, _accumulator(terms.dtype)), axes), terms)


def _finished_sum(sums: ms.Tensor, terms: ms.Tensor) -> ms.Tensor:
    """In the terms' dtype. On the CPU, MindSpore leaves a sum of no terms as whatever was in its memory."""
    sums, count = _cast(sums, terms.dtype), ops.size(terms)
    if _is_on_card():
        return sums
    if ops.isconstant(count):
        return sums if count > 0 else _zeros_like(sums)
    return ops.masked_fill(sums, ops.scalar_to_tensor(count, ms.int64) == 0, 0.0)


@ops.constexpr
def _accumulator(dtype: Any) -> Any:
    """On the CPU, MindSpore adds one term after the other, which in float32 is 1% off after a million."""
    return ms.float64 if dtype == ms.float32 and device() == "CPU" else dtype


def _zeros_like(tensor: ms.Tensor) -> ms.Tensor:
    """On a card, the one in ops has no aclnn function, and is compiled for each shape."""
    return ms.mint.zeros_like(tensor) if _is_on_card() else ops.zeros_like(tensor)


@ops.constexpr
def _is_on_card() -> bool:
    return device() == "Ascend"


def _widened(tensor: ms.Tensor) -> ms.Tensor:
    return ops.cast(tensor, ms.float32) if tensor.dtype in (ms.float16, ms.bfloat16) else tensor


def _cast(tensor: ms.Tensor, dtype: Any) -> ms.Tensor:
    return tensor if tensor.dtype == dtype else ops.cast(tensor, dtype)
