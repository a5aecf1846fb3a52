from __future__ import annotations

import mindspore as ms
from mindspore import ops

from ms_custom_ops._mindspore.onnx import silu, wide


def form(
    x: ms.Tensor, weight: ms.Tensor, bias: ms.Tensor | None, residual: ms.Tensor | None, activation: str
) -> ms.Tensor:
    y = ops.matmul(wide(x), ops.transpose(wide(weight), (1, 0)))
    if bias is not None:
        y = ops.add(y, wide(bias))
    if activation == "silu":
        y = silu(y)
    if residual is not None:
        y = ops.add(y, wide(residual))
    return ops.cast(y, x.dtype)
