"""Lowers nodes to steps: Ascend C statements on registers, which have no buffers yet."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ms_custom_ops._language.expression import Graph, Node
from ms_custom_ops._language.primitives import COMPARISONS, PRIMITIVES


class Register(NamedTuple):
    """A value in a tensor. Each is written by one step."""

    pool: str  # of the buffers that can hold it
    value: object  # a node, or anything else that tells it apart
    stage: int = 0  # in a pool that lasts for one


class Slot(NamedTuple):
    """A register of row values, by its number."""

    register: Register


class Scalar(NamedTuple):
    node: Node
    is_negated: bool = False


class Statement(NamedTuple):
    function: str
    arguments: tuple[Any, ...]  # registers, a tuple of them, slots, scalars, and text


@dataclass
class Step:
    """The statements that compute one node, or store it. A primitive's `lower` fills it in."""

    graph: Graph
    node: Node
    target: Register | None
    register_of: Callable[[Node], Register]
    mask: str = "tile.mask"
    keeps_source: bool = False
    statements: list[Statement] = field(default_factory=list)
    sources: list[Register] = field(default_factory=list)
    temporaries: list[Register] = field(default_factory=list)

    def lowered(self) -> Step:
        primitive = PRIMITIVES[self.node.action]
        self.keeps_source = primitive.keeps_source
        self.sources = [self.register_of(each) for each in reads(self.node) if not each.is_scalar]
        primitive.lower(self, *self.node.operands)
        return self

    def tensor(self, node: Node) -> Register:
        if not node.is_scalar:
            return self.register_of(node)
        self.call("Duplicate", filled := self.temporary(), self.scalar(node))
        return filled

    def source(self, node: Node) -> Register:
        """For a step that is no primitive."""
        self.sources += [] if node.is_scalar else [self.register_of(node)]
        return self.tensor(node)

    def scalar(self, node: Node, is_negated: bool = False) -> Scalar:
        return Scalar(node, is_negated)

    def view(self, node: Node) -> Scalar:
        """Of an input, which like an attribute is a member of the operator."""
        return Scalar(node)

    def slot(self) -> Slot:
        assert self.target
        return Slot(self.target)

    def temporary(self) -> Register:
        self.temporaries.append(Register("work" if self.mask == "rows.mask" else "scratch", object()))
        return self.temporaries[-1]

    def call(self, function: str, *arguments: Any) -> None:
        """Of a vector instruction's count form."""
        self.state(function, *arguments, "count")

    def state(self, function: str, *arguments: Any) -> None:
        self.statements.append(Statement(function, arguments))


def reads(node: Node) -> tuple[Node, ...]:
    """A comparison that steers a `where` goes into the mask, and needs no tensor of its own."""
    if node.action == "where" and node.operands[0].action in COMPARISONS:
        return (*node.operands[0].operands, *node.operands[1:])
    return node.operands
