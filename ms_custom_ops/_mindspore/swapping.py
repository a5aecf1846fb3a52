"""Puts our cells in the place of MindSpore's, in a network that exists."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import inspect
import re
import textwrap
import time
from collections.abc import Iterator
from typing import Any

from mindspore import mint, nn, ops

from ms_custom_ops._base.backends import Backend, choose_backend
from ms_custom_ops._base.reports import Shown
from ms_custom_ops._base.tables import table_text
from ms_custom_ops._mindspore import cells

# By class, or for a function that a cell holds, by itself.
_COUNTERPARTS = {
    **dict.fromkeys((nn.Sigmoid, mint.nn.Sigmoid, ops.Sigmoid, ops.sigmoid, mint.sigmoid), cells.Sigmoid),
    **dict.fromkeys((nn.SiLU, mint.nn.SiLU, ops.silu, mint.nn.functional.silu), cells.SiLU),
    ops.TopK: cells.TopK,
}
_CLASSES = tuple(each for each in _COUNTERPARTS if isinstance(each, type))
_FUNCTIONS = ("sigmoid", "silu", "topk")
_REWRITTEN_MODULE = re.compile(r"\w+Opt_\d+")
_HOOKS = ("_forward_pre_hook", "_forward_hook", "_backward_pre_hook", "_backward_hook")


@dataclasses.dataclass(repr=False)
class Swaps(Shown):
    """Each maps a place in the network to what was done there, or to why nothing was."""

    changed: dict[str, str] = dataclasses.field(default_factory=dict)
    left: dict[str, str] = dataclasses.field(default_factory=dict)

    def __str__(self) -> str:
        rows = [(word, *item) for word in ("changed", "left") for item in getattr(self, word).items()]
        return f"{table_text(rows)}\n{len(self.changed)} changed, {len(self.left)} left".lstrip()


def swap_cells(network: nn.Cell, backend: Backend | None = None) -> Swaps:
    """Replaces each sigmoid, SiLU and TopK that `network` or a cell in it holds with our cell, in place.

    The result's `changed` and `left` say what was replaced, and what has a counterpart here but stays. Parameters and
    checkpoints are not affected.
    """
    if not isinstance(network, nn.Cell):
        raise TypeError(f"swap_cells takes an nn.Cell, and not a {type(network).__name__}")
    if isinstance(network, _CLASSES):
        raise ValueError(f"swap_cells replaces the cells inside a network, and this is one {type(network).__name__}")
    if any(_REWRITTEN_MODULE.fullmatch(type(cell).__module__) for _, cell in network.cells_and_names()):
        raise ValueError("amp's level O1 has rewritten this network, and a swap would lose its casts; swap before amp")
    swapper = _Swapper(None if backend is None else choose_backend(backend))
    swapper.visit(network, "")
    if swapper.swaps.changed:
        for _, cell in network.cells_and_names():  # a graph is remembered under its cell's time, and would stay in use
            cell._create_time = time.time_ns()
            cell.phase_cache.clear()
    return swapper.swaps


class _Swapper:
    def __init__(self, backend: Backend | None) -> None:
        self.swaps, self._backend, self._seen = Swaps(), backend, set[int]()

    def visit(self, cell: nn.Cell, prefix: str) -> None:
        if id(cell) in self._seen:
            return
        self._seen.add(id(cell))
        calls = list(_calls_in(cell))
        for place, call in calls:
            *owner, name = ast.unparse(call.func).split(".")
            is_ours = "".join(owner[:1]) in ("mco", "ms_custom_ops")
            if name in _FUNCTIONS and not is_ours and (owner != ["self"] or _kind(getattr(cell, name, 0)) is None):
                self.swaps.left[f"{place} {name}"] = f"is a call, and no cell; write mco.{name}"
        for name, member in [*cell._cells.items(), *vars(cell).items()]:
            if (kind := _kind(member)) is not None:
                own_calls = [call for _, call in calls if ast.unparse(call.func) == f"self.{name}"]
                if reason := _obstacle(member, kind, own_calls):
                    self.swaps.left[prefix + name] = f"{_name(member)} {reason}"
                else:
                    _put(cell, name, self._replacement(cell, member, kind))
                    self.swaps.changed[prefix + name] = f"{_name(member)} is now mco.{_COUNTERPARTS[kind].__name__}"
            elif name in cell._cells and member is not None:
                if isinstance(member, (nn.Dense, mint.nn.Linear)):
                    self.swaps.left[prefix + name] = f"{_name(member)} holds weights; pass them to mco.linear"
                self.visit(member, f"{prefix}{name}.")

    def _replacement(self, parent: nn.Cell, member: Any, kind: Any) -> nn.Cell:
        new = _COUNTERPARTS[kind](**({"sorted": member.sorted} if kind is ops.TopK else {}), backend=self._backend)
        model = member if isinstance(member, nn.Cell) else parent
        new.add_flags(**{flag: True for flag in ("fp16", "fp32", "bf16") if model.get_flags().get(flag)})
        return new.set_train(model.training)


def _kind(member: Any) -> Any:
    """Its key among the counterparts."""
    if inspect.isfunction(member):
        return member if member in _COUNTERPARTS else None
    return next((each for each in type(member).__mro__ if each in _CLASSES), None)


def _obstacle(member: Any, kind: Any, calls: list[ast.Call]) -> str | None:
    if member is not kind and type(member) is not kind:
        return f"is a subclass of {kind.__name__}, and may do something else"
    if getattr(member, "inplace", False) or any(len(call.args) > 1 for call in calls if kind is not ops.TopK):
        return "works in place"
    if any(call.keywords for call in calls):
        return "is called with keywords; pass its arguments by position"
    if isinstance(member, nn.Cell) and any(getattr(member, hook) for hook in _HOOKS):
        return "has hooks; register them after the swap"
    if isinstance(member, nn.Cell) and member._recompute_cell is not None:
        return "is recomputed; ask for that after the swap"
    return None


def _put(parent: nn.Cell, name: str, new: nn.Cell) -> None:
    if isinstance(parent, nn.SequentialCell):  # which keeps a list of its cells too
        parent[list(parent._cells).index(name)] = new
    else:
        parent._primitives.pop(name, None)
        setattr(parent, name, new)


def _name(member: Any) -> str:
    return str(member.__name__ if inspect.isfunction(member) else type(member).__name__)


def _calls_in(cell: nn.Cell) -> Iterator[tuple[str, ast.Call]]:
    """Those in a user's construct, each with its file and line."""
    if type(cell).construct.__module__.partition(".")[0] in ("mindspore", "ms_custom_ops"):
        return
    construct = inspect.unwrap(type(cell).construct)
    with contextlib.suppress(OSError, TypeError, SyntaxError):  # it was typed at a prompt
        lines, first = inspect.getsourcelines(construct)
        for node in ast.walk(ast.parse(textwrap.dedent("".join(lines)))):
            if isinstance(node, ast.Call):
                yield f"{construct.__code__.co_filename}:{first + node.lineno - 1}", node
