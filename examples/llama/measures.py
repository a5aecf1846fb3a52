"""Holds the model to the transformers library, and times it beside MindSpore's own operators."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from examples.llama.generation import Generator

STEPS, ROUNDS = 32, 7
LOGIT_TOLERANCE = 1e-3  # float32 sums in another order differ by far less, and a wrong model by far more


def greedy(generator: Generator, prompt: Sequence[int]) -> tuple[list[int], np.ndarray]:
    """STEPS tokens, past any stop token, and the logits of each."""
    if len(prompt) + STEPS > generator.context:
        raise ValueError(f"the prompt and {STEPS} more tokens need a context of {len(prompt) + STEPS}")
    tokens, logits = zip(*islice(generator.generate(prompt, 1), STEPS))
    return list(tokens), np.stack([each.asnumpy() for each in logits])


def compare(generator: Generator, prompt: Sequence[int], folder: Path) -> None:
    import torch
    import transformers

    tokens, logits = greedy(generator, prompt)
    reference = transformers.LlamaForCausalLM.from_pretrained(folder).float()
    reference.generation_config = transformers.GenerationConfig()  # greedy, with no penalties and no stop token
    output = reference.generate(
        torch.tensor([prompt]), max_new_tokens=STEPS, output_logits=True, return_dict_in_generate=True
    )
    expected = torch.cat(output.logits).numpy()
    identical = np.sum(output.sequences[0, len(prompt) :].numpy() == tokens)
    difference = np.abs(logits - expected).max()
    print(f"Against transformers {transformers.__version__} in float32, after a prompt of {len(prompt)} tokens:")
    print(f"identical greedy tokens: {identical} of {STEPS}")
    print(f"largest logit difference: {difference:.2g} (the largest logit is {np.abs(expected).max():.3g})")
    if identical < STEPS or not difference <= LOGIT_TOLERANCE:
        raise SystemExit(f"error: the tokens must be identical, and the logits within {LOGIT_TOLERANCE}")


def report_speed(generators: Mapping[str, Generator], prompt: Sequence[int], k: int) -> None:
    # This also compiles every graph.
    first, *others = (greedy(generator, prompt)[1] for generator in generators.values())
    for logits in others:
        np.testing.assert_allclose(logits, first, rtol=0, atol=LOGIT_TOLERANCE)
    rounds = [[_speeds(generator, prompt, k) for generator in generators.values()] for _ in range(ROUNDS)]
    print(f"Tokens a second with k = {k}: the median (and range) of {ROUNDS} turns each.\n")
    print(f"| operators | prefill, {len(prompt)} tokens | decode, {STEPS - 1} tokens |\n|---|--:|--:|")
    for name, phases in zip(generators, np.moveaxis(rounds, 0, -1)):
        cells = (f"{np.median(each):.1f} ({each.min():.1f} to {each.max():.1f})" for each in phases)
        print(f"| {name} | {' | '.join(cells)} |")


def _speeds(generator: Generator, prompt: Sequence[int], k: int) -> tuple[float, float]:
    """Prefill lasts until the first token is drawn."""
    start = time.perf_counter()
    first, *_, last = (time.perf_counter() for _ in islice(generator.generate(prompt, k), STEPS))
    return len(prompt) / (first - start), (STEPS - 1) / (last - first)
