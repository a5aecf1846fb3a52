import mindspore as ms
from mindspore import ops

from ms_custom_ops._mindspore.onnx import silu, wide


def form(x: ms.Tensor) -> ms.Tensor:
    return ops.cast(silu(wide(x)), x.dtype)
