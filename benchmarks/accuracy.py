"""Prints the worst error of the operators that are named, or of all, on the cpu and checked backends."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ms_custom_ops._base.dtypes import numpy_dtype
from ms_custom_ops._runtime.arrays import array_function
from ms_custom_ops._runtime.implementation import Implementation, builtin
from ms_custom_ops._spec import builtin_folders
from ms_custom_ops._tools.verify.accuracy import measure
from ms_custom_ops._tools.verify.forms import flat_for
from ms_custom_ops._tools.verify.inputs import case_arguments, random_array

FLOATS = ("float32", "float16", "bfloat16")


def calls(name: str, dtype: str) -> Iterator[tuple[Implementation, Sequence[Any]]]:
    """Each with the operator that has just those inputs."""
    operator, random = builtin(name), np.random.default_rng(0)
    spec = operator.spec
    for piece in range(16):
        if "rms_norm" in name:
            shapes = [(4096,) if each.name == "weight" else (256, 4096) for each in spec.inputs]
            yield operator, [*(random_array(random, shape, dtype) for shape in shapes), 1e-6]
        elif spec.attributes or any(each.is_optional for each in spec.inputs):
            for case in spec.cases:
                flat = flat_for(operator, case)
                yield flat, case_arguments(flat, case, dtype, seed=piece)
        else:
            bits = np.arange(piece << 28, piece + 1 << 28, 257) if dtype == "float32" else np.arange(1 << 16)
            x = bits.astype(f"u{numpy_dtype(dtype).itemsize}").view(numpy_dtype(dtype))
            yield operator, [x, *(random_array(random, x.shape, dtype) for _ in spec.inputs[1:])]


def worst_ulp(name: str, dtype: str) -> float:
    worst = 0.0
    for operator, arguments in calls(name, dtype):
        spec, golden = operator.spec, operator.golden
        split = arguments[: len(spec.inputs)], arguments[len(spec.inputs) :]
        exact, magnitudes = golden.results(*split), golden.magnitudes(*split) or [None] * len(spec.outputs)
        for backend in ("cpu", "checked"):
            results = array_function(operator.key)(arguments, None, backend)
            for at, result in enumerate(results if isinstance(results, tuple) else [results]):
                if spec.outputs[at].type == spec.outputs[0].type:
                    accuracy = measure(result, exact[at], spec.tolerance(spec.outputs[at], dtype), magnitudes[at])
                    worst = max(worst, accuracy.ulp_beyond_absolute)
    return worst


def main() -> None:
    print(f"| Operator | {' | '.join(FLOATS)} |\n|---|--:|--:|--:|")
    for name in sys.argv[1:] or builtin_folders():
        spec = builtin(name).spec
        dtypes = [next(each for each in spec.dtypes if each.partition("+")[0] == first) for first in FLOATS]
        bounds = [spec.tolerance(spec.outputs[0], dtype).ulp for dtype in dtypes]
        if all(bounds):  # TopK and sampling are exact
            cells = (f"{worst_ulp(name, dtype):.2f} ({bound:g})" for dtype, bound in zip(dtypes, bounds))
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
