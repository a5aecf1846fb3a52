"""An operator from a folder, with every front end."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

from ms_custom_ops._base.backends import Backend
from ms_custom_ops._base.versions import installed_obstacle
from ms_custom_ops._runtime.arrays import call_as_declared
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._runtime.project import find_operator, find_spec
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.description import docstring_of, signature_of
from ms_custom_ops._spec.source_options import NO_OPTIONS, Defines, Folders, SourceOptions, source_options


class Operator:
    """What `load`, `fuse` and `elementwise` return. A call takes the inputs in op.yaml, and then its attributes."""

    def __init__(
        self, implementation: Implementation, recipe: tuple[Any, ...] | None = None, doc: str | None = None
    ) -> None:
        """`recipe` is how a pickle makes it again, if not from its folder."""
        if not isinstance(implementation, Implementation):
            raise TypeError("an Operator comes from load, fuse or elementwise, as in ms_custom_ops.load(folder)")
        self._recipe = recipe or (load, (str(implementation.spec.folder), implementation.spec.name))
        self._implementation = implementation
        self._key = implementation.key
        # By these PyNative mode knows a function that it differentiates.
        self.__name__, self.__code__ = self.name, Operator.__call__.__code__
        self.__signature__, self.__doc__ = signature_of(implementation.spec), docstring_of(implementation.spec, doc)
        if "mindspore" in sys.modules and not installed_obstacle():  # amp may meet it before its first call
            from ms_custom_ops._mindspore.rewriting import spare_our_functions

            spare_our_functions()

    def __call__(self, *arguments: Any, backend: Backend | None = None, **named: Any) -> Any:
        """Runs it on MindSpore tensors, in either mode."""
        return self._call_in_mindspore(self._key, backend, arguments + tuple(named.values()), tuple(named.keys()))

    @property
    def __parse_method__(self) -> str:
        """Has MindSpore's compiler read this as a function. It would not differentiate or map a jit_class."""
        import ms_custom_ops._mindspore.traced  # noqa: F401 (bytecode capture has to know us before it meets the call)

        return "__call__"

    @functools.cached_property  # a graph would try to compile a plain property
    def _call_in_mindspore(self) -> Callable[..., Any]:
        from ms_custom_ops._mindspore.traced import apply_by_name

        return apply_by_name

    def cell(self, backend: Backend | None = None, **attributes: Any) -> Any:
        """An nn.Cell that is called with the operator's inputs."""
        from ms_custom_ops._mindspore.cells import _LoadedCell

        return _LoadedCell(self, attributes, backend)

    @property
    def name(self) -> str:
        """The one in its op.yaml."""
        return self._implementation.spec.name

    def numpy(self, *arguments: Any, out: Any = None, backend: Backend | None = None, **named: Any) -> Any:
        """Runs it on numpy arrays, as the functions of `ms_custom_ops.numpy` do."""
        return call_as_declared(self._implementation, named, arguments, out, backend)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    def __deepcopy__(self, memo: Any) -> Operator:
        return self

    def __repr__(self) -> str:
        return f"<operator {self.name} from {self._implementation.spec.folder}>"


def load(
    path: str | os.PathLike[str],
    name: str | None = None,
    in_place: bool = False,
    include_dirs: Folders = (),
    defines: Defines = (),
    waivers: Iterable[str] = (),
) -> Operator:
    """The operator in a folder with an op.yaml, or in a CANN operator project. It is compiled when it is first used.

    `name` picks among a project's operators, and is not needed where only one is not a gradient. Loading a folder
    again picks up changes to its files.

    A project's output that has an input's name is a changed copy. With `in_place`, it is that input, updated.

    `include_dirs` and `defines` are a compiler's -I and -D: a list of folders, and {"TILE": 128} or ["TILE=128"].
    `waivers` are findings that do not count, each as in "kernel.cpp:41: race: the reason".
    """
    if not isinstance(in_place, bool):
        raise TypeError(f"in_place must be True or False, but is {in_place!r:.40}")
    options = source_options(include_dirs, defines, waivers)
    spec = find_operator(path, name, in_place, options)
    again: tuple[Any, ...] = (str(spec.folder), spec.name, in_place)
    if options != NO_OPTIONS:
        again += (list(map(str, options.include_dirs)), options.defines, list(map(str, options.waivers)))
    return Operator(Implementation(spec), (load, again))


def spec_meant(operator: str | os.PathLike[str] | Operator, options: SourceOptions) -> Spec:
    """By a folder, a built-in operator's name, or what has been loaded."""
    if not isinstance(operator, (str, os.PathLike, Operator)):
        raise TypeError(
            f"the operator must be a folder, a name such as 'sigmoid' or an Operator, but is {operator!r:.80}"
        )
    if not isinstance(operator, Operator):
        return find_spec(operator, None, options)
    if options != NO_OPTIONS:
        raise ValueError(f"{operator.name} is loaded already; give include_dirs, defines and waivers to load")
    return operator._implementation.spec


load.__module__ = "ms_custom_ops"  # the name that pickles store
