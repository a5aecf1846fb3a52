"""The code that MindSpore's compiler reads. It also runs as it stands in PyNative mode.

Everything that it cannot read is behind a _Hook. The loops are over constants, so a graph has none of them left.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mindspore as ms
from mindspore import ops
from mindspore._c_expression import pi_jit_set_context, update_pijit_default_config

from ms_custom_ops._mindspore.aclnn import stand_in
from ms_custom_ops._mindspore.arguments import from_abstract
from ms_custom_ops._mindspore.arrangement import NUMBER, arrange
from ms_custom_ops._mindspore.gradients import make_bprop
from ms_custom_ops._mindspore.planner import Planner
from ms_custom_ops._mindspore.rewriting import spare_our_functions
from ms_custom_ops._mindspore.scratch import scratch_folder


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
    """Calls a flat operator on its inputs and then its attributes."""
    direct = _direct_backend(key, backend)
    if direct:
        return _run_directly(key, direct, arguments)
    primitive, kinds, forms, updated = _plan(key, backend, *arguments)
    if len(kinds) == 0:
        return _one_or_all(_empty(forms))
    operands: tuple[Any, ...] = ()
    for kind, detail in kinds:
        if kind == "tensor":
            operands += (arguments[detail],)
        elif kind == "widened":
            operands += (ops.cast(arguments[detail], ms.float32),)
        elif kind == "list":
            operands += (arguments[detail[0] : detail[-1] + 1],)
        elif kind == "constant":
            operands += (detail,)
        elif kind == "stand-in":
            operands += (stand_in(detail),)
        elif kind == "constant size":
            operands += (ops.zeros((detail, 0), ms.int8),)
        else:
            operands += (_carrier(arguments[detail]),)
    results = primitive(*operands)
    if not isinstance(results, tuple):
        results = (results,)
    if len(forms) > 0:
        results = _restored(results, forms)
    if len(updated) > 0:
        results = _with_updated(results, updated, arguments, len(forms) > 0)
    return _one_or_all(results)


def apply_by_name(key: str, backend: str | None, given: Any, names: Any) -> Any:
    """Calls any operator, on arguments as a user writes them. `names` are those of the last ones."""
    flat_key, sources, outputs = _arrange(key, names, *given)
    arguments: tuple[Any, ...] = ()
    for at, item, default in sources:
        if at < 0:
            arguments += (default,)
        elif item == NUMBER:
            arguments += (_number_tensor(given[at], default),)
        elif item < 0:
            arguments += (given[at],)
        else:
            arguments += (given[at][item],)
    results = apply(flat_key, backend, *arguments)
    if len(outputs) == 0:
        return results
    if not isinstance(results, tuple):
        return [results]
    nested: tuple[Any, ...] = ()
    for start, length in outputs:
        nested += (results[start] if length < 0 else list(results[start : start + length]),)
    return _one_or_all(nested)


def _one_or_all(outputs: Any) -> Any:
    return outputs[0] if len(outputs) == 1 else outputs


def _number_tensor(number: Any, dtype: Any) -> ms.Tensor:
    """ms.Tensor would leave a variable to the Python interpreter, and lose its type."""
    if ops.isconstant(number):
        return ms.Tensor(number, dtype)
    if dtype != ms.int32:
        return ops.scalar_to_tensor(number, dtype)
    # It cannot be refused as a constant is. So what does not fit becomes the nearest that does, and does not wrap.
    above, below = int(number >= 2**31), int(number < -(2**31))
    return ops.scalar_to_tensor(number * (1 - above - below) + above * (2**31 - 1) - below * 2**31, dtype)


def _with_updated(results: Any, updated: Any, arguments: Any, are_copies: bool) -> Any:
    """For an output in place, a kernel has updated the input itself, while a golden has returned a changed copy."""
    outputs: tuple[Any, ...] = ()
    for result, at in zip(results, updated):
        if at >= 0 and are_copies:
            ops.assign(arguments[at], result)
        outputs += (result if at < 0 else arguments[at],)
    return outputs


def _carrier(size: Any) -> ms.Tensor:
    """The shape of this empty tensor is how a size reaches shape inference. The second half lets that refuse -1."""
    count = int(size.reshape(())) if isinstance(size, ms.Tensor) else size
    negative = -count * (count // 2**62)  # min() would be left to the Python interpreter, and lose its type
    return ops.zeros((count - negative, -negative), ms.int8)


def _restored(tensors: Any, forms: Any) -> Any:
    """What went through pyfunc, back in its own shape and dtype."""
    restored: tuple[Any, ...] = ()
    for tensor, form in zip(tensors, forms):
        restored += (ops.cast(ops.reshape(tensor, form[0]), form[1]),)
    return restored


def _empty(forms: Any) -> Any:
    tensors: tuple[Any, ...] = ()
    for shape, dtype in forms:
        tensors += (ops.cast(ops.zeros(shape, ms.float32), dtype),)  # MindSpore 2.7 has no bfloat16 zeros
    return tensors


# Bytecode capture is to follow a call into this package, and not break its graph there. But after a break it must not
# compile our frames one by one, since it would reuse them for calls with other scalars.
update_pijit_default_config(allowed_inline_modules=["ms_custom_ops"])
pi_jit_set_context(skip_files=tuple(f"{folder}{os.sep}" for folder in (Path(__file__).parents[1], scratch_folder())))
spare_our_functions()

_planner = Planner(functools.partial(make_bprop, apply))
_direct_backend = _Hook("DirectBackend", lambda *_: "", _planner.direct_backend)
_run_directly = _Hook("RunDirectly", lambda *_: False, _planner.run_directly)
_plan = _Hook("PlanCall", _planner.plan_in_graph, _planner.plan_in_python)
_arrange = _Hook("ArrangeCall", lambda *abstracts: arrange(*map(from_abstract, abstracts)), arrange)
