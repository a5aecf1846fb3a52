"""An operator from a Python function."""

from __future__ import annotations

import ast
import functools
import hashlib
import inspect
from collections.abc import Callable, Iterable
from typing import Any, overload

from ms_custom_ops._api.operator import Operator
from ms_custom_ops._language.folders import Files, formula_files, write_folder
from ms_custom_ops._language.functions import program_of
from ms_custom_ops._language.fused_files import fused_files
from ms_custom_ops._language.parameters import read_parameters
from ms_custom_ops._language.parser import parse_function
from ms_custom_ops._language.sources import function_in, source_of
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import read_spec
from ms_custom_ops._toolchain.cache import Cache

Function = Callable[..., Any]


@overload
def fuse(function: Function, *, no_gradient: Iterable[str] = ()) -> Operator: ...
@overload
def fuse(*, no_gradient: Iterable[str] = ()) -> Callable[[Function], Operator]: ...
def fuse(function: Function | None = None, *, no_gradient: Iterable[str] = ()) -> Any:
    """Turns a numpy function into an operator with one Ascend C kernel, and one for its gradient.

    The function is traced, and is the operator's golden. It may be elementwise, broadcast, and work along the last
    axis. A parameter that is annotated as float, int or bool is an attribute, and one that defaults to None an optional
    input. `no_gradient` names the float inputs whose gradient is not wanted, which saves computing it.
    """
    if function is None:
        return functools.partial(fuse, no_gradient=no_gradient)
    names = (no_gradient,) if isinstance(no_gradient, str) else tuple(no_gradient)
    return _fused_from_source(*_definition(function, names))


def function_files(name: str, function: Any) -> Files:
    """Of a plain function, or of what `fuse` has made of one."""
    maker, arguments = function._recipe if isinstance(function, Operator) else (None, ())
    source, own_name, no_gradient = arguments if maker is _fused_from_source else _definition(function, ())
    return _files(name, function_in(source, own_name), source, no_gradient)


def elementwise(function: Function) -> Operator:
    """Turns a function into an operator with an Ascend C kernel and a gradient, as `load` would return it.

    The function is read, and never called. It may have assignments and a return, with the terms that
    `ms-custom-ops new --formula` takes. A parameter that is annotated as float, int or bool is an attribute.
    """
    try:
        source = inspect.getsource(function)
    except (OSError, TypeError):
        raise ValueError(f"elementwise needs the source of {function!r}; define it with def, in a file") from None
    return _elementwise_from_source(source)


def _definition(function: Function, no_gradient: tuple[str, ...]) -> tuple[str, str, tuple[str, ...]]:
    """Traces the function itself, so that a refusal has the author's line, and holds the copy to what that gives."""
    if not inspect.isfunction(function):
        raise TypeError(f"fuse takes a function that is written with def, and not a {type(function).__name__}")
    name, source = function.__name__, source_of(function)
    files = _files(name, function, source, no_gradient)
    try:
        is_faithful = files == _files(name, function_in(source, name), source, no_gradient)
    except NameError as error:
        raise ValueError(f"{name} cannot be copied into its golden: {error}") from None
    if not is_faithful:
        raise ValueError(f"{name} cannot be its own golden, since a copy of its source does something else")
    return source, name, no_gradient


def _files(name: str, function: Function, source: str, no_gradient: tuple[str, ...]) -> Files:
    inputs, attributes, _, positional = read_parameters(function)
    for each in no_gradient:
        if each not in inputs:
            raise ValueError(f"{name}: no_gradient has {each!r}, which is not one of its inputs, {', '.join(inputs)}")
    named = [f"{each}={each}" for each in (*inputs, *(each.name for each in attributes)) if each not in positional]
    call = f"{function.__name__}({', '.join([*positional, *named])})"
    return fused_files(name, program_of(function), source, call, no_gradient)


# A pickle holds the source, and so outlives the cache, where the folder is.
def _elementwise_from_source(source: str) -> Operator:
    name, formula = parse_function(source)
    return _cached(name, formula_files(name, formula), (_elementwise_from_source, (source,)), _docstring(source, name))


def _fused_from_source(source: str, name: str, no_gradient: tuple[str, ...]) -> Operator:
    files = _files(name, function_in(source, name), source, no_gradient)
    return _cached(name, files, (_fused_from_source, (source, name, no_gradient)), _docstring(source, name))


def _docstring(source: str, name: str) -> str | None:
    nodes = ast.parse(f"if 1:\n{source}" if source[:1].isspace() else source)
    return next(ast.get_docstring(x) for x in ast.walk(nodes) if isinstance(x, ast.FunctionDef) and x.name == name)


def _cached(name: str, files: Files, recipe: tuple[Any, ...], doc: str | None) -> Operator:
    cache = Cache()
    folder = cache.folder / f"{name}-{hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:20]}"
    if not cache.holds_folder(folder.name):
        with cache.writing([folder.name]):
            if not folder.exists():
                write_folder(folder, files)
                for path in (folder, *folder.glob("**/*")):
                    path.chmod(0o755 if path.is_dir() else 0o644)
    return Operator(Implementation(read_spec(folder)), recipe, doc)


for _each in (fuse, elementwise, _fused_from_source, _elementwise_from_source):
    _each.__module__ = "ms_custom_ops"
