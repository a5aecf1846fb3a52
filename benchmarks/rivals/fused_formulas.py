"""The operators of examples/fused.py in PyTorch, with its own operators wherever it has them."""

from __future__ import annotations

import ctypes

import torch
from torch.nn import functional

aten = torch.ops.aten
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def keep_freed_memory():
    """PyTorch allocates its outputs and temporaries in each call. Then it pays for no page faults, as we do not."""
    for option, value in ((_M_MMAP_MAX, 0), (_M_TRIM_THRESHOLD, 2**31 - 1)):
        ctypes.CDLL(None).mallopt(option, value)


def compiled(formula, dtypes):
    def with_dtypes(*tensors):
        return [result.to(dtype) for result, dtype in zip(formula(*tensors), dtypes)]

    torch.compiler.reset()
    return torch.compile(with_dtypes, fullgraph=True, dynamic=False)


def _rotated(x):
    first, second = x.chunk(2, -1)
    return torch.cat([-second, first], -1)


def _glu(x):
    gate, up = x.chunk(2, -1)
    return [functional.silu(gate) * up]


def _quantize(x):
    scale = x.float().abs().amax(-1).clamp(min=1e-30) / 127
    return [(x.float() / scale[..., None]).round().clamp(-127, 127).to(torch.int8), scale]


FORWARD = {
    "bias_gelu": lambda x, bias: [functional.gelu(x + bias)],
    "layer_norm": lambda x, weight, bias: [functional.layer_norm(x, weight.shape, weight, bias)],
    "masked_softmax": lambda x, mask: [torch.where(mask, x.float(), -1e30).softmax(-1)],
    "cross_entropy": lambda logits, labels: [functional.cross_entropy(logits.float(), labels, reduction="none")],
    "rotary": lambda x, cos, sin: [x * cos + _rotated(x) * sin],
    "glu": _glu,
    "quantize": _quantize,
}


def _bias_gelu_backward(dy, x, bias):
    dx = aten.gelu_backward(dy, x + bias)
    return [dx, dx.sum(0)]


def _cross_entropy_backward(dloss, logits, labels, log_total):
    is_label = torch.arange(logits.shape[-1]) == labels[:, None]
    return [((logits.float() - log_total).exp() - is_label.float()) * dloss[:, None]]


def _glu_backward(dy, x):
    gate, up = x.chunk(2, -1)
    return [torch.cat([aten.silu_backward(dy * up, gate), dy * functional.silu(gate)], -1)]


# What the forward pass saves, which is not timed; and the backward pass, from the output's gradient and that.
BACKWARD = {
    "bias_gelu": (lambda *inputs: inputs, _bias_gelu_backward),
    "layer_norm": (
        lambda x, weight, bias: (x, *aten.native_layer_norm(x, weight.shape, weight, bias, 1e-5)[1:], weight, bias),
        lambda dy, x, *saved: aten.native_layer_norm_backward(dy, x, x.shape[-1:], *saved, [True] * 3),
    ),
    "masked_softmax": (
        lambda x, mask: (FORWARD["masked_softmax"](x, mask)[0].to(x.dtype), mask),
        lambda dy, y, mask: [torch.where(mask, aten._softmax_backward_data(dy, y, -1, y.dtype), 0)],
    ),
    "cross_entropy": (lambda x, labels: (x, labels, x.float().logsumexp(-1, keepdim=True)), _cross_entropy_backward),
    "rotary": (lambda x, cos, sin: (cos, sin), lambda dy, cos, sin: [dy * cos - _rotated(dy * sin)]),
    "glu": (lambda *inputs: inputs, _glu_backward),
}
