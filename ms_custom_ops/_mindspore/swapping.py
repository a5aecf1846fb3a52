"""Puts our cells in the place of MindSpore's, in a network that exists."""

from __future__ import annotations

import dataclasses
import inspect
import re
import time
from collections.abc import Iterator
from typing import Any

from mindspore import mint, nn, ops

from ms_custom_ops._base.backends import Backend, choose_backend
from ms_custom_ops._base.reports import Shown
from ms_custom_ops._base.tables import table_text
from ms_custom_ops._mindspore import cells
from ms_custom_ops._mindspore.method_calls import MethodCall, calls_in

# By class, or for a function that a cell holds, by itself.
_COUNTERPARTS = {
    **dict.fromkeys((nn.Sigmoid, mint.nn.Sigmoid, ops.Sigmoid, ops.sigmoid, mint.sigmoid), cells.Sigmoid),
    **dict.fromkeys((nn.SiLU, mint.nn.SiLU, ops.silu, mint.nn.functional.silu), cells.SiLU),
    ops.TopK: cells.TopK,
}
_CLASSES = tuple(each for each in _COUNTERPARTS if isinstance(each, type))
_FUNCTIONS = {ops.topk: "topk", mint.topk: "topk"} | {key: cell.__name__.lower() for key, cell in _COUNTERPARTS.items()}
_OWN_CONTAINERS = ("_cells", "_primitives", "cell_list")  # MindSpore's, which hold a cell's members once more
_REWRITTEN_MODULE = re.compile(r"\w+Opt_\d+")
_HOOKS = ("_forward_pre_hook", "_forward_hook", "_backward_pre_hook", "_backward_hook")
_RECOMPUTED = "is recomputed; ask for that after the swap"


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
    swapper.visit(network, "", [])
    if swapper.swaps.changed:
        for cell in swapper.visited.values():  # a graph is remembered under its cell's time, and would stay in use
            cell._create_time = time.time_ns()
            cell.phase_cache.clear()
    return swapper.swaps


class _Swapper:
    def __init__(self, backend: Backend | None) -> None:
        self.swaps, self._backend = Swaps(), backend
        self.visited: dict[int, nn.Cell] = {}
        self._shared: dict[nn.Cell, nn.Cell] = {}  # one cell under two names stays one

    def visit(self, cell: nn.Cell, prefix: str, outer_calls: list[MethodCall]) -> None:
        """`outer_calls` are those of the cells that hold it, which may reach into it."""
        if id(cell) in self.visited:
            return
        self.visited[id(cell)] = cell
        own_calls = list(calls_in(cell))
        calls = [*outer_calls, *own_calls]
        for call in own_calls:
            is_member = call.text.startswith("self.") and _kind(call.callee) is not None
            if not is_member and (name := _function_called(call)):
                self.swaps.left[f"{call.place} {name}"] = f"is a call, and no cell; write mco.{name}"
        for name, member in [*cell._cells.items(), *vars(cell).items()]:
            if (kind := _kind(member)) is not None:
                if reason := _obstacle(member, kind) or _obstacle_in_calls(cell, member, kind, calls):
                    self.swaps.left[prefix + name] = f"{_name(member)} {reason}"
                else:
                    _put(cell, name, self._replacement(cell, member, kind))
                    self.swaps.changed[prefix + name] = f"{_name(member)} is now mco.{_COUNTERPARTS[kind].__name__}"
            elif name not in _OWN_CONTAINERS:
                for place, item in _items(prefix + name, member):
                    self._visit_item(item, place, calls)

    def _visit_item(self, item: Any, place: str, calls: list[MethodCall]) -> None:
        if _kind(item) is not None:
            self.swaps.left[place] = f"{_name(item)} is in a plain container; use nn.CellList or nn.CellDict"
        elif isinstance(item, nn.Cell):
            if isinstance(item, (nn.Dense, mint.nn.Linear)):
                self.swaps.left[place] = f"{_name(item)} holds weights; pass them to mco.linear"
            self.visit(item, f"{place}.", calls)

    def _replacement(self, parent: nn.Cell, member: Any, kind: Any) -> nn.Cell:
        new = _COUNTERPARTS[kind](**({"sorted": member.sorted} if kind is ops.TopK else {}), backend=self._backend)
        model = member if isinstance(member, nn.Cell) else parent
        new.add_flags(**{flag: True for flag in ("fp16", "fp32", "bf16") if model.get_flags().get(flag)})
        new.set_train(model.training)
        return self._shared.setdefault(member, new) if model is member else new


def _kind(member: Any) -> Any:
    """Its key among the counterparts."""
    if inspect.isfunction(member):
        return member if member in _COUNTERPARTS else None
    return next((each for each in type(member).__mro__ if each in _CLASSES), None)


def _items(place: str, member: Any) -> Iterator[tuple[str, Any]]:
    """Itself, or what a plain list, tuple or dict holds."""
    if type(member) not in (list, tuple, dict):
        yield place, member
        return
    for key, item in member.items() if isinstance(member, dict) else enumerate(member):
        if callable(item):
            yield f"{place}[{key!r}]", item


def _function_called(call: MethodCall) -> str | None:
    """Our name for it, as in ops.silu(x), ops.Sigmoid()(x) and x.sigmoid()."""
    if call.callee is None:
        method = getattr(call.node.func, "attr", None)
        return method if method in _FUNCTIONS.values() else None
    return next((name for key, name in _FUNCTIONS.items() if key is call.callee), None)


def _obstacle(member: Any, kind: Any) -> str | None:
    if member is kind:
        return None
    if type(member) is not kind:
        return f"is a subclass of {kind.__name__}, and may do something else"
    if not isinstance(member, nn.Cell):
        return _RECOMPUTED if member.attrs.get("recompute") else None
    if getattr(member, "inplace", False):
        return "works in place"
    if any(getattr(member, hook) for hook in _HOOKS):
        return "has hooks; register them after the swap"
    if member._recompute_cell is not None:
        return _RECOMPUTED
    if member._params or member._cells or {"construct", "bprop"} & vars(member).keys():
        return "has been given parameters, cells or methods of its own"
    return None


def _obstacle_in_calls(parent: nn.Cell, member: Any, kind: Any, calls: list[MethodCall]) -> str | None:
    own = [call.node for call in calls if call.callee is member and call.text.startswith("self.")]
    if kind is not ops.TopK and any(len(node.args) > 1 for node in own):
        return "works in place"
    keywords = {each.arg for node in own for each in node.keywords}
    if isinstance(parent, (nn.CellList, nn.CellDict, nn.SequentialCell)) and kind in (mint.nn.Sigmoid, mint.nn.SiLU):
        # Any call whose callee is not known may be of an item.
        keywords |= {each.arg for call in calls if call.callee is None for each in call.node.keywords} & {"input"}
    if keywords - {"x"}:
        return "is called with keywords; pass its arguments by position"
    lists_cells = any(call.text in ("self.cells", "self.name_cells") for call in calls)
    if lists_cells and not isinstance(member, nn.Cell):
        return "is no cell, and as one it would join a loop over cells()"
    return None


def _put(parent: nn.Cell, name: str, new: nn.Cell) -> None:
    if isinstance(parent, nn.SequentialCell):  # which keeps a list of its cells too
        parent[list(parent._cells).index(name)] = new
    else:
        parent._primitives.pop(name, None)
        setattr(parent, name, new)


def _name(member: Any) -> str:
    return str(member.__name__ if inspect.isfunction(member) else type(member).__name__)
