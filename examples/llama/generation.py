"""Turns a prompt into tokens, one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import mindspore as ms
import numpy as np

from examples.llama.model import Candidates, Llama, Operators
from examples.llama.weights import Config, Weights

# A prompt goes through in pieces of this many tokens. So there are two static graphs, whatever its length.
CHUNK = 64


class Generator:
    def __init__(self, config: Config, weights: Weights, context: int, operators: Operators) -> None:
        self.vocabulary, self.context = config.vocabulary, context
        self.llama = Llama(config, weights, context + -context % CHUNK, operators)
        self.candidates = Candidates(operators)

    @property
    def graph_count(self) -> int:
        return len(self.llama.compile_cache) + len(self.candidates.compile_cache)

    def generate(self, prompt: Sequence[int], k: int, seed: int = 0) -> Iterator[tuple[int, ms.Tensor]]:
        """Each token, drawn from the k likeliest, with its logits, until the context is full. k = 1 is greedy."""
        # An error inside a dynamic graph leaves that graph broken for good, so it is found before.
        if not 1 <= k <= self.vocabulary:
            raise ValueError(f"k must be from 1 to {self.vocabulary}, not {k}")
        if not 0 < len(prompt) < self.context:
            raise ValueError(f"the prompt must have from 1 to {self.context - 1} tokens, not {len(prompt)}")
        random, k_tensor = np.random.default_rng(seed), ms.Tensor(k, ms.int32)
        for start in range(0, len(prompt), CHUNK):
            logits = self._feed(prompt[start : start + CHUNK], start, CHUNK)
        for position in range(len(prompt), self.context):
            tokens, probabilities = (each.asnumpy() for each in self.candidates(logits, k_tensor))
            token = int(random.choice(tokens, p=probabilities / probabilities.sum()))
            yield token, logits
            logits = self._feed([token], position, 1)

    def _feed(self, tokens: Sequence[int], start: int, width: int) -> ms.Tensor:
        inputs = np.pad(tokens, (0, width - len(tokens))), range(start, start + width), [len(tokens) - 1]
        return self.llama(*(ms.Tensor(np.array(each, np.int32)) for each in inputs))
