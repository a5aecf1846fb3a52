"""Untraced calls on the CPU. They go through numpy views, since an eager ops.Custom costs 20 times as much."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import mindspore as ms
from mindspore import nn, ops

from ms_custom_ops._base.backends import COMPILED_BACKENDS
from ms_custom_ops._mindspore.arguments import backend_for, not_a_tensor, plain_number, size_places
from ms_custom_ops._mindspore.updates import updated_inputs
from ms_custom_ops._runtime.arrays import array_function
from ms_custom_ops._runtime.implementation import BY_KEY

try:
    from mindspore.graph.api import _pynative_executor
    from mindspore.graph.jit_context import jit_context
except ImportError:  # before MindSpore 2.9
    from mindspore.common.api import _pynative_executor
    from mindspore.common.jit_context import jit_context

REPLAY = "replay"
is_recording = _pynative_executor.requires_grad
stop_recording = _pynative_executor.clear_res  # after an error under ms.grad, MindSpore would go on recording


def direct_backend(key: str, backend: str | None) -> str:
    """The backend that the call means, or "" if the call has to go through ops.Custom."""
    backend, trace = backend_for(backend), jit_context()
    if trace is not None:  # it would take a result from numpy for a constant
        return REPLAY if trace.compiled else ""
    if backend in COMPILED_BACKENDS:
        return backend
    # In a cell with dynamic inputs, MindSpore's pyfunc fails on its second call if it has several outputs.
    return backend if backend == "pyfunc" and len(BY_KEY[key].spec.outputs) > 1 else ""


def is_tracing() -> bool:
    return jit_context() is not None


def placeholders(key: str) -> Any:
    """Once a trace is compiled, MindSpore still runs its function, but on dummies and for nothing."""
    dummies = tuple(ms.Tensor(0) for _ in BY_KEY[key].spec.outputs)
    return dummies[0] if len(dummies) == 1 else dummies


def run(key: str, backend: str, arguments: Sequence[Any]) -> Any:
    spec, sizes = BY_KEY[key].spec, size_places(key)
    arrays = list(arguments)
    for at, parameter in enumerate(spec.inputs):
        if isinstance(arrays[at], ms.Tensor):
            array = arrays[at].asnumpy()
            arrays[at] = array.reshape(())[()] if at in sizes and array.size == 1 else array
        elif at in sizes:
            arrays[at] = plain_number(arrays[at])
        else:
            raise not_a_tensor(spec.name, parameter.name, arrays[at])
    results = array_function(key)(arrays, None, backend)
    if type(results) is not tuple:
        return arguments[updated_inputs(key)[0]] if updated_inputs(key) else ms.Tensor.from_numpy(results)
    if not updated_inputs(key):
        return tuple(map(ms.Tensor.from_numpy, results))
    return tuple(
        ms.Tensor.from_numpy(each) if at is None else arguments[at] for each, at in zip(results, spec.updated_places)
    )


def with_ambient_casts(key: str, arguments: Sequence[Any]) -> list[Any]:
    """Under to_float, MindSpore casts the inputs of each of its own operators. Elsewhere this only copies them."""
    return [
        ops.neg(ops.neg(each)) if _is_float_tensor(each) and at not in updated_inputs(key) else each
        for at, each in enumerate(arguments)
    ]


def _is_float_tensor(value: Any) -> bool:
    return isinstance(value, ms.Tensor) and value.dtype in (ms.float32, ms.float16, ms.bfloat16)


def run_on_tensors(key: str, backend: str, others: Sequence[Any], *tensors: ms.Tensor) -> Any:
    """The tensors go to their places among the other arguments."""
    arguments = list(others)
    for at, tensor in zip(BY_KEY[key].spec.tensor_places, tensors):
        arguments[at] = tensor
    return run(key, backend, arguments)


class Recorded(nn.Cell):
    """Puts a call that is no operator to MindSpore on the tape."""

    def __init__(self, forward: Callable[..., Any], bprop: Callable[..., Any]) -> None:
        super().__init__(auto_prefix=False)
        self._call = (forward, bprop)

    def _run(self, *inputs: ms.Tensor) -> Any:
        return self._call[0](*inputs)

    # Bytecode capture compiles all code that is named construct, and would reuse one call's arguments for the next.
    construct = _run

    def bprop(self, *values: Any) -> Any:
        return self._call[1](*values)
