"""Runs the operators that are named on MindSpore's Ascend backend. test_fuse_examples.py starts it on the card."""

import sys

import mindspore as ms
from fused_examples import assert_as_in_torch, in_mindspore

from examples import fused

ms.set_device("Ascend")
for mode in (ms.PYNATIVE_MODE, ms.GRAPH_MODE):
    ms.set_context(mode=mode)
    for name in sys.argv[1:]:
        assert_as_in_torch(name, in_mindspore(getattr(fused, name)))
print("passed")
