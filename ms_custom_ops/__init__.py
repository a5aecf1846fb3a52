"""MindSpore operators written in Ascend C, whose real kernel source runs on a CPU."""

import importlib as _importlib
import typing as _typing

from ms_custom_ops._errors import BuildError, KernelError
from ms_custom_ops._launch import launch
from ms_custom_ops._operator import load
from ms_custom_ops._verify.checking import check

if _typing.TYPE_CHECKING:
    from ms_custom_ops._mindspore.cells import FusedSiLU, Sigmoid, TopK
    from ms_custom_ops._mindspore.functions import fused_silu, sigmoid, topk

__version__ = "0.1.0"
__all__ = [
    "BuildError",
    "FusedSiLU",
    "KernelError",
    "Sigmoid",
    "TopK",
    "check",
    "fused_silu",
    "launch",
    "load",
    "sigmoid",
    "topk",
]

# These import MindSpore, so they wait until they are asked for. Pickles name _LoadedCell.
_LAZY = {
    **dict.fromkeys(("FusedSiLU", "Sigmoid", "TopK", "_LoadedCell"), "ms_custom_ops._mindspore.cells"),
    **dict.fromkeys(("fused_silu", "sigmoid", "topk"), "ms_custom_ops._mindspore.functions"),
}


def __getattr__(name: str) -> _typing.Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'ms_custom_ops' has no attribute {name!r}")
    globals()[name] = getattr(_importlib.import_module(_LAZY[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
