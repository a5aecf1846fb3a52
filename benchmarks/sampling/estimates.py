"""Estimates for the 910B, from the model of `ms-custom-ops profile`, with these cases' own values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.sampling.inputs import GROUPS, ROUTED, SAMPLING_CASES, VOCABULARY, routing_inputs, sampling_inputs
from ms_custom_ops._runtime.implementation import Implementation, builtin
from ms_custom_ops._runtime.trace import record
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._tools.profile.rates import rates_of
from ms_custom_ops._tools.profile.schedule import schedule

# The search takes longest when both filters run, and neither leaves a short list.
HARDEST = VOCABULARY * 9 // 10, 0.95


def microseconds(name: str, *arguments: Any) -> float:
    rules = Rules("ascend910b")
    operator, given = Implementation(builtin(name).spec, rules).bound(arguments, {})
    trace, rates = record(operator, given, operator.spec.dtypes[0]), rates_of(rules.target)
    assert rates and not trace.is_cut_short
    least_bytes = sum(each.nbytes for each in (*given, *trace.results) if isinstance(each, np.ndarray))
    return rates.launch + schedule(trace, rates, rules.target.cores["vector"], least_bytes).end / rates.clock


def estimates() -> Iterator[str]:
    yield from ("| Case | `sample`, µs | `top_k_top_p`, µs |", "|---|--:|--:|")
    cases = {case: sampling_inputs(case) for case in SAMPLING_CASES}
    cases["k {}, p {}, flat".format(*HARDEST)] = (*cases["p 0.95, flat"][:2], *HARDEST)
    for case, (logits, uniform, k, p) in cases.items():
        settings = None if k is None else np.asarray(k, np.int32), None if p is None else np.asarray(p, np.float32)
        times = microseconds("sample", logits, uniform, *settings), microseconds("top_k_top_p", logits, *settings)
        yield "| {} | {:.0f} | {:.0f} |".format(case, *times)
    logits, bias = routing_inputs(True)
    plain = microseconds("moe_gating", logits, ROUTED)
    grouped = microseconds("moe_gating", logits, ROUTED, bias, "sigmoid", True, *GROUPS)
    yield from ("", f"`moe_gating` is estimated at {plain:.0f} µs, and at {grouped:.0f} µs in groups.")
