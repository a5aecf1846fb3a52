"""The limits of a case: the time to move its bytes, and for a 16-bit type the time to issue its arithmetic."""

from __future__ import annotations

import ctypes
import functools
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.rivals.cases import Case
from ms_custom_ops._base import paths
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.compiler import find_compiler, run_compiler

# For each operator, and then for its gradient: the full-size tensors that are read and written, and the multiplies and
# other instructions that our method takes for a vector of floats with AVX-512, without the conversions.
_WORK: dict[str, tuple[tuple[int, int, int, int], ...]] = {
    "topk": ((1, 0, 0, 0),),
    "sigmoid": ((1, 1, 7, 5), (2, 1, 9, 5)),
    "fused_silu": ((2, 1, 8, 6), (2, 1, 10, 9)),
    "swiglu": ((2, 1, 9, 6), (3, 2, 13, 9)),
    "add_rms_norm": ((2, 2, 3, 1), (4, 1, 8, 2)),
}


def instructions(case: Case) -> tuple[int, int]:
    """The multiplies and the others for each vector, with one to convert each tensor. None but for a 16-bit float."""
    sources, targets, multiplies, others = _WORK[case.operator][case.is_gradient]
    if not multiplies or case.dtype == "float32":
        return 0, 0
    return multiplies, others + sources + targets


def limits(case: Case, inputs: Sequence[np.ndarray], threads: int) -> list[tuple[str, Callable[[], Any]]]:
    """Bytes are moved with stores through the cache and past it, and the faster counts."""
    sources, targets, *_ = _WORK[case.operator][case.is_gradient]
    library, size = _library(sources, targets, *instructions(case)), inputs[0].nbytes
    arrays = [each for each in inputs if each.shape == case.shape][:sources] + [_aligned(size) for _ in range(targets)]
    pointers = (ctypes.c_void_p * len(arrays))(*(each.ctypes.data for each in arrays))

    def move(streams: int, _kept_alive: Any = arrays) -> None:
        library.move_bytes(pointers, ctypes.c_size_t(size), streams, threads)

    def issue() -> None:
        library.issue(ctypes.c_size_t(case.element_count), ctypes.c_float(0.5), threads)

    runs: list[tuple[str, Callable[[], Any]]] = [("bytes", functools.partial(move, 0))]
    runs += [("bytes", functools.partial(move, 1))] if targets else []
    runs += [("arithmetic", issue)] if any(instructions(case)) else []
    return runs


def one_read(array: np.ndarray, threads: int) -> Callable[[], Any]:
    library, pointers = _library(1, 0, 0, 0), (ctypes.c_void_p * 1)(array.ctypes.data)
    return lambda: library.move_bytes(pointers, ctypes.c_size_t(array.nbytes), 0, threads)


def multiply_adds(count: int, threads: int) -> Callable[[], Any]:
    """Of floats, in full vectors."""
    library = _library(1, 0, 1, 0)
    return lambda: library.issue(ctypes.c_size_t(count), ctypes.c_float(0.5), threads)


def _aligned(size: int) -> np.ndarray:
    memory = np.empty(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :]


@functools.cache
def _library(*counts: int) -> ctypes.CDLL:
    flags = ["-std=c++17", "-O3", "-shared", "-fPIC", "-fopenmp", *isa.chosen().flags, f"-I{paths.RUNTIME}"]
    flags += [f"-D{name}={count}" for name, count in zip(("SOURCES", "TARGETS", "MULTIPLIES", "OTHERS"), counts)]
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/limit.so"
        run_compiler([*find_compiler(), *flags, str(Path(__file__).with_suffix(".cpp")), "-o", library])
        return ctypes.CDLL(library)
