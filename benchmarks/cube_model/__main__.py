"""Sets the estimates of `profile` beside the times that the vendor has published for matrix products."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ms_custom_ops as mco
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._spec import Case
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._tools.profile.report import profile

NORM, MDL, FROM_VECTOR_CORES = range(3)
SEARCHED = dict.fromkeys(("share_m", "share_n", "base_m", "base_n", "step_a", "step_b"), -1)
DEFAULTS = {**SEARCHED, "cores": 24, "b_lies_along_k": False, "way": MDL}
USUAL_BASE = {"base_m": 128, "base_n": 256}
ONE_BLOCK = {**USUAL_BASE, "b_lies_along_k": True, "step_a": 1, "step_b": 1, "way": NORM}
MANY_BLOCKS = {**USUAL_BASE, "b_lies_along_k": True, "share_m": 512, "share_n": 1536}
FULL_L1 = {**MANY_BLOCKS, "share_m": 256, "share_n": 2816, "step_a": 8, "step_b": 4}


@dataclass(frozen=True)
class Published:
    title: str
    us: float
    is_fitted: bool
    sizes: tuple[int, int, int]  # m, k and n of what is run here
    settings: dict[str, Any] | None = field(default_factory=dict)  # None for mco.linear
    times: int = 1  # the published product is so many of those
    dtype: str = "float16"
    soc: str = "ascend910b1"


def int8(m: int, k: int, n: int, us: float, is_fitted: bool) -> Published:
    return Published(f"int8, {m} x {k} x {n}", us, is_fitted, (m, k, n), dtype="int8", soc="ascend910b2")


CORNER, QUARTER = (512, 8192, 512), (2048, 8192, 8192)
PUBLISHED = [
    Published(
        "8192 cubed, one core, blocks of 64",
        759364,
        True,
        CORNER,
        ONE_BLOCK | {"cores": 1, "base_m": 64, "base_n": 64},
        256,
    ),
    Published("8192 cubed, one core", 249467, True, CORNER, ONE_BLOCK | {"cores": 1}, 256),
    Published("8192 cubed, MDL", 5040, True, QUARTER, MANY_BLOCKS, 4),
    Published("8192 cubed, MDL with L1 full", 4012, True, QUARTER, FULL_L1, 4),
    Published(
        "128 x 64 x 30720, from the vector cores",
        17.9,
        True,
        (128, 64, 30720),
        USUAL_BASE | {"cores": 48, "share_n": 640, "way": FROM_VECTOR_CORES},
    ),
    Published("128 x 64 x 30720, on cube cores only", 11.2, True, (128, 64, 30720), USUAL_BASE | {"way": NORM}),
    int8(32, 256, 512, 7.8, True),
    int8(1, 4096, 4096, 28.1, True),
    Published("8192 cubed, Norm", 12284, False, QUARTER, ONE_BLOCK | {"share_m": 1024, "share_n": 683}, 4),
    Published("8192 cubed, by Mmad", 4082, False, QUARTER, FULL_L1, 4),
    Published("8192 cubed, with an activation on the vector cores", 4237, False, QUARTER, None, 4),
    Published("128 x 1024 x 30720, Norm", 83.7, False, (128, 1024, 30720), USUAL_BASE | {"way": NORM}),
    Published("128 x 1024 x 30720, MDL", 53.4, False, (128, 1024, 30720), USUAL_BASE),
    int8(1024, 3584, 3584, 71.3, False),
    int8(1024, 4096, 14336, 281.7, False),
    int8(4096, 4096, 4096, 287.2, False),
]


def estimate_us(case: Published) -> float:
    m, k, n = case.sizes
    if case.settings is None:
        spec, given = builtin("linear").spec, Case({"x": (m, k), "weight": (n, k)}, {"activation": "silu"})
    else:
        spec = mco.load(Path(__file__).parent)._implementation.spec
        given = Case({"a": (m, k), "b": (n, k)}, DEFAULTS | case.settings)
    result = profile(spec, given, case.dtype, Rules(case.soc))
    rates = result.schedule.rates
    return rates.launch + case.times * result.schedule.end / rates.clock


def main() -> None:
    print("| Product, m x k x n | Published, µs | Estimate, µs | Error | Used for |\n|---|--:|--:|--:|---|")
    for case in PUBLISHED:
        estimate, use = estimate_us(case), "The fit" if case.is_fitted else "The test"
        digits = int(case.us < 1000)
        print(
            f"| {case.title} | {case.us:,} | {estimate:,.{digits}f} | {estimate / case.us - 1:+.0%} | {use} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
