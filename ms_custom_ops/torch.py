"""Importing this registers each operator as `torch.ops.ms_custom_ops.<name>`, for CPU tensors.

They have the arguments of the functions in `ms_custom_ops.numpy`, and work with autograd and under torch.compile.
MS_CUSTOM_OPS_BACKEND chooses the backend. Nothing here imports MindSpore.
"""

from __future__ import annotations

import importlib.util as _util
from typing import Any as _Any

from ms_custom_ops._api.operator import Operator as _Operator
from ms_custom_ops._runtime.implementation import builtin as _builtin
from ms_custom_ops._spec import builtin_folders as _builtin_folders

if _util.find_spec("torch") is None:
    raise ModuleNotFoundError("ms_custom_ops.torch needs PyTorch: pip install 'ms_custom_ops[torch]'", name="torch")

from ms_custom_ops._torch.registry import define as _define

__all__ = ["register"]


def register(operator: _Operator, name: str | None = None) -> _Any:
    """Registers what `load`, `fuse` or `elementwise` returned, and returns `torch.ops.ms_custom_ops.<name>`.

    `name` is by default the operator's own. A name can be given only once.
    """
    if not isinstance(operator, _Operator):
        raise TypeError(f"register takes what ms_custom_ops.load returned, and not a {type(operator).__name__}")
    return _define(operator._implementation, operator.name if name is None else name)


for _name in _builtin_folders():
    _define(_builtin(_name), _name)
