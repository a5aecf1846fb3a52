"""Times a feed-forward block of Llama-7B's width on this CPU, with fused_silu and with MindSpore's silu and add."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import nn, ops

import ms_custom_ops as mco
from benchmarks.built_ins import Graph, silu_then_add

WIDTH, HIDDEN = 4096, 11008
TOKEN_COUNTS = (1, 16, 128, 512)
ROUNDS, TURN_SECONDS = 9, 0.1
ACTIVATIONS = (mco.fused_silu, silu_then_add)


class FeedForward(nn.Cell):
    """down(silu(gate(x)) + up(x)). A Llama multiplies where this adds; that is swiglu."""

    def __init__(self, activation: Callable[..., Any], weights: Sequence[ms.Parameter]) -> None:
        super().__init__()
        self.activation, self.project = activation, ops.MatMul(transpose_b=True)
        self.gate, self.up, self.down = weights

    def construct(self, x: ms.Tensor) -> ms.Tensor:
        return self.project(self.activation(self.project(x, self.gate), self.project(x, self.up)), self.down)


def turn(cell: nn.Cell, inputs: Sequence[ms.Tensor]) -> float:
    """The median time of a call, in milliseconds."""
    times: list[float] = []
    while sum(times) < TURN_SECONDS:
        start = time.perf_counter()
        cell(*inputs).asnumpy()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def contest(label: str, cells: Sequence[nn.Cell], arrays: Sequence[np.ndarray], expected: np.ndarray) -> str:
    """Verifies the fused and the unfused cell, times them in turns, and gives a row of the table."""
    inputs = [ms.Tensor(each) for each in arrays]
    for cell in cells:
        np.testing.assert_allclose(cell(*inputs).asnumpy(), expected, rtol=1e-4, atol=1e-4)
    fused, unfused = np.array([[turn(cell, inputs) for cell in cells] for _ in range(ROUNDS)]).T
    ratios = unfused / fused
    return (
        f"| {label} | {np.median(fused):.4g} | {np.median(unfused):.4g} "
        f"| {np.median(ratios):.2f} ({ratios.min():.2f} to {ratios.max():.2f}) |"
    )


def main() -> None:
    ms.set_context(mode=ms.GRAPH_MODE)
    random = np.random.default_rng(0)
    shapes = (HIDDEN, WIDTH), (HIDDEN, WIDTH), (WIDTH, HIDDEN)
    gate, up, down = (random.standard_normal(shape, np.float32) * shape[1] ** -0.5 for shape in shapes)
    weights = [ms.Parameter(ms.Tensor(each), requires_grad=False) for each in (gate, up, down)]
    blocks, alone = [FeedForward(each, weights) for each in ACTIVATIONS], [Graph(each) for each in ACTIVATIONS]

    print(
        f"Random float32 weights, {WIDTH} x {HIDDEN}, in graph mode: the median (and range) of {ROUNDS} turns each.\n"
    )
    print("| tokens | part | fused, ms | unfused, ms | times as fast |\n|--:|---|--:|--:|--:|")
    for count in TOKEN_COUNTS:
        x = random.standard_normal((count, WIDTH), np.float32)
        gated, residual = x @ gate.T, x @ up.T
        hidden = gated / (1 + np.exp(-gated)) + residual
        print(contest(f"{count} | whole block", blocks, [x], hidden @ down.T), flush=True)
        print(contest(f"{count} | activation alone", alone, [gated, residual], hidden), flush=True)


if __name__ == "__main__":
    main()
