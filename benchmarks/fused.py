"""Times the operators of examples/fused.py beside torch.compile on this CPU, or estimates their times on the 910B."""

from __future__ import annotations

import argparse
import os
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp
from benchmarks.rivals.__main__ import AVX2_SETTINGS
from ms_custom_ops._base.dtypes import numpy_dtype, widen_bfloat16

WIDTH, VOCABULARY, HEADS, HEAD_SIZE, KEYS = 4096, 32000, 32, 128, 512
Shapes = dict[str, tuple[int, ...]]


def add_rms_norm(x, residual, weight, eps: float = 1e-6):
    total = x + residual
    return total * (1 / np.sqrt((total * total).mean(-1, keepdims=True) + eps)) * weight, total


def shapes_of(tokens: int) -> dict[str, Shapes]:
    """The largest tensor of each has about tokens * WIDTH elements, and that of the GLU twice as many."""
    rows, queries = (tokens, WIDTH), tokens * WIDTH // (HEADS * KEYS)
    return {
        "bias_gelu": {"x": rows, "bias": (WIDTH,)},
        "layer_norm": {"x": rows, "weight": (WIDTH,), "bias": (WIDTH,)},
        "masked_softmax": {"x": (HEADS, queries, KEYS), "mask": (queries, KEYS)},
        "cross_entropy": {"logits": (tokens // 8, VOCABULARY), "labels": (tokens // 8,)},
        "rotary": {"x": (HEADS, tokens, HEAD_SIZE), "cos": (tokens, HEAD_SIZE), "sin": (tokens, HEAD_SIZE)},
        "glu": {"x": (tokens, 2 * WIDTH)},
        "quantize": {"x": rows},
    }


def gradient_of(operator: Any) -> Any:
    folder = operator._implementation.spec.folder / f"{operator.name}_grad"
    return mco.load(folder) if folder.exists() else None


def arrays_of(shapes: Shapes, dtype: str) -> list[np.ndarray]:
    random = np.random.default_rng(0)
    special = {
        "mask": lambda shape: random.random(shape) < 0.8,
        "labels": lambda x: random.integers(VOCABULARY, size=x),
    }
    return [
        special[name](shape)
        if name in special
        else random.standard_normal(shape, np.float32).astype(numpy_dtype(dtype))
        for name, shape in shapes.items()
    ]


def contest(tokens: int, dtype: str, rounds: int, only: Sequence[str]) -> Iterator[str]:
    from benchmarks.rivals import fused_formulas
    from benchmarks.rivals.contest import turn
    from benchmarks.rivals.contestants import from_torch, to_torch
    from examples import fused

    def best_times(*runs: Any) -> Any:
        return np.min([list(map(turn, runs)) for _ in range(rounds)], 0)

    def row(label: str, operator: Any, arrays: list[Any], formula: Any, tensors: list[Any]) -> tuple[str, Any]:
        results = operator.numpy(*arrays)
        results = results if isinstance(results, tuple) else (results,)
        rival = fused_formulas.compiled(formula, [to_torch(each).dtype for each in results])
        for ours, theirs in zip(map(widen_bfloat16, results), from_torch(rival(*tensors))):
            bound = 1 if ours.dtype == np.int8 else (1e-4 if dtype == "float32" else 2e-2) * np.abs(theirs).max()
            if not np.abs(ours.astype(np.float32) - theirs).max() <= bound:
                raise RuntimeError(f"the results of {label} differ")
        out = results if len(results) > 1 else results[0]
        times = best_times(lambda: operator.numpy(*arrays, out=out), lambda: rival(*tensors))
        speedups.append(times[1] / times[0])
        return f"| {label} | {times[0]:.3g} | {times[1]:.3g} | {speedups[-1]:.2f} |", results

    fused_formulas.keep_freed_memory()
    speedups: list[float] = []
    yield f"| {tokens} tokens, {dtype} | ours, ms | torch.compile, ms | speed-up |\n|---|--:|--:|--:|"
    for name, shapes in ((name, each) for name, each in shapes_of(tokens).items() if not only or name in only):
        operator, arrays = getattr(fused, name), arrays_of(shapes, dtype)
        tensors = list(map(to_torch, arrays))
        text, results = row(name, operator, arrays, fused_formulas.FORWARD[name], tensors)
        yield text
        if gradient := gradient_of(operator):
            incoming = np.random.default_rng(1).standard_normal(results[0].shape, np.float32).astype(results[0].dtype)
            save, backward = fused_formulas.BACKWARD[name]
            saved = [to_torch(incoming), *save(*tensors)]
            yield row(f"{name}, backward", gradient, [*arrays, incoming], backward, saved)[0]
    if speedups:
        yield f"| geometric mean | | | {statistics.geometric_mean(speedups):.2f} |"
    if not only or "add_rms_norm" in only:
        arrays = arrays_of({"x": (tokens, WIDTH), "residual": (tokens, WIDTH), "weight": (WIDTH,)}, dtype)
        functions, out = (mco.fuse(add_rms_norm).numpy, mnp.add_rms_norm), mnp.add_rms_norm(*arrays)
        np.testing.assert_allclose(*(widen_bfloat16(each(*arrays)[0]) for each in functions), rtol=1e-2, atol=1e-6)
        ours, by_hand = best_times(*(lambda each=each: each(*arrays, out=out) for each in functions))
        yield f"\nA fused add_rms_norm takes {ours:.3g} ms, {ours / by_hand:.2f} times as long as the built-in one."


def estimates(tokens: int, dtype: str, only: Sequence[str]) -> Iterator[str]:
    from examples import fused
    from ms_custom_ops._spec import Case
    from ms_custom_ops._spec.arguments import chosen_dtypes
    from ms_custom_ops._spec.socs import Rules
    from ms_custom_ops._tools.profile.report import profile

    yield f"| {tokens} tokens, {dtype} | estimate, µs | over the memory limit | vector pipe busy |\n|---|--:|--:|--:|"
    angles = dict.fromkeys(("cos", "sin"), (tokens, 1, HEAD_SIZE))
    cases = shapes_of(tokens) | {"rotary with tokens first": {"x": (tokens, HEADS, HEAD_SIZE), **angles}}
    for name, shapes in ((name, each) for name, each in cases.items() if not only or name.split()[0] in only):
        operator = getattr(fused, name.split()[0])
        for label, each in ((name, operator), (f"{name}, backward", gradient_of(operator))):
            if each is None:
                continue
            spec = each._implementation.spec
            report = profile(spec, Case(shapes, {}), chosen_dtypes(spec, [dtype])[0], Rules("ascend910b")).report
            estimate, busy = report["estimated_us"], report["estimated_busy"]["vector"]
            yield f"| {label} | {estimate:.0f} | {estimate / report['estimated_memory_limit_us']:.2f} | {busy:.0%} |"
            rows, columns = (first := next(iter(shapes.values())))[:-1], first[-1]
            result = {"cross_entropy": rows, "glu": (*rows, columns // 2)}.get(name, first)
            shapes = {**shapes, f"d{spec.outputs[0].name}": result}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fused", description=__doc__)
    parser.add_argument("table", choices=["cpu", "910b"])
    parser.add_argument("--tokens", type=int, default=2048, help="a multiple of 8")
    parser.add_argument("--dtype", choices=["float32", "float16", "bfloat16"], default="float32")
    parser.add_argument("--only", nargs="+", default=[], metavar="OPERATOR")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=5, help="how many turns each contestant gets")
    parser.add_argument("--avx2", action="store_true", help="hold both to AVX2")
    options = parser.parse_args()
    # The libraries read these as they are loaded.
    os.environ.update(AVX2_SETTINGS if options.avx2 else {})
    os.environ.update(dict.fromkeys(("MS_CUSTOM_OPS_NUM_THREADS", "OMP_NUM_THREADS"), str(options.threads)))
    if options.table == "cpu":
        lines = contest(options.tokens, options.dtype, options.rounds, options.only)
    else:
        lines = estimates(options.tokens, options.dtype, options.only)
    for line in lines:
        print(line, flush=True)


if __name__ == "__main__":
    main()
