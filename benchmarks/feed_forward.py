"""Times a feed-forward block of Llama-7B's width on this CPU: with `linear`, and with MindSpore's own operators."""

from __future__ import annotations

import statistics
import time
from collections.abc import Sequence
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import nn, ops

import ms_custom_ops as mco

WIDTH, HIDDEN = 4096, 11008
TOKEN_COUNTS = (1, 16, 128, 512)
ROUNDS, TURN_SECONDS = 5, 0.1


class FeedForward(nn.Cell):
    """down(silu(gate(x)) + up(x)) + x. A Llama multiplies where this first adds; that is swiglu."""

    def __init__(self, weights: Sequence[np.ndarray], dtype: Any) -> None:
        super().__init__()
        self.gate, self.up, self.down = (ms.Parameter(ms.Tensor(each, dtype), requires_grad=False) for each in weights)


class Fused(FeedForward):
    def construct(self, x: ms.Tensor) -> ms.Tensor:
        hidden = mco.linear(x, self.gate, residual=mco.linear(x, self.up), activation="silu")
        return mco.linear(hidden, self.down, residual=x)


class Unfused(FeedForward):
    """The same products, with the rest apart."""

    def construct(self, x: ms.Tensor) -> ms.Tensor:
        return mco.linear(ops.silu(mco.linear(x, self.gate)) + mco.linear(x, self.up), self.down) + x


class BuiltIn(FeedForward):
    def construct(self, x: ms.Tensor) -> ms.Tensor:
        project = ops.MatMul(transpose_b=True)
        return project(ops.silu(project(x, self.gate)) + project(x, self.up), self.down) + x


def turn(cell: nn.Cell, x: ms.Tensor) -> float:
    """The median time of a call, in milliseconds."""
    times: list[float] = []
    while sum(times) < TURN_SECONDS:
        start = time.perf_counter()
        cell(x).asnumpy()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def contest(cells: Sequence[nn.Cell], x: np.ndarray, expected: np.ndarray) -> str:
    """Verifies the cells, times them in turns, and gives a row of the table. Each is compared with the last."""
    calls = [(cell, ms.Tensor(x, cell.gate.dtype)) for cell in cells]
    for cell, tensor in calls:
        bound = 1e-4 if tensor.dtype == ms.float32 else 0.05
        np.testing.assert_allclose(cell(tensor).astype(ms.float32).asnumpy(), expected, rtol=bound, atol=bound)
    *ours, built_in = np.array([[turn(*call) for call in calls] for _ in range(ROUNDS)]).T
    figures = [f"{np.median(times):.4g} ({np.median(built_in / times):.2f})" for times in ours]
    return f"| {len(x)} | {' | '.join(figures)} | {np.median(built_in):.4g} |"


def main() -> None:
    ms.set_context(mode=ms.GRAPH_MODE)
    random = np.random.default_rng(0)
    shapes = (HIDDEN, WIDTH), (HIDDEN, WIDTH), (WIDTH, HIDDEN)
    gate, up, down = weights = [random.standard_normal(shape, np.float32) * shape[1] ** -0.5 for shape in shapes]
    cells = {
        "fused, bfloat16": Fused(weights, ms.bfloat16),
        "fused": Fused(weights, ms.float32),
        "unfused": Unfused(weights, ms.float32),
        "built-in": BuiltIn(weights, ms.float32),
    }
    print(f"Random weights of {WIDTH} x {HIDDEN} in graph mode, float32 unless it says otherwise.")
    print(f"The median of {ROUNDS} turns in ms (and times as fast as the built-in operators).\n")
    print(f"| tokens | {' | '.join(cells)} |\n|{'--:|' * (len(cells) + 1)}")
    for count in TOKEN_COUNTS:
        x = random.standard_normal((count, WIDTH), np.float32)
        gated = x @ gate.T
        expected = (gated / (1 + np.exp(-gated)) + x @ up.T) @ down.T + x
        print(contest(list(cells.values()), x, expected), flush=True)


if __name__ == "__main__":
    main()
