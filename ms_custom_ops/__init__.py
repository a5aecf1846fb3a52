"""MindSpore operators written in Ascend C, whose real kernel source runs on a CPU."""

import importlib as _importlib
import typing as _typing

from ms_custom_ops._api.launch import launch
from ms_custom_ops._api.operator import Operator, load
from ms_custom_ops._base.errors import BuildError, KernelError
from ms_custom_ops._language.decorator import (  # noqa: F401 (pickles name the private ones)
    _elementwise_from_source,
    _fused_from_source,
    elementwise,
    fuse,
)
from ms_custom_ops._tools.profile.profiling import profile
from ms_custom_ops._tools.verify.checking import check

__version__ = "0.1.0"
__all__ = [
    "BuildError",
    "KernelError",
    "Operator",
    "check",
    "elementwise",
    "fuse",
    "launch",
    "load",
    "profile",
    "swap_cells",
]


if _typing.TYPE_CHECKING:
    from ms_custom_ops._mindspore.swapping import swap_cells
else:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> _typing.Any:
        """The cells and functions import MindSpore, so they wait until they are asked for."""
        modules = {"cells": _CELLS, "functions": _FUNCTIONS, "swapping": ["swap_cells"]}
        module = next((each for each, names in modules.items() if name in names), None)
        if module is None:
            raise AttributeError(f"module 'ms_custom_ops' has no attribute {name!r}")
        globals()[name] = getattr(_importlib.import_module(f"ms_custom_ops._mindspore.{module}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# From here on, written by scripts/wrappers.py from op_impl/*/wrappers.yaml.

if _typing.TYPE_CHECKING:
    from ms_custom_ops._mindspore.cells import (
        AddRMSNorm,
        FusedSiLU,
        Linear,
        MoEGating,
        Sample,
        Sigmoid,
        SiLU,
        SwiGLU,
        TopK,
        TopKTopP,
    )
    from ms_custom_ops._mindspore.functions import (
        add_rms_norm,
        fused_silu,
        linear,
        moe_gating,
        sample,
        sigmoid,
        silu,
        swiglu,
        top_k_top_p,
        topk,
    )

__all__ += [
    "AddRMSNorm",
    "FusedSiLU",
    "Linear",
    "MoEGating",
    "Sample",
    "SiLU",
    "Sigmoid",
    "SwiGLU",
    "TopK",
    "TopKTopP",
    "add_rms_norm",
    "fused_silu",
    "linear",
    "moe_gating",
    "sample",
    "sigmoid",
    "silu",
    "swiglu",
    "top_k_top_p",
    "topk",
]
_CELLS = ["AddRMSNorm", "FusedSiLU", "Linear", "MoEGating", "Sample", "SiLU", "Sigmoid", "SwiGLU", "TopK", "TopKTopP"]
_FUNCTIONS = [
    "add_rms_norm",
    "fused_silu",
    "linear",
    "moe_gating",
    "sample",
    "sigmoid",
    "silu",
    "swiglu",
    "top_k_top_p",
    "topk",
]
