"""ONNX has no place for a kernel, so a built-in operator's onnx_form.py says it in operators that MindSpore exports."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import mindspore as ms
from mindspore import ops

from ms_custom_ops._mindspore.phase import compiling_phase
from ms_custom_ops._runtime.call import Call, RunTimeSize
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._spec import builtin_folders


def is_exporting() -> bool:
    """Whether the graph that is being compiled is for ONNX. MindSpore keeps that graph apart, under its phase."""
    return compiling_phase().startswith("export.onnx")


def exportable_form(call: Call) -> Callable[..., Any]:
    """A function of the call's inputs and attributes, with None for an absent input, for the graph compiler."""
    spec = call.spec
    if spec.name not in builtin_folders() or (spec.declared or spec) is not builtin(spec.name).spec:
        raise _refusal(spec.name, "ONNX cannot hold the kernel of a loaded operator")
    file = builtin_folders()[spec.name] / "onnx_form.py"
    if not file.is_file():
        raise _refusal(spec.name, "ONNX cannot hold its kernel")
    if call.dtype in ("bfloat16", "uint64"):
        raise _refusal(spec.name, f"onnxruntime cannot compute it in {call.dtype}")
    for parameter, value, shape in zip(spec.inputs, call.inputs, call.shapes):
        if value is RunTimeSize:
            raise _refusal(spec.name, f"{parameter.name} must be a constant int, not a Tensor or ms.mutable")
        if shape == (-2,):
            raise _refusal(spec.name, f"the rank of {parameter.name} is unknown")
    if spec.name == "topk" and call.shapes[0] == ():
        raise _refusal(spec.name, "x must have at least one dimension")
    return _read_form(spec.name, file)


def _refusal(owner: str, reason: str) -> ValueError:
    return ValueError(f"{owner} cannot be exported to ONNX: {reason}; export to MindIR instead")


@functools.cache
def _read_form(name: str, file: Path) -> Callable[..., Any]:
    """The graph compiler looks a function's globals up in sys.modules."""
    module_name = f"{__name__}.{name}"
    module = sys.modules[module_name] = ModuleType(module_name)
    SourceFileLoader(module_name, str(file)).exec_module(module)
    return module.form


# What the forms share.
def silu(x: ms.Tensor) -> ms.Tensor:
    return times_sigmoid(ops.maximum(x, constant(-1000.0)), x)  # or -inf would give NaN


def times_sigmoid(factor: ms.Tensor, x: ms.Tensor) -> ms.Tensor:
    """onnxruntime's own Sigmoid has no relative accuracy in the lower tail."""
    return ops.div(factor, ops.add(ops.exp(ops.neg(x)), constant(1.0)))


def wide(x: ms.Tensor) -> ms.Tensor:
    return ops.cast(x, ms.float32)


def constant(value: float) -> ms.Tensor:
    return ms.Tensor(value, ms.float32)
