"""Times the operators beside MindSpore's own CPU operators, and measures what a call costs."""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import nn, ops

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp

ROUNDS, TURN_SECONDS = 5, 0.1

# In a process of its own, since the peak never goes down. It prints MiB beyond the input and the output.
MEMORY_PROBE = """
import re, sys, numpy as np, ms_custom_ops.numpy as mnp
name, count, dtype = sys.argv[1], int(sys.argv[2]), np.float16
def call(x, y):
    mnp.topk(x.reshape(-1, 32000), 1024, out=y) if name == "topk" else mnp.fused_silu(x, x, out=y)
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
def arrays(count):
    x = np.ones(count, dtype)
    x[::3] = 2
    shape = (count // 32000, 1024)
    return x, (np.ones(shape, dtype), np.ones(shape, np.int32)) if name == "topk" else np.ones_like(x)
call(*arrays(32000))
x, y = arrays(count)
before = peak()
call(x, y)
print((peak() - before) / 1024)
"""


class Graph(nn.Cell):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.function = function

    def construct(self, *inputs: Any) -> Any:
        return self.function(*inputs)


def silu_then_add(x: ms.Tensor, residual: ms.Tensor) -> ms.Tensor:
    return ops.silu(x) + residual


def first_array(results: Any) -> np.ndarray:
    """It waits for the result. On a device that includes a copy to the host, for every contestant."""
    first = results[0] if isinstance(results, tuple) else results
    return first if isinstance(first, np.ndarray) else first.asnumpy()


def seconds_in_turns(functions: list[Callable[..., Any]], inputs: list[Any], burst: int = 1) -> list[float]:
    """Each function's best median. A burst of calls is waited for once, as in a program."""
    expected = first_array(functions[-1](*inputs))
    best = []
    for function in functions:
        np.testing.assert_allclose(first_array(function(*inputs)), expected, rtol=1e-2, atol=1e-2)
        best.append(float("inf"))
    for _ in range(ROUNDS):
        for at, function in enumerate(functions):
            times: list[float] = []
            while sum(times) < TURN_SECONDS:
                start = time.perf_counter()
                for _ in range(burst):
                    results = function(*inputs)
                first_array(results)
                times.append(time.perf_counter() - start)
            best[at] = min(best[at], statistics.median(times) / burst)
    return best


def noise(shape: tuple[int, ...], dtype: Any = np.float32) -> ms.Tensor:
    return ms.Tensor(np.random.default_rng(0).standard_normal(shape, np.float32).astype(dtype))


def print_table(heading: str, unit: float, rows: list[tuple[str, list[float]]]) -> None:
    print(f"| {heading} | ours | built-in | times as fast |\n|---|--:|--:|--:|")
    for label, (ours, built_in) in rows:
        print(f"| {label} | {ours / unit:.3g} | {built_in / unit:.4g} | {built_in / ours:.1f} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.built_ins", description=__doc__)
    parser.add_argument("--device", choices=("CPU", "Ascend"), default="CPU")
    ms.set_device(device := parser.parse_args().device)
    wide, small = (4096, 11008), noise((4, 8))
    large = [
        ("topk float32 128 x 1000, k 5", mco.topk, ops.topk, [noise((128, 1000)), 5]),
        ("fused_silu float16 4096 x 11008", mco.fused_silu, silu_then_add, [noise(wide, np.float16)] * 2),
        ("sigmoid float32 4096 x 11008", mco.sigmoid, ops.sigmoid, [noise(wide)]),
    ]
    tiny = [
        ("topk 4 x 8, k 2", mco.topk, ops.topk, [small, 2]),
        ("fused_silu 4 x 8", mco.fused_silu, silu_then_add, [small, small]),
        ("sigmoid 4 x 8", mco.sigmoid, ops.sigmoid, [small]),
    ]
    ms.set_context(mode=ms.GRAPH_MODE)
    rows = [(label, seconds_in_turns([Graph(a), Graph(b)], inputs)) for label, a, b, inputs in large]
    print_table("graph mode, ms", 1e-3, rows)
    ms.set_context(mode=ms.PYNATIVE_MODE)
    print_table("PyNative mode, ms", 1e-3, [(label, seconds_in_turns([a, b], inputs)) for label, a, b, inputs in large])
    rows = [(label, seconds_in_turns([a, b], inputs, 200)) for label, a, b, inputs in tiny]
    print_table("PyNative mode, µs", 1e-6, rows)

    if device == "CPU":
        print_costs_on_arrays(small.asnumpy())


def print_costs_on_arrays(x: np.ndarray) -> None:
    print("| ms_custom_ops.numpy, 4 x 8 | µs |\n|---|--:|")
    for function, inputs in ((mnp.topk, [x, 2]), (mnp.fused_silu, [x, x]), (mnp.sigmoid, [x])):
        print(f"| {function.__name__} | {seconds_in_turns([function], inputs, 200)[0] * 1e6:.1f} |")

    counts = [32000 * rows for rows in (100, 1000, 10000)]
    print(f"\n| MiB beyond inputs and outputs, by elements | {' | '.join(f'{count:,}' for count in counts)} |")
    print("|---|--:|--:|--:|")
    for name in ("fused_silu", "topk"):
        peaks = [subprocess.check_output([sys.executable, "-c", MEMORY_PROBE, name, str(count)]) for count in counts]
        print(f"| {name} | {' | '.join(f'{float(peak):.1f}' for peak in peaks)} |")


if __name__ == "__main__":
    main()
