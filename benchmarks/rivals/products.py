"""Times `linear` beside torch and numpy, and beside one read of its weights."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

import ms_custom_ops.numpy as mnp
from benchmarks.rivals.contest import turn
from benchmarks.rivals.contestants import from_torch, to_torch
from benchmarks.rivals.limit import multiply_adds, one_read
from ms_custom_ops._base.dtypes import numpy_dtype, round_to, widen_bfloat16
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._tools.verify.accuracy import measure

WEIGHT_SHAPES = ((11008, 4096), (4096, 4096), (1536, 576))
VERIFIED_COLUMNS = 200
MODEL_BYTES = 512 << 20  # as in a model, a weight has left the caches when its turn comes again


def _random(shape: tuple[int, int], dtype: str, scale: float = 1) -> np.ndarray:
    return round_to(np.random.default_rng(shape).standard_normal(shape, np.float32) * scale, numpy_dtype(dtype))


def _verify(name: str, x: np.ndarray, weight: np.ndarray, y: np.ndarray) -> None:
    """We are held to op.yaml's tolerance, and rivals to a looser one."""
    columns = np.linspace(0, len(weight) - 1, VERIFIED_COLUMNS).astype(int)
    operator = builtin("linear").flat((1, 1, 0, 0))
    arguments = [x, weight[columns]], ["none"]
    [exact], [magnitude] = operator.golden.results(*arguments), operator.golden.magnitudes(*arguments) or [None]
    if name == "ours":
        tolerance = operator.spec.tolerance(operator.spec.outputs[0], x.dtype.name)
        is_right = not measure(y[:, columns], exact, tolerance, magnitude).failure
    else:
        is_right = np.allclose(widen_bfloat16(y[:, columns]), exact, atol=0.05)
    if not is_right:
        raise RuntimeError(f"{name} is wrong on {x.dtype} {x.shape} by {weight.shape}")


def _in_rotation(calls: Sequence[Callable[[], Any]]) -> Callable[[], Any]:
    coming = itertools.cycle(calls)
    return lambda: next(coming)()


def milliseconds(x: np.ndarray, weights: Sequence[np.ndarray], threads: int, rounds: int) -> dict[str, float]:
    """Of each contestant, and of the two limits. The weights are equal, and each call takes the next."""
    y = np.empty((len(x), len(weights[0])), x.dtype)
    left, out = to_torch(x), to_torch(np.empty_like(y))
    runs = {
        "ours": _in_rotation([partial(mnp.linear, x, each, out=y) for each in weights]),
        "torch": _in_rotation([partial(torch.mm, left, to_torch(each).T, out=out) for each in weights]),
    }
    if x.dtype == np.float32:
        runs["numpy"] = _in_rotation([partial(np.matmul, x, each.T, out=y) for each in weights])
    for name, run in runs.items():
        result = run()
        _verify(name, x, weights[0], from_torch([result])[0] if name == "torch" else result)
    runs["read"] = _in_rotation([one_read(each, threads) for each in weights])
    runs["arithmetic"] = multiply_adds(len(x) * weights[0].size, threads)
    turns = [[turn(run) for run in runs.values()] for _ in range(rounds)]
    return dict(zip(runs, np.min(turns, 0)))


def table(dtypes: Sequence[str], row_counts: Sequence[int], threads: int, rounds: int, cached: bool) -> Iterator[str]:
    torch.set_num_threads(threads)
    names = ["ours", "torch", *["numpy"] * ("float32" in dtypes), "read", "arithmetic"]
    yield f"| linear, ms | rows | {' | '.join(names)} | speed-up | ours / read |"
    yield "|---|" + "--:|" * (len(names) + 3)
    for dtype in dtypes:
        for shape in WEIGHT_SHAPES:
            weight = _random(shape, dtype, shape[1] ** -0.5)
            weights = list(np.repeat(weight[None], 1 if cached else -(-MODEL_BYTES // weight.nbytes), 0))
            for rows in row_counts:
                times = milliseconds(_random((rows, shape[1]), dtype), weights, threads, rounds)
                speedup = min(times["torch"], times.get("numpy", np.inf)) / times["ours"]
                cells = [f"{dtype} {shape[0]} x {shape[1]}", str(rows), *(f"{times[name]:.4g}" for name in names)]
                yield f"| {' | '.join(cells)} | **{speedup:.2f}** | {times['ours'] / times['read']:.2f} |"
