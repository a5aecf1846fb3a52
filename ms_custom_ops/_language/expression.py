"""A computation as a typed graph, in which equal subexpressions are one node."""

from __future__ import annotations

import enum
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TypeVar

import numpy as np

from ms_custom_ops._language.primitives import ARITHMETIC, PRIMITIVES, REDUCTIONS, Kind
from ms_custom_ops._spec import Attribute

LARGEST_CONSTANT = 3.4028234e38
_Node = TypeVar("_Node")


class Level(enum.IntEnum):
    """How many values a node has, and so where it is computed."""

    SCALAR = 0  # one, by the scalar unit
    ROW = 1  # one for each row
    ELEMENT = 2


@dataclass(frozen=True, eq=False)
class Node:
    action: str  # a primitive; or input, attribute, constant, length or column, which have no operands
    operands: tuple[Node, ...]
    label: str  # a name, or a constant's digits
    level: Level
    kind: Kind
    part: int = 0  # of an input whose last axis is split

    @property
    def is_scalar(self) -> bool:
        return self.level == Level.SCALAR

    def equals(self, value: float) -> bool:
        return self.action == "constant" and float(self.label) == value


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[tuple[object, ...], Node] = {}

    def __len__(self) -> int:
        return len(self._nodes)

    def leaf(self, action: str, label: str, level: Level | None = None, kind: Kind = Kind.REAL, part: int = 0) -> Node:
        if level is None:
            level = Level.ELEMENT if action in ("input", "column") else Level.SCALAR
        return self._nodes.setdefault((action, label, part), Node(action, (), label, level, kind, part))

    def constant(self, value: float) -> Node:
        return self.leaf("constant", repr(float(value)), kind=Kind.WHOLE if float(value).is_integer() else Kind.REAL)

    def apply(self, action: str, *given: Node | float) -> Node:
        operands = tuple(each if isinstance(each, Node) else self.constant(each) for each in given)
        primitive = PRIMITIVES[action]
        if primitive.evaluate and all(each.action == "constant" for each in operands):  # rounded only once
            with np.errstate(all="ignore"):
                value = float(primitive.evaluate(*(np.float64(each.label) for each in operands)))
            if abs(value) <= LARGEST_CONSTANT:
                return self.constant(value)
        if action in ("*", "/") and operands[1].equals(1):
            return operands[0]
        if action == "*" and operands[0].equals(1):
            return operands[1]
        level = max(*(each.level for each in operands), Level.SCALAR if action in (*ARITHMETIC, "neg") else Level.ROW)
        kind = max(primitive.kind, *(each.kind for each in operands[primitive.kinds_from :]), Kind.TRUTH)
        key = (action, frozenset(operands) if action in ("+", "*") else operands)
        node = Node(action, operands, "", Level.ROW if action in REDUCTIONS else level, kind)
        return self._nodes.setdefault(key, node)

    def whole_power(self, base: Node, exponent: int) -> Node:
        """By squaring. The exponent is not 0."""
        power = base
        for bit in bin(abs(exponent))[3:]:
            power = self.apply("*", power, power)
            power = self.apply("*", power, base) if bit == "1" else power
        return self.apply("/", 1, power) if exponent < 0 else power


@dataclass(frozen=True)
class Formula:
    """Elementwise, on tensors of one shape."""

    text: str  # for people
    inputs: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    outputs: dict[str, Node]
    graph: Graph = field(repr=False)

    @property
    def names(self) -> list[str]:
        return [*self.inputs, *(each.name for each in self.attributes), *self.outputs]


def unused_prefix(prefix: str, names: Sequence[str]) -> str:
    """For numbered temporaries."""
    while any(re.match(rf"{prefix}\d", name) for name in names):
        prefix += "t"
    return prefix


def gradient_suffix(inputs: Sequence[str], names: Iterable[str]) -> str:
    """That makes the name of each input's gradient a new one."""
    taken, suffix = {name.lower() for name in names}, "_grad"
    while any(f"{name}{suffix}".lower() in taken for name in inputs):
        suffix += "_grad"
    return suffix


def in_order(
    results: Iterable[_Node], operands_of: Callable[[_Node], Sequence[_Node]] = attrgetter("operands")
) -> list[_Node]:
    """All that they depend on, each after its operands."""
    done: dict[_Node, None] = {}
    pending = list(results)[::-1]
    while pending:
        if missing := [each for each in operands_of(pending[-1]) if each not in done]:
            pending += missing[::-1]
        else:
            done[pending.pop()] = None
    return list(done)
