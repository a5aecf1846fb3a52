"""Sums up a launch: what it did, and where rates are published an estimate of how long it would take."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._runtime.trace import (
    COPY_PIPES,
    CUBE,
    FIX,
    MOST_EVENTS,
    MTE1,
    MTE2,
    MTE3,
    PIPES,
    SCALAR,
    VECTOR,
    Trace,
    record,
)
from ms_custom_ops._spec import Case, Spec
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._tools.profile.rates import rates_of
from ms_custom_ops._tools.profile.schedule import Schedule, schedule
from ms_custom_ops._tools.verify.forms import flat_for
from ms_custom_ops._tools.verify.inputs import case_arguments

_LINES_SHOWN, _HELPERS_SHOWN = 8, 4
_BUSY_ENOUGH = 0.9  # of the time, for a pipe to be called the bound


@dataclass(frozen=True)
class Profile:
    report: dict[str, Any]
    trace: Trace
    schedule: Schedule | None  # None for a SoC with no published rates


def profile(spec: Spec, case: Case, dtype: str, rules: Rules) -> Profile:
    operator = flat_for(Implementation(spec, rules), case)
    arguments = case_arguments(operator, case, dtype)
    trace = record(operator, arguments, dtype)
    if trace.is_cut_short:
        raise ValueError(f"{spec.name} runs more than the limit of {MOST_EVENTS} instructions; profile a smaller shape")
    events, group = trace.events, trace.group
    cores = rules.target.cores["cube" if group.cube_cores else "vector"]
    least = sum(each.nbytes for each in (*arguments, *trace.results) if isinstance(each, np.ndarray))
    is_scalar = events["pipe"] == SCALAR
    is_copy = np.isin(events["pipe"], COPY_PIPES) & (events["meeting"] == 0)
    pipes = range(len(PIPES)) if group.cube_cores else (SCALAR, VECTOR, MTE2, MTE3)
    moved = events["count"][is_copy].sum() + (events["count"] * events["element_bytes"])[is_scalar].sum()
    least -= _spared_bytes(operator.spec, trace)
    report: dict[str, Any] = {
        "operator": spec.name,
        "dtype": dtype,
        "shapes": dict(case.shapes),
        "soc": rules.soc,
        "notes": rules.notes_on(spec),
        "cores": cores,
        "cores_used": min(len(np.unique(events["core"][is_copy] // group.size)), cores),
        "instructions": {PIPES[pipe]: int(np.count_nonzero(events["pipe"] == pipe)) for pipe in pipes},
        "bytes_moved": int(moved),
        "least_bytes": least,
        "peak_ub_bytes": trace.peak_bytes["UB"],
        "estimated_us": None,
    }
    if group.cube_cores:
        report["vector_cores_each"] = group.vector_cores
        report["peak_bytes"] = {name: size for name, size in trace.peak_bytes.items() if size}
    rates = rates_of(rules.target)
    timed = schedule(trace, rates, cores, least) if rates else None
    if timed:
        report.update(_estimates(trace, timed, cores, least))
    report["lines"] = _costliest_lines(trace, timed)
    return Profile(report, trace, timed)


def _estimates(trace: Trace, timed: Schedule, cores: int, least_bytes: int) -> dict[str, Any]:
    """The pipes are those of the block that ends last."""
    ends, rates, group = np.zeros(cores), timed.rates, trace.group
    np.maximum.at(ends, timed.core // group.size, timed.start + timed.cycles)
    shares = [_busy_shares(trace, timed, int(ends.argmax()) * group.size + place) for place in range(group.size)]
    busy, loads = {}, {}
    if group.cube_cores:
        cube = shares.pop(0)
        busy = {"L1 in": cube[MTE2], **{PIPES[pipe]: cube[pipe] for pipe in (MTE1, CUBE, FIX)}}
        loads = {"cube": cube[CUBE], "L1": cube[MTE2] + cube[MTE3], "MTE1": cube[MTE1], "FIX": cube[FIX]}
    if shares:
        vector = np.max(shares, 0)
        busy |= {PIPES[pipe]: vector[pipe] for pipe in (SCALAR, VECTOR, MTE2, MTE3)}
        loads |= {"memory": vector[MTE2] + vector[MTE3], "vector": vector[VECTOR], "scalar": vector[SCALAR]}
    bound = max(loads, key=loads.__getitem__) if max(loads.values()) >= _BUSY_ENOUGH else "waiting"
    time = rates.launch + timed.end / rates.clock
    estimates = {
        "estimated_us": time,
        "estimated_memory_limit_us": rates.memory_limit_us(least_bytes),
        "estimated_bound": "launch" if timed.end / rates.clock < rates.launch else bound,
        "estimated_busy": {name: float(share) for name, share in busy.items()},
        "estimated_balance": float(ends.mean() / max(ends.max(), 1)),
    }
    if group.cube_cores:
        steps = trace.events["count"][trace.events["pipe"] == CUBE].sum()
        estimates["estimated_share_of_cube_peak"] = float(steps / (cores * time * rates.clock))
    return estimates


def _busy_shares(trace: Trace, timed: Schedule, core: int) -> np.ndarray:
    own = timed.core == core
    busy = np.bincount(trace.events["pipe"][own], timed.cycles[own], len(PIPES)).astype(np.float64)
    busy[SCALAR] += timed.rates.issue * np.count_nonzero(own)
    return busy / max(timed.end, 1)


def _spared_bytes(flat: Spec, trace: Trace) -> int:
    """What is updated in place is both an input and a result, but only what is copied into it has to move."""
    updated = sum(result.nbytes for output, result in zip(flat.outputs, trace.results) if output.is_in_place)
    others = sum(result.nbytes for result in trace.results) - updated
    written = int(trace.events["count"][trace.events["pipe"] == MTE3].sum()) - others
    return 2 * updated - min(max(written, 0), updated)


def _costliest_lines(trace: Trace, timed: Schedule | None) -> list[dict[str, Any]]:
    """The author's, by their share of all pipes' cycles, or without a schedule by how often they ran.

    One that calls our helpers has the costliest lines of those as `helpers`.
    """
    calls = np.bincount(trace.events["source"], minlength=len(trace.sources))
    cost = np.bincount(trace.events["source"], timed.cycles, len(trace.sources)) if timed else calls

    def ranked(places: dict[tuple[str, int], list[int]]) -> list[tuple[dict[str, Any], list[int]]]:
        entries = []
        for (file, line), own in sorted(places.items(), key=lambda item: -cost[item[1]].sum()):
            names = dict.fromkeys(trace.sources[at].instruction for at in sorted(own, key=lambda at: -cost[at]))
            entry = {"instruction": ", ".join(names), "line": line, "file": file, "calls": int(calls[own].sum())}
            entries.append((entry | ({"estimated_share": cost[own].sum() / max(cost.sum(), 1)} if timed else {}), own))
        return entries

    lines = defaultdict(list)
    for at, source in enumerate(trace.sources):
        lines[source.file, source.line].append(at)
    report = []
    for entry, own in ranked(lines)[:_LINES_SHOWN]:
        helpers = defaultdict(list)
        for at in own:
            if trace.sources[at].helper_file:
                helpers[trace.sources[at].helper_file, trace.sources[at].helper_line].append(at)
        report.append({**entry, "helpers": [each for each, _ in ranked(helpers)[:_HELPERS_SHOWN]]})
    return report
