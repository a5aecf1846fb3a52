"""Runs the operators that are named on MindSpore's Ascend backend. test_fuse_examples.py starts it on the card."""

import sys

import mindspore as ms
import numpy as np
from fused_examples import ARGUMENTS, assert_as_in_torch, in_mindspore

from examples import fused

ms.set_device("Ascend")
for mode in (ms.PYNATIVE_MODE, ms.GRAPH_MODE):
    ms.set_context(mode=mode)
    for name in sys.argv[1:]:
        assert_as_in_torch(name, in_mindspore(getattr(fused, name)))
    if "layer_norm" in sys.argv:  # without its bias, whose gradient is then empty
        x, weight, _ = map(ms.Tensor, ARGUMENTS["layer_norm"])
        gradient, y = ms.ops.GradOperation(sens_param=True)(fused.layer_norm.cell()), ms.Tensor(np.ones(x.shape, "f"))
        np.testing.assert_allclose(*(gradient(x, weight, *bias, y).asnumpy() for bias in ([], [weight])))
print("passed")
