"""Times sample, top_k_top_p and moe_gating beside their best compositions, and estimates them for the 910B."""

from __future__ import annotations

import argparse
import os
import re
import statistics
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

import ms_custom_ops.numpy as mnp
from benchmarks.rivals.contest import HOPELESS, turn
from benchmarks.sampling import rivals
from benchmarks.sampling.estimates import estimates
from benchmarks.sampling.inputs import GROUPS, ROUTED, SAMPLING_CASES, routing_inputs, sampling_inputs

ROUNDS = 5
MARKS = "<!-- sampling -->", "<!-- /sampling -->"


def race(ours: rivals.Run, others: Iterable[tuple[str, rivals.Run]], verify: Any) -> tuple[float, str, float]:
    """Our time in milliseconds, and the best rival with its time."""
    runs = {"ours": ours, **dict(others)}
    for name, run in runs.items():
        if not verify(run()):
            raise RuntimeError(f"{name} is wrong")
    best = dict.fromkeys(runs, np.inf)
    for _ in range(ROUNDS):
        best |= {name: min(best[name], turn(run)) for name, run in runs.items()}
        leader = min(best.keys() - {"ours"}, key=best.__getitem__)
        runs = {name: run for name, run in runs.items() if name == "ours" or best[name] < HOPELESS * best[leader]}
    return best["ours"], leader, best[leader]


def our_sampling(operator: str, case: str) -> rivals.Run:
    logits, uniform, k, p = sampling_inputs(case)
    if operator == "sample":
        return partial(mnp.sample, logits, uniform, k, p)
    return partial(mnp.top_k_top_p, logits, k, p, out=np.empty_like(logits))


def spread(operator: str) -> float:
    """Our slowest case's time over our fastest's. They take turns too, since the machine's speed drifts."""
    runs = [our_sampling(operator, case) for case in SAMPLING_CASES]
    best = np.min([[turn(run) for run in runs] for _ in range(ROUNDS)], 0)
    return float(best.max() / best.min())


def race_sampling(operator: str, case: str, threads: int) -> tuple[float, str, float]:
    logits, uniform, k, p = sampling_inputs(case)
    ours, exact = our_sampling(operator, case), mnp.top_k_top_p(logits, k, p, backend="pyfunc")
    sums = np.exp(exact.astype(np.float64)).cumsum(-1)
    x, ks = torch.from_numpy(logits), torch.from_numpy(k).long() if isinstance(k, np.ndarray) else k

    # Sums in float32 may move a cut, or a draw, by a few of the many thousand tokens.
    def is_filtered(result: Any) -> bool:
        return bool((np.asarray(result) != exact).sum(-1).max() <= 1e-3 * np.isfinite(exact).sum(-1).max())

    def is_drawn(tokens: Any) -> bool:
        rows = np.arange(len(logits))
        after = sums[rows, np.asarray(tokens)] / sums[:, -1]
        before = after - np.exp(exact[rows, np.asarray(tokens)]) / sums[:, -1]
        return bool(np.all((before - 1e-3 < uniform) & (uniform < after + 1e-3)))

    if operator == "sample":
        return race(ours, rivals.samplers(x, torch.from_numpy(uniform), ks, p, threads), is_drawn)
    return race(ours, rivals.samplers(x, None, ks, p, threads), is_filtered)


def race_routing(has_groups: bool, threads: int) -> tuple[float, str, float]:
    logits, bias = routing_inputs(has_groups)
    arguments = (logits, ROUTED, bias, "sigmoid", True, *GROUPS) if has_groups else (logits, ROUTED)
    weights, experts = mnp.moe_gating(*arguments, backend="pyfunc")

    def is_routed(results: Any) -> bool:
        agrees = (np.asarray(results[1]) == experts).all(-1)  # all but ties within rounding
        return bool(agrees.mean() > 0.995 and np.allclose(np.asarray(results[0])[agrees], weights[agrees]))

    tensors = torch.from_numpy(logits), None if bias is None else torch.from_numpy(bias)
    others = rivals.routers(tensors[0], ROUTED, tensors[1], *GROUPS, threads)
    return race(lambda: mnp.moe_gating(*arguments), others, is_routed)


def report(threads: int) -> Iterator[str]:
    def row(operator: str, case: str, ours: float, rival: str, theirs: float) -> str:
        return f"| `{operator}` | {case} | {ours:.2f} | {theirs:.2f} | {rival} | {theirs / ours:.1f} |"

    yield "| Operator | Case | Ours, ms | Best rival, ms | Its selection or sort | Times as fast |"
    yield "|---|---|--:|--:|---|--:|"
    summaries = []
    for operator in ("sample", "top_k_top_p"):
        results = []
        for case in SAMPLING_CASES:
            results.append(race_sampling(operator, case, threads))
            yield row(operator, case, *results[-1])
        mean = statistics.geometric_mean(each[2] / each[0] for each in results)
        summaries.append(
            f"`{operator}` is {mean:.1f} times as fast as a geometric mean, "
            f"and its slowest case takes {spread(operator):.1f} times its fastest."
        )
    yield row("moe_gating", "softmax", *race_routing(False, threads))
    yield row("moe_gating", f"sigmoid, a bias, {GROUPS[1]} of {GROUPS[0]} groups", *race_routing(True, threads))
    source, target = (sampling_inputs(next(iter(SAMPLING_CASES)))[0] for _ in range(2))
    copying = min(turn(lambda: torch.from_numpy(target).copy_(torch.from_numpy(source))) for _ in range(ROUNDS))
    yield from ("", *summaries, f"With these {threads} threads, torch only copies the logits in {copying:.2f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.sampling", description=__doc__)
    parser.add_argument("--page", type=Path, help="a Markdown page whose marked table is replaced")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--estimates", action="store_true", help="print the estimates for the 910B instead")
    arguments = parser.parse_args()
    if arguments.threads < 1:
        parser.error("--threads must be 1 or more")
    if arguments.page and (arguments.estimates or MARKS[0] not in arguments.page.read_text("utf-8")):
        parser.error(f"--page is for the times, and needs a page with the lines {' and '.join(MARKS)}")
    os.environ["MS_CUSTOM_OPS_NUM_THREADS"] = str(arguments.threads)
    torch.set_num_threads(arguments.threads)
    lines = []
    for line in estimates() if arguments.estimates else report(arguments.threads):
        print(line, flush=True)
        lines.append(line)
    if arguments.page:
        table = "\n".join([MARKS[0], *lines, MARKS[1]])
        arguments.page.write_text(
            re.sub("(?s){}.*{}".format(*MARKS), table, arguments.page.read_text("utf-8")), "utf-8"
        )


if __name__ == "__main__":
    main()
