"""Every instruction of one launch on the checked backend. cpu_runtime/checks/trace.h is the other side."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ms_custom_ops._base import paths
from ms_custom_ops._runtime.arrays import array_function
from ms_custom_ops._runtime.findings import going_on
from ms_custom_ops._runtime.implementation import Implementation

_PIPE_TABLE = (paths.RUNTIME / "machine/pipes.h").read_text(encoding="utf-8")
PIPES: tuple[str, ...] = tuple(re.findall(r'\bPIPE\(\w+, +\w+, +"(\w+)"', _PIPE_TABLE))
SCALAR, VECTOR, MTE2, MTE3, MTE1, CUBE, FIX = map(
    PIPES.index, ("scalar", "vector", "MTE2", "MTE3", "MTE1", "cube", "FIX")
)
COPY_PIPES = (MTE2, MTE3, FIX)  # they move bytes between a core and global memory
_SPACE_TABLE = (paths.RUNTIME / "machine/spaces.h").read_text(encoding="utf-8")
_SPACES: tuple[str, ...] = tuple(re.findall(r'\{Space::\w+, CoreKind::\w+, "(\w+)"', _SPACE_TABLE))
MOST_EVENTS = 4 << 20
_EVENT = np.dtype(
    [
        *((name, np.int64) for name in ("count", "meeting")),
        *((name, np.int32) for name in ("element_bytes", "rows", "core", "pipe", "source")),
        ("waits_for", np.int32, len(PIPES)),
    ]
)
_WRITE = np.dtype(
    [
        *((name, np.int64) for name in ("begin", "end", "serial")),
        *((name, np.int32) for name in ("output", "core", "source", "maker")),
    ]
)


class Group(NamedTuple):
    """The cores of one block. They are numbered block by block, and the cube core comes first."""

    cube_cores: int
    vector_cores: int

    @property
    def size(self) -> int:
        return self.cube_cores + self.vector_cores

    def is_cube(self, cores: Any) -> Any:
        return cores % self.size < self.cube_cores


class Source(NamedTuple):
    instruction: str
    line: int  # the author's
    file: str
    helper_line: int  # where that line has called one of ours
    helper_file: str


@dataclass(frozen=True)
class Trace:
    events: np.ndarray  # in each core's own order; `waits_for` has a count of each pipe's instructions
    sources: list[Source]
    group: Group
    peak_bytes: dict[str, int]  # by memory
    results: list[np.ndarray]
    writes: np.ndarray  # to the outputs, in bytes and in their order, if they were asked for

    @property
    def is_cut_short(self) -> bool:
        return max(len(self.events), len(self.writes)) >= MOST_EVENTS


def record(implementation: Implementation, arguments: Sequence[Any], dtype: str, with_writes: bool = False) -> Trace:
    runtime = implementation.library(dtype, "checked").symbols
    runtime.mco_read_trace.restype = ctypes.c_char_p
    runtime.mco_read_writes.restype = ctypes.c_int64
    address, count = ctypes.c_void_p(), ctypes.c_int64()
    group, peaks = (ctypes.c_uint32 * 2)(), (ctypes.c_size_t * len(_SPACES))()
    runtime.mco_start_trace(int(with_writes))
    try:
        with going_on(implementation, dtype):  # so that what is a warning for check does not stop it
            results = array_function(implementation.key)(arguments, None, "checked")
        lines = os.fsdecode(runtime.mco_read_trace(*map(ctypes.byref, (address, count, group, peaks)))).split("\n")
        events = np.empty(count.value, _EVENT)
        ctypes.memmove(events.ctypes.data, address, events.nbytes)
        writes = np.empty(runtime.mco_read_writes(ctypes.byref(address)), _WRITE)
        ctypes.memmove(writes.ctypes.data, address, writes.nbytes)
    finally:
        runtime.mco_end_trace()
    sources = [
        Source(name, int(line), file, int(helper_line), helper_file)
        for name, line, file, helper_line, helper_file in zip(*(lines[at::5] for at in range(5)))
    ]
    arrays = list(results) if isinstance(results, tuple) else [results]
    return Trace(events, sources, Group(*group), dict(zip(_SPACES, peaks)), arrays, writes)
