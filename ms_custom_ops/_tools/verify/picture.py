"""Draws where the errors of a run lie."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from ms_custom_ops._runtime.trace import Trace
from ms_custom_ops._tools.verify.outcome import Outcome

_MOST_CELLS = 256  # along a side, so that each is wider than a pixel
_LEVELS = {
    "exact": (0, "#ffffff"),
    "within half the bound": (0.5, "#e3e8ee"),
    "within the bound": (1, "#b4c2d2"),
    "up to 4 times it": (4, "#f5b041"),
    "up to 1000 times": (1000, "#e4572e"),
    "more, or not finite": (math.inf, "#7b1020"),
}


def write_picture(file: Path, outcome: Outcome, title: str) -> None:
    """For each output a map of its rows and columns, and the wrong elements of each block if it has any."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    shown = {at: each for at, each in enumerate(outcome.shares) if each is not None and each.size}
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "errors", "font.size": 9}):
        figure = Figure(figsize=(9, 0.8 + 3 * max(len(shown), 1)), layout="constrained")
        figure.suptitle(title if shown else f"{title}: there is no result to compare")
        grid = figure.add_gridspec(max(len(shown), 1), 4)
        for row, (output, shares) in enumerate(shown.items()):
            writers = outcome.writers(output) if shares.max() > 1 else None
            axes = figure.add_subplot(grid[row, : 4 if writers is None else 3])
            _draw_map(axes, outcome.operator.spec.outputs[output].name, shares)
            if outcome.trace and writers is not None:
                _draw_blocks(figure.add_subplot(grid[row, 3]), shares.reshape(-1) > 1, writers, outcome.trace)
        if shown:
            keys = [Patch(facecolor=colour, edgecolor="grey", label=name) for name, (_, colour) in _LEVELS.items()]
            figure.axes[0].legend(handles=keys, loc="lower left", bbox_to_anchor=(0, 1.1), ncols=3, frameon=False)
        figure.savefig(file, metadata={"Date": None} if file.suffix == ".svg" else None)


def _draw_map(axes: Any, name: str, shares: np.ndarray) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.ticker import MaxNLocator

    is_folded = shares.size > _MOST_CELLS and shares.size == max(shares.shape)
    width = 1 << math.ceil(math.log2(shares.size) / 2) if is_folded else (shares.shape or (1,))[-1]
    cells = np.append(shares, np.zeros(-shares.size % width, shares.dtype)).reshape(-1, width)
    height = len(cells)
    for axis, size in enumerate(cells.shape):  # a cell shows its worst element, so that none is lost
        cells = np.maximum.reduceat(cells, np.linspace(0, size, min(size, _MOST_CELLS), False).astype(int), axis)
    limits, colours = zip(*_LEVELS.values())
    axes.imshow(
        np.searchsorted(limits, cells),
        cmap=ListedColormap(colours),
        vmin=-0.5,
        vmax=len(limits) - 0.5,
        aspect="auto",
        interpolation="none",
        extent=(-0.5, width - 0.5, height - 0.5, -0.5),
    )
    axes.spines[:].set_position(("outward", 3))  # or they would hide the last column
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(
        title=f"{name}: {np.count_nonzero(shares > 1):,} of {shares.size:,} elements are wrong",
        xlabel=f"element % {width}" if is_folded else "column",
        ylabel=f"element // {width}" if is_folded else "row",
    )


def _draw_blocks(axes: Any, wrong: np.ndarray, writers: np.ndarray, trace: Trace) -> None:
    from matplotlib.ticker import MaxNLocator

    blocks = trace.writes["core"][writers[writers >= 0]] // trace.group.size
    shares = 100 * np.bincount(blocks, wrong[writers >= 0]) / np.maximum(np.bincount(blocks), 1)
    axes.barh(range(len(shares)), shares, color="#e4572e")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="% wrong", ylabel="block", ylim=(max(len(shares), 1) - 0.5, -0.5))
