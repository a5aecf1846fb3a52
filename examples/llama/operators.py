"""The operators that the model is built from: ours, or the same from MindSpore's own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import mindspore as ms
from mindspore import nn, ops

import ms_custom_ops as mco
from examples.fused import glu
from examples.llama.attention import Attention, PlainAttention

Pair = tuple[ms.Tensor, ms.Tensor]


class Operators(NamedTuple):
    linear: Callable[..., Any]
    add_rms_norm: Callable[..., Any]
    glu: Callable[..., Any]
    attention: type[nn.Cell]
    sample: Callable[..., Any]


def plain_linear(x: ms.Tensor, weight: ms.Tensor) -> ms.Tensor:
    return ops.MatMul(transpose_b=True)(x, weight)


def plain_add_rms_norm(x: ms.Tensor, residual: ms.Tensor, weight: ms.Tensor, eps: float) -> Pair:
    total = x + residual
    return total * ops.rsqrt(ops.mean(total * total, -1, True) + eps) * weight, total


def plain_glu(x: ms.Tensor) -> ms.Tensor:
    gate, up = ops.Split(-1, 2)(x)
    return ops.silu(gate) * up


def plain_sample(
    logits: ms.Tensor, uniform: ms.Tensor, k: ms.Tensor, p: ms.Tensor, temperature: ms.Tensor
) -> ms.Tensor:
    """The same distribution, but drawn in the order of the logits."""
    best, tokens = ops.TopK()(logits, k)
    chances = ops.softmax(best / temperature)
    sums = ops.cumsum(chances * (ops.cumsum(chances, 0) - chances < p).astype(ms.float32), 0)
    return tokens[(sums < uniform * sums[-1]).astype(ms.int32).sum()]


OURS = Operators(mco.linear, mco.add_rms_norm, glu, Attention, mco.sample)
BUILT_IN = Operators(plain_linear, plain_add_rms_norm, plain_glu, PlainAttention, plain_sample)
