"""Finds a value that cancels, as the maximum does that a softmax subtracts. It then needs no gradient."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ms_custom_ops._language.expression import Node, in_order


class _Response(NamedTuple):
    """When c is added to the value, a node y becomes y + shift * c, or y * e^(growth * c)."""

    shift: int = 0
    growth: int = 0


_UNMOVED = _Response()


def cancels(value: Node, results: Sequence[Node]) -> bool:
    """Whether the results would be the same with any other number in its place, but for rounding and overflow."""
    responses: dict[Node, _Response | None] = {}
    for node in in_order(results):
        action, sources = ("take", node.operands[0].operands[:2]) if _takes(node) else (node.action, node.operands)
        operands = [response for each in sources if (response := responses[each]) is not None]
        is_known = len(operands) == len(sources)
        responses[node] = _Response(shift=1) if node is value else _of(action, operands) if is_known else None
    return all(responses[each] == _UNMOVED for each in results)


def _takes(node: Node) -> bool:
    """Whether it is the sum of a row in which only the element at an index is not 0."""
    if node.action != "sum" or node.operands[0].action != "where":
        return False
    return any(each.action == "column" for each in node.operands[0].operands[0].operands)


def _of(action: str, operands: Sequence[_Response]) -> _Response | None:
    if all(each == _UNMOVED for each in operands):
        return _UNMOVED
    a, b, sign = operands[0], operands[-1], -1 if action in ("-", "/") else 1
    if action in ("where", "take"):
        return b if a == _UNMOVED and operands[1] == b else None
    if not (a.growth or b.growth):
        shifted = {"neg": _Response(-a.shift), "exp": _Response(growth=a.shift)}
        return _Response(a.shift + sign * b.shift) if action in ("+", "-") else shifted.get(action)
    if a.shift or b.shift:
        return None
    if action in ("*", "/"):
        return _Response(growth=a.growth + sign * b.growth)
    if action in ("+", "-", "neg", "sum") and a == b:
        return a
    return _Response(shift=a.growth) if action == "log" else None
