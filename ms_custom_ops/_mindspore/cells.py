"""The operators as cells.

A cell holds only plain values, and finds its primitive when it is compiled. So it can be copied and pickled, and the
names of this module, its class and its attributes are a stored format.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import nn, ops
from mindspore._c_expression import MixedPrecisionType

from ms_custom_ops._base.backends import Backend, choose_backend
from ms_custom_ops._mindspore import functions  # amp's level O1 rewrites a construct, and keeps only the imports
from ms_custom_ops._mindspore.arguments import concrete_call
from ms_custom_ops._mindspore.traced import apply, apply_by_name
from ms_custom_ops._mindspore.updates import updated_inputs
from ms_custom_ops._runtime.implementation import BY_KEY
from ms_custom_ops._spec.arguments import bind
from ms_custom_ops._spec.model import python_name
from ms_custom_ops._spec.values import attribute_values

_PRECISIONS = {
    MixedPrecisionType.FP16: ms.float16,
    MixedPrecisionType.FP32: ms.float32,
    MixedPrecisionType.BF16: ms.bfloat16,
}


def _cast(value: Any, dtype: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [_cast(each, dtype) for each in value]
    return value.astype(dtype) if isinstance(value, ms.Tensor) and value.dtype in _PRECISIONS.values() else value


def _as_variable(value: Any) -> Any:
    """A graph takes a plain list for a constant, and would be compiled again for each."""
    is_list = type(value) in (list, tuple) and len(value) > 0 and all(type(each) is ms.Tensor for each in value)
    return ms.mutable(value) if is_list else value


@ops.constexpr
def _attribute_names(key: str) -> tuple[str, ...]:
    return tuple(each.name for each in BY_KEY[key].spec.attributes)


class _OperatorCell(nn.Cell):
    def __init__(self, backend: Backend | None = None) -> None:
        super().__init__()
        self.backend = None if backend is None else choose_backend(backend)

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        """Its key, and its attributes."""
        raise NotImplementedError

    def compile_and_run(self, *inputs: Any, **named: Any) -> Any:
        key, attributes = self._operator()
        is_ours = type(self).construct.__module__ == __name__  # a subclass may do anything with its inputs
        is_untouched = not self._forward_pre_hook and self.get_mixed_precision_type() == MixedPrecisionType.NOTSET
        if is_ours and is_untouched:
            if updated_inputs(key) and not self._forward_hook:  # a graph would return a copy of the whole Parameter
                return self.construct(*inputs, **named)
            # An error inside a dynamic graph leaves that graph broken for good, so it is found before.
            spec, given = BY_KEY[key].spec, dict(zip(_attribute_names(key), attributes))
            flat, arguments = BY_KEY[key].bound(inputs, given | named)
            call = concrete_call(flat.key, self.backend, arguments)
            if call.backend != "pyfunc":
                call.output_shapes()
            if named.keys().isdisjoint(map(python_name, given)):  # a graph takes no list by keyword
                inputs, named = bind(spec, inputs, given | named)[: len(spec.inputs)], {}
        return super().compile_and_run(*map(_as_variable, inputs), **named)

    def __call__(self, *inputs: Any, **named: Any) -> Any:
        # An eager kernel is no operator to MindSpore, which so casts nothing for it. A cast would lose an update.
        if self.get_mixed_precision_type() != MixedPrecisionType.NOTSET and not updated_inputs(self._operator()[0]):
            inputs = tuple(_cast(each, _PRECISIONS[self.get_mixed_precision_type()]) for each in inputs)
        # A graph takes no numpy integers.
        return super().__call__(*(int(each) if isinstance(each, np.integer) else each for each in inputs), **named)


class _LoadedCell(_OperatorCell):
    """What Operator.cell returns. It is called with the operator's inputs."""

    def __init__(self, operator: Any, attributes: Mapping[str, Any], backend: Backend | None) -> None:
        super().__init__(backend)
        spec = BY_KEY[operator._key].spec
        self.operator, self._key = operator, operator._key  # a graph cannot read an operator's attributes
        self.attributes = attribute_values(spec, bind(spec, [None] * len(spec.inputs), attributes)[len(spec.inputs) :])

    def construct(self, *inputs: Any, **named: Any) -> Any:
        given = inputs + tuple(named.values()) + self.attributes
        return apply_by_name(self._key, self.backend, given, tuple(named.keys()) + _attribute_names(self._key))

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return self._key, self.attributes

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        self._key = self.operator._key  # each process has its own


# From here on, written by scripts/wrappers.py from op_impl/*/wrappers.yaml.


class AddRMSNorm(_OperatorCell):
    """`add_rms_norm` as a cell, which is called with x, residual and weight."""

    def __init__(self, eps: float = 1e-06, backend: Backend | None = None) -> None:
        super().__init__(backend)
        [self.eps] = attribute_values(BY_KEY[functions.ADD_RMS_NORM].spec, [eps])

    def construct(self, x: ms.Tensor, residual: ms.Tensor, weight: ms.Tensor) -> tuple[ms.Tensor, ms.Tensor]:
        return apply(functions.ADD_RMS_NORM, self.backend, x, residual, weight, self.eps)

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.ADD_RMS_NORM, (self.eps,)


