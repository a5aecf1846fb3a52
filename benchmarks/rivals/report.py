"""Writes the results as JSON, a Markdown table and a chart."""

from __future__ import annotations

import dataclasses
import itertools
import json
import platform
import re
import statistics
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from benchmarks.rivals.contest import Result
from benchmarks.rivals.contestants import OURS, RIVALS
from ms_custom_ops._toolchain import isa

COLUMNS = (*OURS, *RIVALS, "limit")
CHARTED_GROUPS = ("topk", "elementwise")


def write(results: Sequence[Result], threads: int, rounds: int, folder: Path) -> str:
    """Returns the table."""
    machine = _machine(threads, rounds)
    rows = [
        {
            **dataclasses.asdict(result.case),
            "milliseconds": result.milliseconds,
            "best_rival": result.best_rival,
            "speedup": result.speedup,
            "over_limit": result.over_limit,
        }
        for result in results
    ]
    (folder / "results.json").write_text(json.dumps({"machine": machine, "cases": rows}, indent=1) + "\n")
    groups = itertools.groupby(results, lambda result: result.case.group)
    table = "\n\n".join(_table(group, list(members)) for group, members in groups)
    (folder / "results.md").write_text(table + "\n")
    charted = [result for result in results if result.case.group in CHARTED_GROUPS] or results
    _chart(charted, machine).savefig(folder / "speedup.svg", metadata={"Date": None})
    return table


def _machine(threads: int, rounds: int) -> dict[str, Any]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "processor": model[1] if model else platform.machine(),
        "instruction_set": isa.chosen().name,
        "threads": threads,
        "rounds": rounds,
        "versions": {name: metadata.version(name) for name in ("mindspore", "numpy", "onnxruntime", "torch")},
    }


def _table(group: str, results: Sequence[Result]) -> str:
    lines = [
        f"| {group}, ms | {' | '.join(COLUMNS)} | speed-up | ours / limit |",
        "|---|" + "--:|" * (len(COLUMNS) + 2),
    ]
    for result in results:
        times = [_rounded(result.milliseconds[name]) if name in result.milliseconds else "" for name in COLUMNS]
        lines.append(
            f"| {result.case.label} | {' | '.join(times)} | **{result.speedup:.2f}** | {result.over_limit:.2f} |"
        )
    mean = statistics.geometric_mean(result.speedup for result in results)
    return "\n".join([*lines, f"| geometric mean |{' |' * len(COLUMNS)} **{mean:.2f}** | |"])


def _rounded(milliseconds: float) -> str:
    return f"{milliseconds:.0f}" if milliseconds >= 100 else f"{milliseconds:#.3g}"


def _chart(results: Sequence[Result], machine: dict[str, Any]) -> Figure:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "speedup", "font.size": 9})
    figure = Figure(figsize=(8, 1.1 + 0.27 * len(results)), layout="constrained")
    axes = figure.subplots()
    speedups = [result.speedup for result in results]
    colours = ["#2a6fb0" if speedup >= 1 else "#c0392b" for speedup in speedups]
    bars = axes.barh([result.case.label for result in results], speedups, color=colours)
    axes.bar_label(bars, [f"{result.speedup:.1f}x {result.best_rival}" for result in results], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xlim=(0, max(speedups) * 1.3), xlabel="times as fast as the best rival, which is named")
    axes.set_title(f"On a CPU: {machine['processor']}, {machine['instruction_set']}, {machine['threads']} threads")
    axes.invert_yaxis()
    axes.margins(y=0.02)
    axes.spines[["top", "right"]].set_visible(False)
    return figure
