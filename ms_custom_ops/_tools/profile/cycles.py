"""How long each instruction keeps its pipe busy, and how much later its result is there."""

from __future__ import annotations

import numpy as np

from ms_custom_ops._runtime.trace import COPY_PIPES, CUBE, FIX, MTE1, VECTOR, Trace
from ms_custom_ops._tools.profile.rates import Rates


def cycles_of(trace: Trace, rates: Rates, block_count: int, least_bytes: int) -> np.ndarray:
    """`block_count` is how many can run at once."""
    events = trace.events
    counts, sizes, pipes = events["count"].astype(np.float64), events["element_bytes"], events["pipe"]
    known = np.array([rates.vector.get(each.instruction, (0, 0)) for each in trace.sources], np.float64).reshape(-1, 2)
    rate = known[events["source"], (sizes > 2).astype(int)]
    rate = np.where(rate > 0, rate, rates.other_vector / np.maximum(sizes, 1))
    choices: list[tuple[np.ndarray, np.ndarray | float]] = [
        (events["meeting"] != 0, 1),
        (np.isin(pipes, COPY_PIPES), _copying(trace, rates, block_count, least_bytes)),
        (pipes == VECTOR, np.ceil(counts / rate) + rates.vector_start),
        (pipes == MTE1, counts * sizes / rates.load + rates.load_start),
        (pipes == CUBE, counts),
        ((sizes > 0) & (counts > 0), rates.global_scalar),
    ]
    return np.select([condition for condition, _ in choices], [cycles for _, cycles in choices], 1.0)


def latencies_of(trace: Trace, rates: Rates) -> np.ndarray:
    events = trace.events
    is_vector_copy = np.isin(events["pipe"], COPY_PIPES) & ~trace.group.is_cube(events["core"])
    latency = np.select([is_vector_copy, events["pipe"] == CUBE], [rates.copy_latency, rates.mmad_latency], 0.0)
    return np.where(events["meeting"] == 0, latency, 0.0)


def _copying(trace: Trace, rates: Rates, block_count: int, least_bytes: int) -> np.ndarray:
    """The busy cores of each kind share the bandwidth equally."""
    events, group = trace.events, trace.group
    counts, on_cube = events["count"].astype(np.float64), group.is_cube(events["core"])
    is_copy = np.isin(events["pipe"], COPY_PIPES) & (counts > 0)
    # Whatever is moved beyond the tensors themselves, such as a second pass, is taken to be served by the L2 cache.
    cached = max(1 - least_bytes / max(counts[is_copy].sum(), 1), 0)

    def per_byte(is_own: np.ndarray, cores_in_block: int, core_l2: float) -> float:
        busy_cores = min(len(np.unique(events["core"][is_copy & is_own])), block_count * cores_in_block) or 1
        memory = min(rates.memory / rates.clock / busy_cores, rates.core_memory)
        return (1 - cached) / memory + cached / min(rates.l2 / rates.clock / busy_cores, core_l2)

    least = np.where(events["pipe"] == FIX, counts / rates.fixpipe, events["rows"] * rates.cube_copy_row)
    cube = np.maximum(counts * per_byte(on_cube, group.cube_cores, rates.cube_l2), least + rates.cube_copy_start)
    return np.where(on_cube, cube, counts * per_byte(~on_cube, group.vector_cores, rates.core_l2))
