"""Reads the calls in the methods that a user has written for a cell."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from mindspore import nn


class MethodCall(NamedTuple):
    place: str  # the file and the line
    text: str  # of what it calls
    node: ast.Call
    callee: Any  # None if it is known only when the method runs, as a local variable or an item of a list is


def calls_in(cell: nn.Cell) -> Iterator[MethodCall]:
    """Also in those that it inherits, but not in __init__."""
    for owner in type(cell).__mro__:
        if owner.__module__.partition(".")[0] in ("mindspore", "ms_custom_ops"):
            continue
        for name, method in vars(owner).items():
            if (
                name != "__init__"
                and inspect.isfunction(method)
                and inspect.isfunction(plain := inspect.unwrap(method))
            ):
                code = plain.__code__
                names = plain.__globals__ | dict.fromkeys(code.co_varnames) | dict.fromkeys(code.co_varnames[:1], cell)
                for place, node in _nodes_in(plain):
                    yield MethodCall(place, ast.unparse(node.func), node, _meant(node.func, names))


@functools.lru_cache(256)  # a network has many cells of one class
def _nodes_in(function: Any) -> list[tuple[str, ast.Call]]:
    with contextlib.suppress(OSError, TypeError, SyntaxError):  # it was typed at a prompt
        lines, first = inspect.getsourcelines(function)
        nodes = ast.walk(ast.parse(textwrap.dedent("".join(lines))))
        file = function.__code__.co_filename
        return [(f"{file}:{first + node.lineno - 1}", node) for node in nodes if isinstance(node, ast.Call)]
    return []


def _meant(node: ast.expr, names: dict[str, Any]) -> Any:
    """It runs no property."""
    if isinstance(node, ast.Name):
        return names.get(node.id)
    if not isinstance(node, ast.Attribute):
        return None
    owner = _meant(node.value, names)
    if isinstance(owner, nn.Cell) and node.attr in owner._cells:
        return owner._cells[node.attr]
    return (
        getattr(owner, node.attr, None) if inspect.ismodule(owner) else inspect.getattr_static(owner, node.attr, None)
    )
