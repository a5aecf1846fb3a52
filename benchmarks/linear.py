"""Times `linear` on this CPU, or estimates its time on the 910B."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator

from benchmarks.rivals.__main__ import AVX2_SETTINGS

# The dtypes, and the numbers of rows.
CONTESTS = {
    "few-rows": (("float16", "bfloat16"), (1, 2, 4, 8)),
    "many-rows": (("float16", "bfloat16"), (128, 512)),
    "float32": (("float32",), (1, 8, 32, 128, 512)),
}
# What holds the libraries of matrix products to AVX2.
PRODUCT_AVX2_SETTINGS = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
}
DEVICE_ROWS, DEVICE_WEIGHT = (1, 128, 4096), (11008, 4096)


def estimates() -> Iterator[str]:
    from ms_custom_ops._runtime.implementation import builtin
    from ms_custom_ops._spec import Case
    from ms_custom_ops._spec.socs import Rules
    from ms_custom_ops._tools.profile.report import profile

    n, k = DEVICE_WEIGHT
    yield f"In float16, with a weight of {n} x {k}, a bias, SiLU and a residual.\n"
    yield "| rows | estimate, µs | memory limit, µs | of the Cube's peak |"
    yield "|--:|--:|--:|--:|"
    for rows in DEVICE_ROWS:
        case = Case({"x": (rows, k), "weight": (n, k), "bias": (n,), "residual": (rows, n)}, {"activation": "silu"})
        report = profile(builtin("linear").spec, case, "float16", Rules("ascend910b")).report
        estimate, limit = report["estimated_us"], report["estimated_memory_limit_us"]
        yield f"| {rows} | {estimate:.0f} | {limit:.0f} | {report['estimated_share_of_cube_peak']:.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.linear", description=__doc__)
    parser.add_argument("table", choices=[*CONTESTS, "910b"])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3, help="how many turns each contestant gets")
    parser.add_argument("--avx2", action="store_true", help="hold every contestant to AVX2")
    parser.add_argument("--cached", action="store_true", help="use one weight again and again, and not many in turn")
    arguments = parser.parse_args()
    if arguments.threads < 1 or arguments.rounds < 1:
        parser.error("--threads and --rounds must be 1 or more")

    # The libraries read these as they are imported.
    os.environ.update(AVX2_SETTINGS | PRODUCT_AVX2_SETTINGS if arguments.avx2 else {})
    os.environ.update(dict.fromkeys(("MS_CUSTOM_OPS_NUM_THREADS", "OMP_NUM_THREADS"), str(arguments.threads)))
    if arguments.table == "910b":
        lines = estimates()
    else:
        from benchmarks.rivals.products import table

        lines = table(*CONTESTS[arguments.table], arguments.threads, arguments.rounds, arguments.cached)
    for line in lines:
        print(line, flush=True)


if __name__ == "__main__":
    main()