class FusedSiLU(_OperatorCell):
    """`fused_silu` as a cell, which is called with x and residual."""

    def construct(self, x: ms.Tensor, residual: ms.Tensor) -> ms.Tensor:
        return apply(functions.FUSED_SILU, self.backend, x, residual)

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.FUSED_SILU, ()


class Linear(_OperatorCell):
    """`linear` as a cell, which is called with x, weight, bias and residual."""

    def __init__(self, activation: str | None = None, backend: Backend | None = None) -> None:
        if isinstance(activation, int):
            raise TypeError(
                "Linear takes activation first; unlike nn.Dense it holds no weights, so write Linear()(x, weight, bias)"
            )
        super().__init__(backend)
        [self.activation] = attribute_values(BY_KEY[functions.LINEAR].spec, [activation])

    def construct(
        self, x: ms.Tensor, weight: ms.Tensor, bias: ms.Tensor | None = None, residual: ms.Tensor | None = None
    ) -> ms.Tensor:
        return apply_by_name(functions.LINEAR, self.backend, (x, weight, bias, residual, self.activation), ())

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.LINEAR, (self.activation,)


class MoEGating(_OperatorCell):
    """`moe_gating` as a cell, which is called with logits, k and bias."""

    def __init__(
        self,
        scoring: str = "softmax",
        renormalize: bool = True,
        group_count: int = 1,
        group_k: int = 1,
        scale: float = 1.0,
        backend: Backend | None = None,
    ) -> None:
        super().__init__(backend)
        [self.scoring, self.renormalize, self.group_count, self.group_k, self.scale] = attribute_values(
            BY_KEY[functions.MOE_GATING].spec, [scoring, renormalize, group_count, group_k, scale]
        )

    def construct(
        self, logits: ms.Tensor, k: int | ms.Tensor, bias: ms.Tensor | None = None
    ) -> tuple[ms.Tensor, ms.Tensor]:
        return apply_by_name(
            functions.MOE_GATING,
            self.backend,
            (logits, k, bias, self.scoring, self.renormalize, self.group_count, self.group_k, self.scale),
            (),
        )

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.MOE_GATING, (self.scoring, self.renormalize, self.group_count, self.group_k, self.scale)


class Sample(_OperatorCell):
    """`sample` as a cell, which is called with logits, uniform, k, p and temperature."""

    def construct(
        self,
        logits: ms.Tensor,
        uniform: ms.Tensor,
        k: int | ms.Tensor | None = None,
        p: float | ms.Tensor | None = None,
        temperature: float | ms.Tensor | None = None,
    ) -> ms.Tensor:
        return apply_by_name(functions.SAMPLE, self.backend, (logits, uniform, k, p, temperature), ())

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.SAMPLE, ()


class Sigmoid(_OperatorCell):
    """`sigmoid` as a cell, which is called with x."""

    def construct(self, x: ms.Tensor) -> ms.Tensor:
        return apply(functions.SIGMOID, self.backend, x)

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.SIGMOID, ()


class SiLU(_OperatorCell):
    """`silu` as a cell, which is called with x."""

    def construct(self, x: ms.Tensor) -> ms.Tensor:
        return apply(functions.SILU, self.backend, x)

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.SILU, ()


class SwiGLU(_OperatorCell):
    """`swiglu` as a cell, which is called with gate and up."""

    def construct(self, gate: ms.Tensor, up: ms.Tensor) -> ms.Tensor:
        return apply(functions.SWIGLU, self.backend, gate, up)

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.SWIGLU, ()


class TopKTopP(_OperatorCell):
    """`top_k_top_p` as a cell, which is called with logits, k and p."""

    def construct(
        self, logits: ms.Tensor, k: int | ms.Tensor | None = None, p: float | ms.Tensor | None = None
    ) -> ms.Tensor:
        return apply_by_name(functions.TOP_K_TOP_P, self.backend, (logits, k, p), ())

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.TOP_K_TOP_P, ()


class TopK(_OperatorCell):
    """`topk` as a cell, which is called with x and k."""

    def __init__(
        self, dim: int | None = None, largest: bool = True, sorted: bool = True, backend: Backend | None = None
    ) -> None:
        if isinstance(dim, bool):
            raise TypeError(f"TopK takes dim first; for ops.TopK({dim}), write TopK(sorted={dim})")
        super().__init__(backend)
        [self.dim, self.largest, self.sorted] = attribute_values(BY_KEY[functions.TOPK].spec, [dim, largest, sorted])

    def construct(self, x: ms.Tensor, k: int | ms.Tensor) -> tuple[ms.Tensor, ms.Tensor]:
        return apply(functions.TOPK, self.backend, x, k, self.dim, self.largest, self.sorted)

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.TOPK, (self.dim, self.largest, self.sorted)
