"""Turns a Program into the body of an operator for aicore_kernels/common/view_frame.h."""

from __future__ import annotations

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Union

from ms_custom_ops._language.buffers import Allocation, Buffer, allocate
from ms_custom_ops._language.expression import Node, unused_prefix
from ms_custom_ops._language.primitives import REDUCTIONS
from ms_custom_ops._language.program import Program, Variant
from ms_custom_ops._language.stages import Schedule, Section, Store
from ms_custom_ops._language.statements import Printer, as_comment, cpp_name
from ms_custom_ops._language.steps import Register, Slot

# With so many, the smallest Unified Buffer still holds the row frame's shortest tile.
_MOST_TENSORS, _MOST_VALUES = 40, 40
_ROW_POOLS = ("values", "work")
_CONSTANTS = ("kStages", "kKept", "kScratch", "kValues", "kShared", "kViews", "kHighest", "kLowest")


class Branch(NamedTuple):
    condition: str
    then: tuple[Line, ...]
    otherwise: tuple[Line, ...]


Line = Union[str, Branch]


class RowWriter:
    """Each variant is compiled by itself. Their lines are then merged, with an `if` around those that differ."""

    def __init__(self, program: Program) -> None:
        self._program, self._scalars = program, dict[Node, str]()
        self._prefix = unused_prefix("t", program.names)
        self._schedules = {each.switches: Schedule(program.graph, self._stores(each)) for each in program.variants}
        self._allocations = {
            key: allocate([step for steps in each.sections.values() for step in steps], {}, each.broadcast)
            for key, each in self._schedules.items()
        }
        self._counts = Counter[str]()
        for each in self._allocations.values():
            self._counts |= each.counts
        self._values = [(pool, at) for pool in _ROW_POOLS for at in range(self._counts[pool])]
        if self._counts["scratch"] + self._counts["kept"] > _MOST_TENSORS or len(self._values) > _MOST_VALUES:
            raise ValueError(
                f"{program.summary}: it needs more than the limit of {_MOST_TENSORS} tensors or {_MOST_VALUES} values "
                "for each row at once; make two functions of it, or name inputs in no_gradient"
            )
        self._names = self._buffer_names()
        used = {section for each in self._schedules.values() for section, steps in each.sections.items() if steps}
        self._stage_count = max((each.stage for each in used if each.is_per_element), default=0) + 1
        self._sections = sorted(used | {Section(stage, True) for stage in range(self._stage_count)})

    def counts(self) -> str:
        kept, scratch, values = self._counts["kept"], self._counts["scratch"], len(self._values)
        return f"kStages = {self._stage_count}, kKept = {kept}, kScratch = {scratch}, kValues = {values}, kShared = 0"

    def values(self) -> list[str]:
        return [self._names[each] for each in self._values]

    def functions(self) -> Iterator[str]:
        for section in self._sections:
            body, frame = self._body(section), "tile" if section.is_per_element else "rows"
            unused = "" if body else "[[maybe_unused]] "
            yield ""
            if section.is_per_element:
                yield "  template <typename Tile>"
            name, type_ = ("PerElement", "Tile") if section.is_per_element else ("PerRow", "RowValues")
            yield f"  __aicore__ inline void {name}(Stage<{section.stage}>, {unused}{type_}& {frame}) const {{"
            yield from (f"    {line}" for line in body)
            yield "  }"

    def _stores(self, variant: Variant) -> list[Store]:
        outputs = zip(self._program.outputs, variant.results)
        return [Store(x, out.name, part, out.parts <= 0) for out, nodes in outputs for part, x in enumerate(nodes)]

    def _buffer_names(self) -> dict[tuple[str, Buffer], str]:
        """A buffer is named after the author's variable that it holds, or else its input or reduction."""
        program, holds = self._program, defaultdict[tuple[str, Buffer], list[Node]](list)
        for allocation in self._allocations.values():
            for register, buffer in allocation.buffers.items():
                holds[register.pool, buffer] += [register.value] if isinstance(register.value, Node) else []
        plain = {"scratch": self._prefix, "kept": unused_prefix("kept", program.names)}
        plain |= {"values": "kValue", "work": "kWork"}
        names, taken = {}, {*map(cpp_name, program.names), *_CONSTANTS}
        for (pool, buffer), nodes in sorted(holds.items(), key=lambda item: item[0]):
            words = {program.notes[each].name for each in nodes if each in program.notes} - {""}
            words = words or {x.label or x.action for x in nodes if x.action in ("input", *REDUCTIONS)}
            word = words.pop() if len(words) == 1 and pool != "scratch" else ""
            name = f"{plain[pool]}{buffer}"
            if re.fullmatch("[a-z]+(_[a-z]+)*", word):
                own = f"k{word.title().replace('_', '')}" if pool == "values" else cpp_name(word)
                name = next(each for each in (own, f"{own}{buffer}", name) if each not in taken)
            names[pool, buffer] = name
            taken.add(name)
        return names

    def _body(self, section: Section) -> list[str]:
        bodies, bindings, scalars = {}, dict[tuple[str, Buffer], str](), dict[str, None]()
        for key, schedule in self._schedules.items():
            allocation = self._allocations[key]
            printer = Printer(self._namer(allocation), self._prefix, self._scalars)
            comment = ""
            for step in schedule.sections.get(section, ()):
                note = self._program.notes.get(step.node)
                if note and note.line not in ("", comment) and step.sources and step.target:
                    comment = note.line
                    printer.lines.insert(_start_of_loads(printer.lines), f"// {as_comment(comment)[:110]}")
                printer.print([step])
            for pool, buffer in ((each.pool, allocation.buffers[each]) for each in printer.used):
                bindings[pool, buffer] = (
                    f"const LocalTensor<float>& {self._names[pool, buffer]} = tile.{pool}[{buffer}];"
                )
            scalars |= dict.fromkeys(line for line in printer.lines if line.startswith("const float"))
            bodies[key] = [line for line in printer.lines if line not in scalars]
        optional = [each.name for each in self._program.inputs]
        conditions = [cpp_name(name) + (".IsGiven()" if name in optional else "") for name in self._program.switches]
        lines = list(_text(_merged(bodies, conditions, ())))
        head = [text for (pool, _), text in sorted(bindings.items(), key=str) if pool not in _ROW_POOLS]
        if any(line.endswith(" count);") for line in lines):
            head.append(f"const int32_t count = {'tile' if section.is_per_element else 'rows'}.count;")
        return [*head, *scalars, *lines]

    def _namer(self, allocation: Allocation) -> Callable[[Register | Slot], str]:
        def name_of(argument: Register | Slot) -> str:
            register = argument.register if isinstance(argument, Slot) else argument
            name = self._names[register.pool, allocation.buffers[register]]
            return f"rows[{name}]" if register is argument and register.pool in _ROW_POOLS else name

        return name_of


