"""An operator on rows that broadcast: what a numpy function is compiled to, and so is its gradient."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._language.derivatives import adjoints, sharing_exponentials
from ms_custom_ops._language.expression import Graph, Level, Node, gradient_suffix
from ms_custom_ops._language.primitives import Kind
from ms_custom_ops._spec import Attribute

NO_AXIS, ONE = -1, 0  # of a tensor with one value for each row, in place of its number of parts
FLOAT, INDEX = "T", "I"  # the type variables


@dataclass(frozen=True)
class Tensor:
    name: str
    type: str  # FLOAT, INDEX or a dtype
    parts: int
    is_optional: bool = False
    gradient_of: int | None = None

    @property
    def is_float(self) -> bool:
        return self.type == FLOAT or (self.type in DTYPES and DTYPES[self.type].is_float)

    def leaves(self, graph: Graph) -> list[Node]:
        kind = Kind.REAL if self.is_float else Kind.TRUTH if self.type == "bool" else Kind.WHOLE
        level = Level.ELEMENT if self.parts > 0 else Level.ROW
        return [graph.leaf("input", self.name, level, kind, part) for part in range(max(self.parts, 1))]


class Variant(NamedTuple):
    """The function, for one choice of its optional inputs and bool attributes."""

    switches: tuple[bool, ...]
    results: list[list[Node]]  # the parts of each output; none for the gradient of an absent input


class Note(NamedTuple):
    """How the author wrote a node."""

    line: str
    name: str


@dataclass(frozen=True)
class Program:
    summary: str
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    attributes: tuple[Attribute, ...]
    switches: tuple[str, ...]
    variants: list[Variant]
    graph: Graph
    notes: Mapping[Node, Note]
    # As in op_impl/common/view_shapes.h.
    span_columns: list[tuple[int, ...]]
    span_rows: list[tuple[int, ...]]
    is_elementwise: bool
    reduces: bool
    index_parts: int  # of the shortest rows that it indexes, if any

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs + self.outputs] + [each.name for each in self.attributes]

    @property
    def results(self) -> list[Node]:
        return [node for variant in self.variants for parts in variant.results for node in parts]


def gradient_program(forward: Program, no_gradient: tuple[str, ...]) -> Program | None:
    """It takes the inputs and the gradients of the float outputs, and gives those of the float inputs."""
    graph = forward.graph
    wanted = {at: each for at, each in enumerate(forward.inputs) if each.is_float and each.name not in no_gradient}
    incoming = {at: Tensor(f"d{x.name}", x.type, x.parts) for at, x in enumerate(forward.outputs) if x.is_float}
    if not (wanted and incoming):
        return None
    variants = []
    for switches, results in forward.variants:
        found = adjoints(graph, [pair for at, dy in incoming.items() for pair in zip(results[at], dy.leaves(graph))])
        is_given = dict(zip(forward.switches, switches))
        leaves = [each.leaves(graph) if is_given.get(each.name, True) else [] for each in wanted.values()]
        terms = iter(sharing_exponentials(graph, [found.get(x, graph.constant(0)) for parts in leaves for x in parts]))
        variants.append(Variant(switches, [[next(terms) for _ in parts] for parts in leaves]))
    inputs = forward.inputs + tuple(incoming.values())
    suffix = gradient_suffix([each.name for each in wanted.values()], [*forward.names, *(x.name for x in inputs)])
    added = range(len(forward.inputs), len(inputs))
    return dataclasses.replace(
        forward,
        summary=f"The gradient of {', '.join(each.name for each in wanted.values())}",
        inputs=inputs,
        outputs=tuple(Tensor(x.name + suffix, x.type, x.parts, gradient_of=at) for at, x in wanted.items()),
        variants=variants,
        notes={node: Note("", note.name) for node, note in forward.notes.items()},
        span_columns=forward.span_columns + [(at,) for at in added if inputs[at].parts > 0],
        span_rows=[(at,) for at in added],
    )
