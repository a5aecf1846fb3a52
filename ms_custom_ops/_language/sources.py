"""The source of a function and of all that it uses, as a module of its own. That is its golden, and its pickle."""

from __future__ import annotations

import ast
import hashlib
import inspect
import linecache
import math
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_MODULES = ("numpy", "math", "scipy.special", "scipy", "operator", "functools")  # which a golden may import
_GOLDEN_NAMES = ("golden", "prepare", "magnitude")


def source_of(function: Callable[..., Any]) -> str:
    module = _Module()
    module.add(function.__name__, function, function)
    imports = sorted(module.imports, key=lambda line: (line.startswith("from"), line))
    head = ["from __future__ import annotations", "\n".join(imports), "\n".join(module.constants)]
    return "\n\n\n".join(["\n\n".join(filter(None, head)), *module.functions]) + "\n"


def function_in(source: str, name: str) -> Callable[..., Any]:
    file = f"<{name} {hashlib.sha256(source.encode()).hexdigest()[:12]}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    names: dict[str, Any] = {"__name__": "fused"}
    exec(compile(source, file, "exec"), names)
    return names[name]


class _Module:
    def __init__(self) -> None:
        self.imports, self.constants, self.functions = ["import numpy as np"], list[str](), list[str]()
        self._values: dict[str, Any] = {"np": np}

    def add(self, name: str, value: Any, user: Callable[..., Any]) -> None:
        if name in _GOLDEN_NAMES or self._values.get(name, value) is not value:
            raise ValueError(f"{user.__name__}: the golden needs the name {name} for something else; rename it")
        if name in self._values:
            return
        self._values[name] = value
        if line := _import_of(name, value):
            self.imports.append(line)
        elif isinstance(value, FunctionType):
            self._add_function(name, value)
        elif text := _literal(value):
            self.constants.append(f"{name} = {text}")
        else:
            advice = f"write from {value.__name__} import ..." if isinstance(value, ModuleType) else "give it a number"
            raise ValueError(
                f"{user.__name__} uses {name}, a {type(value).__name__}, which cannot be copied into its golden. "
                f"It may use numbers, plain functions, {', '.join(_MODULES)}; {advice}, or pass an array as an input"
            )

    def _add_function(self, name: str, function: FunctionType) -> None:
        definition, text = _definition(function)
        cells = {
            key: cell.cell_contents for key, cell in zip(function.__code__.co_freevars, function.__closure__ or ())
        }
        defaults = [*definition.args.defaults, *filter(None, definition.args.kw_defaults)]
        in_code = set(_outer_names(function.__code__))
        used = [each for each in _names_in(definition.body) if each in in_code] + _names_in(defaults)
        scope = {**function.__globals__, **cells}
        if self._values.setdefault(definition.name, function) is not function:
            raise ValueError(f"{name}: the golden needs the name {definition.name} for something else; rename it")
        for each in (each for each in dict.fromkeys(used) if each in scope):
            self.add(each, scope[each], function)
        self.functions.append(text if name == definition.name else f"{text}\n\n\n{name} = {definition.name}")


def _definition(function: FunctionType) -> tuple[ast.FunctionDef, str]:
    """Without its decorators, and at the margin."""
    try:
        source = inspect.getsource(function.__code__)
        source = f"if 1:\n{source}" if source[:1].isspace() else source  # dedent would fail on a comment at the margin
        definition = ast.parse(source).body[0]
        definition = definition.body[0] if isinstance(definition, ast.If) else definition
    except (OSError, SyntaxError):
        definition = None
    if not isinstance(definition, ast.FunctionDef) or definition.name != function.__code__.co_name:
        raise ValueError(f"fuse needs the source of {function.__qualname__}; define it with def, in a file")
    lines = source.split("\n")[definition.lineno - 1 : definition.end_lineno]
    return definition, "\n".join(line.removeprefix(lines[0][: definition.col_offset]) for line in lines)


def _names_in(nodes: list[Any]) -> list[str]:
    return [each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)]


def _outer_names(code: CodeType) -> Iterator[str]:
    yield from (*code.co_freevars, *(name for name in code.co_names if name not in code.co_varnames))
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        yield from (name for name in _outer_names(inner) if name not in code.co_cellvars)


def _import_of(name: str, value: Any) -> str | None:
    own = getattr(value, "__name__", "")
    alias = "" if name == own else f" as {name}"
    if isinstance(value, ModuleType):
        return f"import {own}{alias}" if own in _MODULES else None
    for module in (each for each in _MODULES if each in sys.modules and callable(value)):
        if vars(sys.modules[module]).get(own) is value:
            return f"from {module} import {own}{alias}"
    return None


def _literal(value: Any) -> str | None:
    if isinstance(value, (np.bool_, np.integer, np.floating)):
        return _literal(value.item())
    if type(value) in (tuple, list):
        items = list(map(_literal, value))
        return None if None in items else f"({''.join(f'{each}, ' for each in items).rstrip()})"
    if type(value) is float and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value) if type(value) in (bool, int, float, str, type(None)) else None
