"""Cells and conversions for the MindSpore tests."""

import mindspore as ms
import numpy as np
from mindspore import nn, ops
from support import as_tuple

import ms_custom_ops as mco


class Graph(nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def construct(self, *inputs):
        return self.function(*inputs)


class Network(nn.Cell):
    """With our operators or with MindSpore's, and the same weights either way."""

    def __init__(self, ours=True):
        super().__init__()
        random = np.random.default_rng(0)
        self.first, self.second = (
            nn.Dense(16, 16, ms.Tensor(random.normal(0, 0.3, (16, 16)), ms.float32), "zeros") for _ in "12"
        )
        self.gain = ms.Parameter(ms.Tensor(random.normal(1, 0.1, 16), ms.float32))
        self.ours, self.silu, self.sigmoid, self.topk = ours, mco.FusedSiLU(), mco.Sigmoid(), mco.TopK()
        self.norm = mco.AddRMSNorm(1e-5)

    def construct(self, x):
        gate = self.first(x)
        if self.ours:
            normal, total = self.norm(self.silu(gate, x), x, self.gain)
            return self.topk(self.sigmoid(mco.swiglu(self.second(normal), total)), 4)[0]
        total = ops.silu(gate) + x + x
        normal = total * ops.rsqrt(ops.mean(total * total, -1, True) + 1e-5) * self.gain
        return ops.topk(ops.sigmoid(ops.silu(self.second(normal)) * total), 4)[0]


def arrays(results):
    return tuple(each.asnumpy() for each in as_tuple(results))
