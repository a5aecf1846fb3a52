"""Turns a prompt into tokens, one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import mindspore as ms
import numpy as np

from examples.llama.model import Llama, Sampler
from examples.llama.operators import Operators
from examples.llama.weights import Config, Weights

# A prompt goes through in pieces of this many tokens. So there are two static graphs, whatever its length.
CHUNK = 64


class Generator:
    def __init__(self, config: Config, weights: Weights, context: int, operators: Operators, dtype: str) -> None:
        self.vocabulary, self.context, self.dtype = config.vocabulary, context, dtype
        self.llama = Llama(config, weights, context + -context % CHUNK, operators, getattr(ms, dtype))
        self.sampler = Sampler(operators)

    @property
    def graph_count(self) -> int:
        return len(self.llama.compile_cache) + len(self.sampler.compile_cache)

    def generate(
        self, prompt: Sequence[int], k: int, seed: int = 0, p: float = 1.0, temperature: float = 1.0
    ) -> Iterator[tuple[int, ms.Tensor]]:
        """Each token, drawn from the k likeliest, with its logits, until the context is full. k = 1 is greedy."""
        if not 1 <= k <= self.vocabulary:
            raise ValueError(f"k must be from 1 to {self.vocabulary}, not {k}")
        settings = ms.Tensor(k, ms.int32), ms.Tensor(p, ms.float32), ms.Tensor(temperature, ms.float32)
        random, logits = np.random.default_rng(seed), self.prefill(prompt)
        for position in range(len(prompt), self.context):
            # All that tie with the best stay, and 16-bit logits often tie. Greedy takes the first of them.
            uniform = 0.0 if k == 1 else random.random(dtype=np.float32)
            token = int(self.sampler(logits, ms.Tensor(uniform, ms.float32), *settings).asnumpy())
            if token < 0:
                raise ValueError(f"the model's logits are not finite in {self.dtype}")
            yield token, logits
            logits = self.decode(token, position)

    def prefill(self, prompt: Sequence[int]) -> ms.Tensor:
        if not 0 < len(prompt) < self.context:
            raise ValueError(f"the prompt must have from 1 to {self.context - 1} tokens, not {len(prompt)}")
        for start in range(0, len(prompt), CHUNK):
            logits = self._feed(prompt[start : start + CHUNK], start, CHUNK)
        return logits

    def decode(self, token: int, position: int) -> ms.Tensor:
        return self._feed([token], position, 1)

    def _feed(self, tokens: Sequence[int], start: int, width: int) -> ms.Tensor:
        inputs = [*tokens, *[0] * (width - len(tokens))], range(start, start + width), [len(tokens) - 1]
        return self.llama(*(ms.Tensor(np.array(each, np.int32)) for each in inputs))
