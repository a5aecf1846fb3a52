"""Gives each instruction a start and an end, in cycles.

Each pipe takes its instructions in order, once the scalar pipe has issued them and what they wait for has ended. A
core's copies on MTE2 and MTE3 take turns at its equal share of the memory's bandwidth.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ms_custom_ops._runtime.trace import MTE2, MTE3, PIPES, SCALAR, Trace
from ms_custom_ops._tools.profile.cycles import cycles_of, latencies_of
from ms_custom_ops._tools.profile.rates import Rates

_TAKING_TURNS = (MTE2, MTE3)


@dataclass(frozen=True)
class Schedule:
    start: np.ndarray
    cycles: np.ndarray  # for which the pipe is busy
    core: np.ndarray  # of the SoC, numbered as the launch's are
    end: float
    rates: Rates


def schedule(trace: Trace, rates: Rates, block_count: int, least_bytes: int) -> Schedule:
    """`block_count` is how many can run at once."""
    events, size = trace.events, trace.group.size
    cycles, latencies = cycles_of(trace, rates, block_count, least_bytes), latencies_of(trace, rates)
    order = np.argsort(events["core"], kind="stable")
    places = np.split(order, np.flatnonzero(np.diff(events["core"][order])) + 1) if len(events) else []
    meetings = _Meetings(trace, rates)
    cores = [_Core(events[own], cycles[own], latencies[own], meetings, rates.issue) for own in places]
    running = [core.run() for core in cores]
    while running:
        running = [core for core in running if next(core, False)]

    start, ends = np.zeros(len(events)), np.zeros(events["core"].max(initial=0) // size + 1)
    for core, own in zip(cores, places):
        block = events["core"][own[0]] // size
        start[own], ends[block] = core.starts, max(ends[block], core.end)
    idle = [(0.0, number) for number in range(block_count)]  # further blocks go to the cores that are free first
    delays, numbers = np.zeros(len(ends)), np.zeros(len(ends), int)
    for block in np.flatnonzero(ends):
        delays[block], numbers[block] = since, number = heapq.heappop(idle)
        heapq.heappush(idle, (since + float(ends[block]), number))
    blocks, positions = np.divmod(events["core"], size)
    return Schedule(start + delays[blocks], cycles, numbers[blocks] * size + positions, max(idle)[0], rates)


class _Meetings:
    def __init__(self, trace: Trace, rates: Rates) -> None:
        signals = trace.events[trace.events["meeting"] > 0]
        numbers, first, posters = np.unique(signals["meeting"], return_index=True, return_counts=True)
        names = np.array([each.instruction for each in trace.sources])[signals["source"][first]]
        is_near = (names == "CrossCoreSetFlag") & (posters < trace.group.size)
        cycles = np.where(is_near, rates.flag, rates.barrier)
        requests = np.flatnonzero(names == "Matmul's request")
        cycles[requests[np.unique(signals["core"][first][requests], return_index=True)[1]]] += rates.matmul_service
        self._missing = dict(zip(numbers.tolist(), posters.tolist()))
        self._cycles = dict(zip(numbers.tolist(), cycles.tolist()))
        self._times = dict.fromkeys(self._missing, 0.0)

    def post(self, meeting: int, time: float) -> None:
        self._missing[meeting] -= 1
        self._times[meeting] = max(self._times[meeting], time)

    def time_of(self, meeting: int) -> float | None:
        return None if self._missing[meeting] else self._times[meeting] + self._cycles[meeting]


class _Core:
    def __init__(
        self, events: np.ndarray, cycles: np.ndarray, latencies: np.ndarray, meetings: _Meetings, issue_cycles: float
    ) -> None:
        self.starts, self.end = [0.0] * len(events), 0.0
        self._cycles, self._latencies, self._waits = cycles.tolist(), latencies.tolist(), events["waits_for"].tolist()
        self._meetings, self._signals = meetings, events["meeting"].tolist()
        self._queues = [np.flatnonzero(events["pipe"] == pipe).tolist() for pipe in range(len(PIPES))]
        self._ends: list[list[float]] = [[0.0] for _ in PIPES]  # after each count of a pipe's instructions
        # An instruction is issued after the last scalar one before it has ended.
        self._scalars_before = np.searchsorted(self._queues[SCALAR], np.arange(len(events))).tolist()
        self._issue_cycles = issue_cycles

    def run(self) -> Iterator[bool]:
        """Yields whenever it has to wait for another core."""
        free = {pipe: 0.0 for pipe, queue in enumerate(self._queues) if queue and pipe not in _TAKING_TURNS}
        memory_free = 0.0
        while any(len(ends) <= len(queue) for ends, queue in zip(self._ends, self._queues)):
            has_moved = False
            for pipe in free:
                while (ready := self._ready(pipe)) is not None:
                    free[pipe] = self._commit(pipe, ready, free[pipe])
                    has_moved = True
            if copies := [(ready, pipe) for pipe in _TAKING_TURNS if (ready := self._ready(pipe)) is not None]:
                ready, pipe = min(copies)
                memory_free = self._commit(pipe, ready, memory_free)
            elif not has_moved:
                yield True
        self.end = max(ends[-1] for ends in self._ends)

    def _ready(self, pipe: int) -> float | None:
        """When the pipe's next instruction could start, if that is known yet."""
        if len(self._ends[pipe]) > len(self._queues[pipe]):
            return None
        at = self._queues[pipe][len(self._ends[pipe]) - 1]
        scalars = self._scalars_before[at]
        try:
            ready = self._ends[SCALAR][scalars]
            ready += self._issue_cycles * (at - (self._queues[SCALAR][scalars - 1] if scalars else -1))
            ready = max(ready, *map(list.__getitem__, self._ends, self._waits[at]))
        except IndexError:
            return None
        if self._signals[at] >= 0:
            return ready
        met = self._meetings.time_of(-self._signals[at])
        return None if met is None else max(ready, met)

    def _commit(self, pipe: int, ready: float, free: float) -> float:
        """Returns when the next instruction may follow."""
        ends = self._ends[pipe]
        at = self._queues[pipe][len(ends) - 1]
        is_signal = self._signals[at] > 0  # it waits for its pipe's results, and holds nothing up
        start = self.starts[at] = max(ready, ends[-1] if is_signal else free)
        ends.append(start + self._cycles[at] + self._latencies[at])
        if is_signal:
            self._meetings.post(self._signals[at], start)
        return free if is_signal and pipe != SCALAR else float(start + self._cycles[at])
