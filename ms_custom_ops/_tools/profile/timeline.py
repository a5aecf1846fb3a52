"""Shows a schedule: as a file that Perfetto opens, or as a picture."""

from __future__ import annotations

import importlib.util
import json
from pathlib import Path
from typing import Any

import numpy as np

from ms_custom_ops._runtime.trace import CUBE, FIX, MTE1, MTE2, MTE3, PIPES, SCALAR, VECTOR, Group, Source, Trace
from ms_custom_ops._tools.profile.schedule import Schedule

_PLOTTED_COPIES, _PLOTTED_PRODUCTS = 8, 2
_VECTOR_ROWS = {MTE2: "copy in (MTE2)", VECTOR: "vector", MTE3: "copy out (MTE3)", SCALAR: "scalar"}
_CUBE_ROWS = {MTE2: "copy to L1 (MTE2)", MTE1: "load to L0 (MTE1)", CUBE: "Mmad", FIX: "copy out (FIX)"}
_BLUE, _ORANGE, _GREEN = ("#2a6fb0", "#8db8de"), ("#d9822b", "#f0be8a"), ("#3a9152", "#9bd0aa")
_SHADES = {MTE2: _BLUE, VECTOR: _ORANGE, CUBE: _ORANGE, MTE3: _GREEN, FIX: _GREEN, MTE1: ("#7a52a8", "#bfa6dc")}
_GREY = ("#555555", "#aaaaaa")


def write_trace(file: Path, trace: Trace, timed: Schedule) -> None:
    """In the Trace Event format: a process for each core, and a thread for each pipe."""
    events: list[dict[str, Any]] = []
    for core in np.unique(timed.core).tolist():
        name = f"{_core_name(trace.group, core)} (estimate)"
        events.append({"ph": "M", "name": "process_name", "pid": core + 1, "args": {"name": name}})
        for pipe in (*_CUBE_ROWS, MTE3, SCALAR) if trace.group.is_cube(core) else _VECTOR_ROWS:
            name = PIPES[pipe]
            events.append(
                {"ph": "M", "name": "thread_name", "pid": core + 1, "tid": _track(core, pipe), "args": {"name": name}}
            )
    places = list(map(_place, trace.sources))
    # Whole nanoseconds, so that rounding never makes two slices overlap.
    starts, ends = (np.round(each * 1000 / timed.rates.clock) for each in (timed.start, timed.start + timed.cycles))
    columns = (timed.core, trace.events["pipe"], trace.events["source"], starts / 1000, (ends - starts) / 1000)
    for core, pipe, source, start, length in zip(*(each.tolist() for each in columns)):
        where = {"pid": core + 1, "tid": _track(core, pipe), "ts": start, "dur": length}
        events.append({"ph": "X", "name": trace.sources[source].instruction, **where, "args": places[source]})
    file.write_text(json.dumps({"traceEvents": events, "displayTimeUnit": "ns"}, separators=(",", ":")))


def require_plotting() -> None:
    if not importlib.util.find_spec("matplotlib"):
        raise ValueError("--plot needs matplotlib: pip install 'ms_custom_ops[plot]'")


def write_plot(file: Path, trace: Trace, timed: Schedule, title: str) -> None:
    """The first block's cores, until a few tiles have come in. Neighbours have different shades."""
    import matplotlib
    from matplotlib.figure import Figure

    group, pipes = trace.group, trace.events["pipe"]
    first = int(timed.core.min(initial=0)) // group.size * group.size
    marker, count = (FIX, _PLOTTED_PRODUCTS) if group.cube_cores else (MTE2, _PLOTTED_COPIES)
    tiles = np.sort(timed.start[(timed.core == first) & (pipes == marker) & (trace.events["meeting"] == 0)])
    until = tiles[count] if len(tiles) > count else max(timed.end, 1)
    rows = {
        (core, pipe): f"{_core_name(group, core).partition(', ')[2]}: {label}".removeprefix(": ")
        for core in range(first, first + group.size)
        for pipe, label in (_CUBE_ROWS if group.is_cube(core) else _VECTOR_ROWS).items()
        if not (group.cube_cores and pipe == SCALAR)
    }
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "timeline", "font.size": 9}):
        figure = Figure(figsize=(8, 1 + 0.3 * len(rows)), layout="constrained")
        axes = figure.subplots()
        for row, (core, pipe) in enumerate(rows):
            shown = (timed.core == core) & (pipes == pipe) & (timed.start < until)
            spans = np.stack([timed.start[shown], timed.cycles[shown]], 1) / timed.rates.clock
            axes.broken_barh(spans.tolist(), (row - 0.35, 0.7), facecolors=_SHADES.get(pipe, _GREY))
        axes.set_yticks(range(len(rows)), list(rows.values()))
        axes.set(
            xlim=(0, until / timed.rates.clock),
            ylim=(len(rows) - 0.5, -0.5),
            xlabel="estimated microseconds",
        )
        figure.suptitle(title, wrap=True)
        figure.savefig(file, metadata={"Date": None} if file.suffix == ".svg" else None)


def _place(source: Source) -> dict[str, str]:
    helper = {"helper": f"{Path(source.helper_file).name}:{source.helper_line}"} if source.helper_file else {}
    return {"line": f"{Path(source.file).name}:{source.line}", **helper}


def _core_name(group: Group, core: int) -> str:
    if not group.cube_cores:
        return f"core {core}"
    block, place = divmod(core, group.size)
    return f"core {block}, vector {place - 1}" if place else f"core {block}, cube"


def _track(core: int, pipe: int) -> int:
    return 1000 + core * len(PIPES) + pipe
