"""Explains a wrong result: the inputs at its worst element, where the wrong ones lie, and the lines that wrote them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ms_custom_ops._base.dtypes import widen_bfloat16
from ms_custom_ops._runtime.trace import MTE3, VECTOR, Source, Trace
from ms_custom_ops._spec import Spec
from ms_custom_ops._tools.verify import patterns
from ms_custom_ops._tools.verify.findings import quoted
from ms_custom_ops._tools.verify.repeating import case_text
from ms_custom_ops._tools.verify.shapes import element_count
from ms_custom_ops._tools.verify.symptoms import Symptoms
from ms_custom_ops._tools.verify.trial import Fault, Trial

_MOST_ELEMENTS = 1 << 26  # an explanation takes some 60 bytes for each
_MOST_LINES, _MOST_VALUES = 2, 6


@dataclass(frozen=True)
class Writer:
    role: str
    instruction: str
    line: int
    file: str
    helper_line: int
    helper_file: str


@dataclass
class Explanation:
    inputs: list[str]  # at the worst element of the smallest failing case
    case: str = ""  # that the rest is about, which is larger if a larger one fails too
    wrong_count: int = 0
    count: int = 0
    pattern: list[str] = field(default_factory=list)
    writers: list[Writer] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = [f"  inputs there: {'; '.join(self.inputs)}"]
        if self.case:
            lines.append(f"  with {self.case}: {self.wrong_count:,} of {self.count:,} elements are wrong")
        lines += [f"    {each}" for each in self.pattern]
        for each in self.writers:
            lines.append(f"  {each.file}:{each.line}: {each.instruction} {each.role}")
            lines += quoted(each.file, each.line, each.helper_file, each.helper_line)
        return lines


def explain(spec: Spec, trial: Trial, smallest: Fault, widest: Fault) -> Explanation | None:
    """Both are faults of one output. A pattern shows best in a large case, and a value in a small one."""
    if smallest.worst is None or element_count(widest.case) > _MOST_ELEMENTS:
        return None
    output, index = smallest.worst
    outcome = trial.outcome(smallest.case, smallest.values, smallest.backend)
    if not outcome.results:  # a kernel on cpu or on a device may not do the same twice
        return None
    named = zip(outcome.operator.spec.inputs, outcome.inputs)
    shape = outcome.results[output].shape
    explanation = Explanation([_input_at(each.name, value, index, shape) for each, value in named])
    if widest.worst and widest.case != smallest.case:
        output, outcome = widest.worst[0], trial.outcome(widest.case, widest.values, widest.backend)
    if not outcome.shares or (shares := outcome.shares[output]) is None or not (wrong := shares > 1).any():
        return explanation
    explanation.case = case_text(spec, widest.case, widest.values)
    explanation.wrong_count, explanation.count = int(np.count_nonzero(wrong)), wrong.size
    explanation.pattern.append(patterns.in_the_tensor(wrong))
    if outcome.trace and (writers := outcome.writers(output)) is not None:
        explanation.pattern += patterns.among_the_cores(wrong.reshape(-1), writers, outcome.trace)
        explanation.writers += _writers(wrong.reshape(-1), writers, outcome.trace)
    explanation.pattern += Symptoms(outcome, output, wrong).found()
    return explanation


def _writers(wrong: np.ndarray, writers: np.ndarray, trace: Trace) -> Iterator[Writer]:
    def commonest(column: str, chosen: np.ndarray) -> list[Source]:
        numbers = trace.writes[column][writers[chosen & (writers >= 0)]]
        counts: Counter[Source] = Counter()
        for source, count in zip(trace.sources, np.bincount(numbers[numbers >= 0]).tolist()):
            counts[source] += count
        return [source for source, count in counts.most_common() if count]

    makers = commonest("maker", wrong)
    yield from (Writer("is the last step of the wrong ones", *each) for each in makers[:_MOST_LINES])
    if makers and _is_conversion(makers[0]) and not trace.is_cut_short:
        places = np.unique(writers[wrong & (writers >= 0)])
        own = [number for number, source in enumerate(trace.sources) if source == makers[0]]
        write = trace.writes[places[np.isin(trace.writes["maker"][places], own)][0]]
        yield from (Writer("is the vector call before that", *each) for each in _calls_before(write, trace)[:1])
    others = [each for each in commonest("maker", ~wrong)[:1] if makers and each not in makers]
    yield from (Writer("is the last step of right ones, and of no wrong one", *each) for each in others)
    yield from (
        Writer("writes the wrong ones to the output", *each) for each in commonest("source", wrong)[:_MOST_LINES]
    )


def _is_conversion(source: Source) -> bool:
    """Widen or Narrow, with which our frames end each tile whatever the author has computed."""
    return source.helper_file.endswith("common/basics.h") and source.instruction in ("Cast", "Adds")


def _calls_before(write: np.void, trace: Trace) -> list[Source]:
    """Those of the vector pipe before a copy's maker, from the latest back, without the conversions."""
    events = trace.events[trace.events["core"] == write["core"]]
    copy = events[events["pipe"] == MTE3][write["serial"] - 1]
    finished = events["source"][events["pipe"] == VECTOR][: copy["waits_for"][VECTOR]]
    earlier = finished[: np.flatnonzero(finished == write["maker"]).max(initial=0)]
    sources = (trace.sources[number] for number in dict.fromkeys(earlier[::-1].tolist()))
    return [each for each in sources if not _is_conversion(each)]


def _input_at(name: str, value: Any, index: tuple[int, ...], shape: tuple[int, ...]) -> str:
    """Nothing says which of an input's elements go into a result, so the shapes decide, and the text says which."""
    if not isinstance(value, np.ndarray) or value.ndim == 0:
        return f"{name} = {widen_bfloat16(np.asarray(value))!s}"
    own: list[int | slice] = [slice(None)] * value.ndim
    trailing = list(zip(value.shape, shape[-value.ndim :], index[-value.ndim :]))
    if value.ndim <= len(shape) and all(size in (1, other) for size, other, _ in trailing):  # it broadcasts
        own = [at % size for size, _, at in trailing]
    else:
        for axis, (size, other) in enumerate(zip(value.shape, shape)):
            own[axis] = index[axis] if size == other else own[axis]
        if shape and value.shape[0] == shape[-1] and all(isinstance(each, slice) for each in own):
            own[0] = index[-1]  # as a weight of (n, k)
    part = widen_bfloat16(np.asarray(value[tuple(own)]))
    label = f"{name}[{', '.join(':' if isinstance(each, slice) else str(each) for each in own)}]"
    if part.ndim == 0:
        row = widen_bfloat16(value[tuple(own[:-1])])  # which a reduction has read too
        return f"{label} = {part[()]!s}" + (f", in the row {_listed(row)}" if 1 < row.size <= _MOST_VALUES else "")
    if part.size <= _MOST_VALUES:
        return f"{label} = {_listed(part)}"
    return f"{label} has {part.size:,} values from {part.min()!s} to {part.max()!s}"


def _listed(values: np.ndarray) -> str:
    return f"[{', '.join(map(str, values.reshape(-1)))}]"
