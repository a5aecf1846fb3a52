"""Verifies each contestant's result, and then times them in turns."""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.rivals import gradients
from benchmarks.rivals.cases import EPS, Case
from benchmarks.rivals.contestants import OURS, RIVALS, unheld
from benchmarks.rivals.limit import limits
from ms_custom_ops._base.dtypes import DTYPES, widen_bfloat16
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._tools.verify.accuracy import measure

TURN_SECONDS = 0.025
LONGEST_PAUSE_SECONDS = 0.1  # onnxruntime's threads spin for about 0.05, and OpenMP's for 0.005
MOST_QUEUED_SHARE = 0.25  # of a turn
PATIENCE_SECONDS = 3
HOPELESS = 3  # a rival that takes this many times as long as another gets no more turns
VERIFIED_ELEMENTS = 1 << 20  # from the rows at both ends and evenly between; the goldens are slow

Verify = Callable[[str, Sequence[np.ndarray]], None]


@dataclass(frozen=True)
class Result:
    case: Case
    milliseconds: dict[str, float]

    @property
    def best_rival(self) -> str:
        return min((name for name in RIVALS if name in self.milliseconds), key=self.milliseconds.__getitem__)

    @property
    def speedup(self) -> float:
        return self.milliseconds[self.best_rival] / self.milliseconds["ours"]

    @property
    def like_speedup(self) -> float:
        """Against the rivals that use our instruction set."""
        rivals = (each for name, each in self.milliseconds.items() if name in RIVALS and name not in unheld())
        return min(rivals) / self.milliseconds["ours"]

    @property
    def over_limit(self) -> float:
        return self.milliseconds["ours"] / max(self.milliseconds["bytes"], self.milliseconds.get("arithmetic", 0))


def hold(case: Case, threads: int, rounds: int) -> Result:
    torch.set_num_threads(threads)
    inputs = case.inputs()
    verify = _gradient_verifier(case, inputs) if case.is_gradient else _verifier(case, inputs)
    runs = []
    for name, contestant in (gradients.CONTESTANTS if case.is_gradient else OURS | RIVALS).items():
        if entry := contestant(case, inputs, threads):
            verify(name, entry.arrays(entry.run()))
            runs.append((name, entry.run))
    runs += limits(case, inputs, threads)
    best: dict[str, float] = {}
    for _ in range(rounds):
        for name, run in runs:
            best[name] = min(best.get(name, np.inf), turn(run))
        lead = min(best[name] for name in RIVALS if name in best and name not in unheld())
        runs = [(name, run) for name, run in runs if name not in RIVALS or best[name] < HOPELESS * lead]
    return Result(case, best)


def turn(run: Callable[[], Any]) -> float:
    """The median time of a call, in milliseconds.

    While anything else takes a CPU, a call that spins for its threads lasts a whole time slice. So a turn in which the
    caller had to queue is taken again.
    """
    deadline = time.perf_counter() + PATIENCE_SECONDS
    while True:
        _await_idle_threads()
        queued, times = _seconds_queued(), _time_calls(run)
        if _seconds_queued() - queued < MOST_QUEUED_SHARE * sum(times):
            break
        if time.perf_counter() > deadline:
            print("warning: a turn had to share its CPUs, so its time is too long", file=sys.stderr)
            break
    return statistics.median(times[1:]) * 1e3  # the first wakes the threads and warms the caches


def _time_calls(run: Callable[[], Any]) -> list[float]:
    times: list[float] = []
    while len(times) < 2 or sum(times) < TURN_SECONDS:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return times


def _seconds_queued() -> float:
    """How long this thread has been ready to run, but without a CPU."""
    return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9


def _await_idle_threads() -> None:
    """The last contestant's threads spin for a while, and would take a core from the next."""
    deadline = time.perf_counter() + LONGEST_PAUSE_SECONDS
    while sum(map(_is_running, Path("/proc/self/task").iterdir())) > 1 and time.perf_counter() < deadline:
        time.sleep(0.002)


def _is_running(thread: Path) -> bool:
    try:
        return (thread / "stat").read_text().rpartition(") ")[2].startswith("R")
    except OSError:  # it has ended
        return False


def _sampler(case: Case) -> Callable[[np.ndarray], np.ndarray]:
    row_count = case.element_count // case.shape[case.dim]
    chosen = np.linspace(0, row_count - 1, min(row_count, VERIFIED_ELEMENTS // case.shape[case.dim] + 1)).astype(int)
    return lambda array: array if array.ndim == 1 else np.moveaxis(array, case.dim, -1)[chosen]


def _loose_bound(dtype: str) -> float:
    return max(2.0 ** (2 - (DTYPES[dtype].mantissa_bits or 0)), 1e-5)


def _gradient_verifier(case: Case, inputs: Sequence[np.ndarray]) -> Verify:
    """All are held loosely to torch's autograd in float32, since their sums are in different orders."""
    sample = np.asarray if case.operator == "add_rms_norm" else _sampler(case)  # the weight's gradient needs every row
    exact = gradients.reference(case, [sample(each) for each in inputs])

    def verify(name: str, results: Sequence[np.ndarray]) -> None:
        for at, wanted in enumerate(exact):
            error = np.abs(widen_bfloat16(sample(results[at])) - wanted).max()
            if not error <= _loose_bound(case.dtype) * np.abs(wanted).max():
                raise RuntimeError(f"{name} is wrong on {case.label}")

    return verify


def _verifier(case: Case, inputs: Sequence[np.ndarray]) -> Verify:
    """We are held to op.yaml's tolerance. Rivals may break ties as they like, and round more often."""
    sample = _sampler(case)
    operator, rows = builtin(case.operator), [sample(each) for each in inputs]
    arguments = ([*rows, case.k], [-1, True, True]) if case.operator == "topk" else (rows, [EPS])
    exact = operator.golden.results(*arguments)
    magnitude = (operator.golden.magnitudes(*arguments) or [None])[0]

    def verify(name: str, results: Sequence[np.ndarray]) -> None:
        results = [sample(each) for each in results]
        if name in OURS:
            tolerance = operator.spec.tolerance(operator.spec.outputs[0], case.dtype)
            right = not any(measure(*pair, tolerance, magnitude).failure for pair in zip(results, exact))
        elif case.operator == "topk":
            picked = np.take_along_axis(widen_bfloat16(rows[0]), results[1], -1)
            right = np.array_equal(widen_bfloat16(results[0]), exact[0]) and np.array_equal(picked, exact[0])
        else:
            bound = _loose_bound(case.dtype)
            right = np.allclose(widen_bfloat16(results[0]), exact[0], rtol=bound, atol=bound)
        if not right:
            raise RuntimeError(f"{name} is wrong on {case.label}")

    return verify
