"""Holds the model to the transformers library, and times it beside MindSpore's own operators."""

from __future__ import annotations

import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import transformers

from examples.llama.generation import Generator

STEPS, ROUNDS = 32, 7
LOGIT_TOLERANCE = 1e-3  # float32 sums in another order differ by far less, and a wrong model by far more
ROUNDING_FACTOR = 1.5  # how much further from float32 our 16-bit logits may be than those of transformers
NARROW_TOLERANCE = 0.1  # of the logits' deviation, for the root mean square error in 16 bits


def greedy(generator: Generator, prompt: Sequence[int]) -> tuple[list[int], np.ndarray]:
    """STEPS tokens, past any stop token, and the logits of each."""
    if len(prompt) + STEPS > generator.context:
        raise ValueError(f"the prompt and {STEPS} more tokens need a context of {len(prompt) + STEPS}")
    tokens, logits = zip(*islice(generator.generate(prompt, 1), STEPS))
    return list(tokens), np.stack([each.asnumpy() for each in logits])


def following(generator: Generator, prompt: Sequence[int], tokens: Sequence[int]) -> np.ndarray:
    """The logits before each of these tokens. Left to itself, a 16-bit model would soon take another path."""
    logits = [generator.prefill(prompt).asnumpy()]
    logits += [generator.decode(token, at).asnumpy() for at, token in enumerate(tokens[:-1], len(prompt))]
    return np.stack(logits)


def reference(folder: Path, dtype: str, prompt: Sequence[int], tokens: Sequence[int] = ()) -> tuple[Any, np.ndarray]:
    """The same from transformers: its greedy tokens, or these, and their logits."""
    import torch

    model = transformers.LlamaForCausalLM.from_pretrained(folder, dtype=getattr(torch, dtype))
    model.generation_config = transformers.GenerationConfig()  # greedy, with no penalties and no stop token
    output = model.generate(
        torch.tensor([prompt]),
        max_new_tokens=STEPS,
        prefix_allowed_tokens_fn=(lambda _, so_far: [tokens[len(so_far) - len(prompt)]]) if tokens else None,
        output_logits=True,
        return_dict_in_generate=True,
    )
    return output.sequences[0, len(prompt) :].tolist(), torch.cat(output.logits).float().numpy()


def root_mean_square(errors: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


def compare(generator: Generator, prompt: Sequence[int], folder: Path) -> None:
    (tokens, logits), (expected_tokens, expected) = greedy(generator, prompt), reference(folder, "float32", prompt)
    identical = np.equal(tokens, expected_tokens).sum()
    difference = np.abs(logits - expected).max()
    print(f"Against transformers {transformers.__version__} in float32, after a prompt of {len(prompt)} tokens:")
    print(f"identical greedy tokens: {identical} of {STEPS}")
    print(f"largest logit difference: {difference:.2g} (the largest logit is {np.abs(expected).max():.3g})")
    if identical < STEPS or not difference <= LOGIT_TOLERANCE:
        raise SystemExit(f"error: the tokens must be identical, and the logits within {LOGIT_TOLERANCE}")


def compare_rounding(generator: Generator, prompt: Sequence[int], folder: Path) -> None:
    tokens, exact = reference(folder, "float32", prompt)
    ours, theirs = following(generator, prompt, tokens), reference(folder, generator.dtype, prompt, tokens)[1]
    print(f"\nIn {generator.dtype}, against those float32 logits:")
    for name, errors in ("ours", ours - exact), ("transformers", theirs - exact):
        print(f"{name}: root mean square error {root_mean_square(errors):.3g}, largest {np.abs(errors).max():.3g}")
    if not root_mean_square(ours - exact) <= ROUNDING_FACTOR * root_mean_square(theirs - exact):
        raise SystemExit(f"error: our error must be at most {ROUNDING_FACTOR} times that of transformers")


def report_speed(ours: Generator, built_in: Generator, prompt: Sequence[int], k: int) -> None:
    # This also compiles the graphs.
    tokens, exact = greedy(built_in, prompt)
    bound = LOGIT_TOLERANCE if ours.dtype == "float32" else NARROW_TOLERANCE * exact.std()
    if not root_mean_square(following(ours, prompt, tokens) - exact) <= bound:
        raise SystemExit("error: the two models give different logits")
    rounds = np.array([[_speeds(each, prompt, k) for each in (ours, built_in)] for _ in range(1 + ROUNDS)][1:])
    rows = {
        f"ours, {ours.dtype}": rounds[:, 0],
        f"built-in, {built_in.dtype}": rounds[:, 1],
        "times as fast": rounds[:, 0] / rounds[:, 1],
    }
    print(f"Tokens a second with k = {k}: the median (and range) of {ROUNDS} turns each.\n")
    print(f"| operators | prefill, {len(prompt)} tokens | decode, {STEPS - 1} tokens |\n|---|--:|--:|")
    for name, figures in rows.items():
        cells = (f"{np.median(each):.1f} ({each.min():.1f} to {each.max():.1f})" for each in figures.T)
        print(f"| {name} | {' | '.join(cells)} |")


def _speeds(generator: Generator, prompt: Sequence[int], k: int) -> tuple[float, float]:
    """Prefill lasts until the first token is drawn."""
    start = time.perf_counter()
    first, *_, last = (time.perf_counter() for _ in islice(generator.generate(prompt, k), STEPS))
    return len(prompt) / (first - start), (STEPS - 1) / (last - first)
