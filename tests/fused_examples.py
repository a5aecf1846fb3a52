"""Arguments for the operators of examples/fused.py, and PyTorch's own results and gradients for them."""

import numpy as np
import torch
from support import noise

from benchmarks.rivals.fused_formulas import FORWARD

X = noise((2, 3, 70))
ARGUMENTS = {
    "bias_gelu": (X, noise((70,), seed=1)),
    "layer_norm": (X, noise((70,), seed=1), noise((70,), seed=2)),
    "masked_softmax": (X, noise((2, 1, 70), "bool")),
    "cross_entropy": (X[0], np.int64([0, 69, 5])),
    "rotary": (X, noise((3, 70), seed=1), noise((3, 70), seed=2)),
    "glu": (X,),
    "quantize": (X,),
}
# How many of the first arguments have a gradient.
DIFFERENTIATED = dict.fromkeys(ARGUMENTS, 1) | {"bias_gelu": 2, "layer_norm": 3, "quantize": 0}


def in_torch(function, name):
    """The results, and the gradients of the sum of the first one's squares."""
    tensors = [torch.tensor(x, requires_grad=at < DIFFERENTIATED[name]) for at, x in enumerate(ARGUMENTS[name])]
    results = function(*tensors)
    results = list(results) if isinstance(results, (list, tuple)) else [results]
    leaves = tensors[: DIFFERENTIATED[name]]
    gradients = torch.autograd.grad(results[0].square().sum(), leaves) if leaves else ()
    return [each.detach().numpy() for each in (*results, *gradients)]


def in_mindspore(operator):
    import mindspore as ms
    from networks import arrays

    tensors, count, cell = (
        list(map(ms.Tensor, ARGUMENTS[operator.name])),
        DIFFERENTIATED[operator.name],
        operator.cell(),
    )
    results = arrays(cell(*tensors))
    if not count:
        return results
    gradient = ms.ops.GradOperation(get_all=True, sens_param=True)(cell)
    return [*results, *arrays(gradient(*tensors, ms.Tensor(2 * results[0])))[:count]]


def assert_as_in_torch(name, arrays):
    expected = in_torch(FORWARD[name], name)
    assert len(arrays) == len(expected)
    for actual, wanted in zip(arrays, expected):
        assert (actual.dtype, actual.shape) == (wanted.dtype, wanted.shape)
        np.testing.assert_allclose(actual, wanted, rtol=1e-4, atol=2e-6 * np.abs(wanted).max())
