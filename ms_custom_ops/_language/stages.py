"""Splits a graph at its reductions, into the stages of aicore_kernels/common/row_frame.h."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ms_custom_ops._language.expression import Graph, Level, Node, in_order
from ms_custom_ops._language.primitives import REDUCTIONS
from ms_custom_ops._language.statements import cpp_name
from ms_custom_ops._language.steps import Register, Slot, Step, reads


class Store(NamedTuple):
    node: Node
    tensor: str
    part: int
    is_per_row: bool


class Section(NamedTuple):
    """One of the operator's functions, in the order in which they run."""

    stage: int
    is_per_element: bool


class Schedule:
    """All is computed in the first stage that can. What a later one needs is kept, but an input is loaded again."""

    def __init__(self, graph: Graph, stores: Sequence[Store]) -> None:
        self.sections: dict[Section, list[Step]] = {}
        self.broadcast: list[Register] = []  # a stage that runs again needs these values again
        self._graph = graph
        nodes = in_order((each.node for each in stores), reads)
        stage_of: dict[Node, int] = {}
        for node in nodes:
            stage_of[node] = max((stage_of[each] for each in reads(node)), default=0) + (node.action in REDUCTIONS)
        stages = range(max(stage_of.values(), default=0) + 1)
        ends: list[list[Node | Store]] = [
            [
                *(each for each in nodes if each.action in REDUCTIONS and stage_of[each] == stage + 1),
                *(each for each in stores if not each.is_per_row and stage_of[each.node] == stage),
            ]
            for stage in stages
        ]
        self._kept, computed = set[Node](), set[Node]()
        orders = [self._order(each, computed) for each in ends]
        for stage, order in zip(stages, orders):
            values = [each for each in nodes if each.level == Level.ROW and stage_of[each] == stage]
            self.sections[Section(stage, False)] = [
                *(self._per_row(each) for each in values if each.action not in REDUCTIONS),
                *(self._row_store(each) for each in stores if each.is_per_row and stage_of[each.node] == stage),
            ]
            self.sections[Section(stage, True)] = [self._per_element(*each, stage) for each in order]

    def _order(self, ends: Sequence[Node | Store], earlier: set[Node]) -> list[tuple[Node | Store, bool]]:
        """A stage's work, and whether each piece is one of its ends. Adds what it computes to `earlier`."""
        order: dict[tuple[Node | Store, bool], None] = {}

        def operands(node: Node) -> Sequence[Node]:
            return reads(node) if node.level == Level.ELEMENT and node not in earlier else ()

        for end in ends:
            needed = in_order([end.node if isinstance(end, Store) else end.operands[0]], operands)
            self._kept |= earlier.intersection(needed)
            order |= {(each, False): None for each in needed if not each.is_scalar and each not in earlier}
            order[end, True] = None
        earlier |= {x for x, _ in order if isinstance(x, Node) and x.level == Level.ELEMENT and x.operands}
        return list(order)

    def _per_element(self, work: Node | Store, is_end: bool, stage: int) -> Step:
        def register(node: Node) -> Register:
            return Register("kept", node) if node in self._kept else Register("scratch", node, stage)

        if isinstance(work, Store):
            step = Step(self._graph, work.node, None, register)
            step.state("tile.Store", cpp_name(work.tensor), step.source(work.node), *_part(work.part))
            return step
        step = Step(self._graph, work, _value(work) if is_end else register(work), register)
        if work.level == Level.ROW and not is_end:
            self.broadcast.append(_value(work))
            step.state("tile.Broadcast", step.target, Slot(_value(work)))
        elif work.action == "input":
            step.state("tile.Load", step.target, cpp_name(work.label), *_part(work.part))
        elif work.action == "column":
            step.state("tile.Columns", step.target)
        else:
            step.lowered()
        return step

    def _per_row(self, node: Node) -> Step:
        step = Step(self._graph, node, _value(node), _value, "rows.mask")
        if node.action != "input":
            return step.lowered()
        step.state("rows.Load", step.slot(), cpp_name(node.label))
        return step

    def _row_store(self, store: Store) -> Step:
        step = Step(self._graph, store.node, None, _value, "rows.mask")
        step.state("rows.Store", cpp_name(store.tensor), Slot(step.source(store.node)))
        return step


def _value(node: Node) -> Register:
    return Register("values", node)


def _part(part: int) -> list[str]:
    return [f"/*part=*/{part}"] if part else []
