"""An operator from a folder, with every front end."""

from __future__ import annotations

import os
from typing import Any

from ms_custom_ops._arrays import ArrayFunction
from ms_custom_ops._implementation import Implementation
from ms_custom_ops._spec import read_spec
from ms_custom_ops._spec.arguments import bind


class Operator:
    """What `load` returns. The arguments of a call are the inputs in op.yaml, and then its attributes."""

    def __init__(self, implementation: Implementation) -> None:
        self._implementation = implementation
        self._on_arrays = ArrayFunction(implementation)

    @property
    def name(self) -> str:
        return self._implementation.spec.name

    def numpy(self, *arguments: Any, out: Any = None, backend: str | None = None, **named: Any) -> Any:
        """Runs it on numpy arrays, as the functions of `ms_custom_ops.numpy` do."""
        return self._on_arrays(bind(self._implementation.spec, arguments, named), out, backend)

    def __repr__(self) -> str:
        return f"<operator {self.name} from {self._implementation.spec.folder}>"


def load(path: str | os.PathLike[str], name: str | None = None) -> Operator:
    """The operator in a folder with an op.yaml. It is compiled when it is first used.

    Loading a folder again picks up changes to its files. `name`, if given, has to be the operator's.
    """
    spec = read_spec(path)
    if name is not None and name != spec.name:
        raise ValueError(f"{spec.folder} has no operator {name!r}, only {spec.name!r}")
    return Operator(Implementation(spec))
