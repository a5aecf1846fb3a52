"""Runs a kernel that has no host code, as kernel<<<blocks>>>(arguments) would."""

from __future__ import annotations

import dataclasses
import numbers
import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from ms_custom_ops._base.backends import COMPILED_BACKENDS, Backend, choose_backend, require_backend
from ms_custom_ops._base.dtypes import DTYPES, name_of
from ms_custom_ops._base.home import expand_home
from ms_custom_ops._runtime.bare_kernel import MOST_ARGUMENTS, MOST_BLOCKS, function_of, word_of
from ms_custom_ops._runtime.library import Library, make_request
from ms_custom_ops._spec import Attribute, Parameter, Spec
from ms_custom_ops._spec.source_options import Defines, Folders, source_options
from ms_custom_ops._spec.values import attribute_value
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.builder import build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.recipes import bare_recipe


def launch(
    path: str | os.PathLike[str],
    entry: str,
    *arguments: Any,
    blocks: int,
    backend: Backend | None = None,
    include_dirs: Folders = (),
    defines: Defines = (),
    waivers: Iterable[str] = (),
) -> None:
    """Compiles the kernel file `path`, and runs its function `entry` on `blocks` blocks.

    A pointer takes a contiguous numpy array, which the kernel may write to, and a struct takes an array of its bytes.
    Other parameters take numbers. `entry` may have template arguments, as in "scale<half>". `include_dirs`,
    `defines` and `waivers` are as for `load`.
    """
    file = expand_home(path).resolve()
    if not file.is_file():
        raise ValueError(f"launch: {file} is not a file")
    try:
        name = function_of(entry)
    except ValueError as error:
        raise ValueError(f"launch: {error}") from None
    if not 1 <= attribute_value("launch", Attribute("blocks", "int", None), blocks) <= MOST_BLOCKS:
        raise ValueError(f"launch: blocks is {blocks}, but must be from 1 to {MOST_BLOCKS}")
    if (backend := choose_backend(backend)) not in COMPILED_BACKENDS:
        raise ValueError(f"launch: the backend is {backend}, but a bare kernel runs on cpu or checked")
    require_backend("launch", backend)
    kinds = "".join(_kind(at, argument) for at, argument in enumerate(arguments))
    arrays = {at: argument for at, argument in enumerate(arguments) if kinds[at] == "a"}
    if not arrays or len(arguments) > MOST_ARGUMENTS:
        raise ValueError(f"launch: a kernel takes at least one array, and at most {MOST_ARGUMENTS} arguments")
    words = [int(blocks), *(_word(at, argument) for at, argument in enumerate(arguments))]
    # The kernel never learns an array's dtype, but findings count in its elements.
    views = [array if name_of(array.dtype) in DTYPES else array.reshape(-1).view(np.uint8) for array in arrays.values()]
    inputs = tuple(Parameter(f"argument_{at}", name_of(view.dtype)) for at, view in zip(arrays, views))
    attributes = (Attribute("word", "int", None),) * len(words)
    spec = Spec(file.parent, name, "", "Bare", file, (), None, ("bare",), inputs, (), attributes, None, {}, ())
    spec = dataclasses.replace(spec, options=source_options(include_dirs, defines, waivers))
    recipe = bare_recipe(spec, entry, kinds, backend, isa.chosen())
    library = Library(spec, build([recipe], Cache())[0])
    library.run(make_request([view.shape for view in views], words), [view.ctypes.data for view in views])


def _kind(at: int, argument: Any) -> str:
    if isinstance(argument, np.ndarray):
        flags, dtype = argument.flags, argument.dtype
        if not (flags.c_contiguous and flags.aligned and flags.writeable and dtype.isnative) or dtype.hasobject:
            raise ValueError(f"launch: argument {at} must be contiguous, aligned, writeable and of native numbers")
        return "a"
    if isinstance(argument, (numbers.Real, np.bool_)):
        return "i" if isinstance(argument, (numbers.Integral, np.bool_)) else "f"
    raise TypeError(f"launch: argument {at} must be a numpy array or a number, but is a {type(argument).__name__}")


def _word(at: int, argument: Any) -> int:
    if isinstance(argument, np.ndarray):
        return argument.nbytes
    try:
        return word_of(int(argument) if isinstance(argument, (numbers.Integral, np.bool_)) else float(argument))
    except ValueError as error:
        raise ValueError(f"launch: argument {at} is {argument}, which {error}") from None


launch.__module__ = "ms_custom_ops"