def _start_of_loads(lines: Sequence[str]) -> int:
    """Of those at the end, which belong to the next step."""
    at = len(lines)
    while at and lines[at - 1].startswith(("tile.Load", "tile.Broadcast", "tile.Columns", "rows.Load")):
        at -= 1
    return at


def _merged(
    bodies: Mapping[tuple[bool, ...], Sequence[Line]], conditions: Sequence[str], chosen: tuple[bool, ...]
) -> Sequence[Line]:
    if len(chosen) == len(conditions):
        return bodies[chosen]
    on, off = (_merged(bodies, conditions, (*chosen, each)) for each in (True, False))
    lines: list[Line] = []
    for change, first, end, other_first, other_end in difflib.SequenceMatcher(None, on, off, False).get_opcodes():
        branch = Branch(conditions[len(chosen)], tuple(on[first:end]), tuple(off[other_first:other_end]))
        lines += branch.then if change == "equal" else [branch]
    return lines


def _text(lines: Sequence[Line]) -> Iterator[str]:
    for line in lines:
        if isinstance(line, str):
            yield line
            continue
        then, otherwise = ([f"  {each}" for each in _text(side)] for side in line[1:])
        then, otherwise = (
            side if any(not each.lstrip().startswith("//") for each in side) else [] for side in (then, otherwise)
        )
        if then or otherwise:
            yield f"if ({'' if then else '!'}{line.condition}) {{"
            yield from [*then, "} else {", *otherwise] if then and otherwise else then + otherwise
            yield "}"
