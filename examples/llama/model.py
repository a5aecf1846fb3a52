"""The network, for one sequence. Its weights, and what passes between them, have one of three dtypes."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import numpy as np
from mindspore import nn, ops

from examples.llama.attention import Tensors
from examples.llama.operators import Operators, Pair
from examples.llama.weights import Config, Weights


def constant(array: np.ndarray, dtype: Any) -> ms.Parameter:
    return ms.Parameter(ms.Tensor(array, dtype), requires_grad=False)


class Layer(nn.Cell):
    """It leaves its result and the residual unadded, so that the next norm adds them in the same pass."""

    def __init__(
        self, config: Config, weights: Weights, prefix: str, attention: nn.Cell, operators: Operators, dtype: Any
    ) -> None:
        super().__init__()

        def joined(*names: str) -> np.ndarray:
            return np.concatenate([weights[f"{prefix}.{name}.weight"] for name in names])

        self.linear, self.add_rms_norm, self.glu = operators.linear, operators.add_rms_norm, operators.glu
        self.eps = config.eps
        self.cache = ms.ParameterTuple(
            ms.Parameter(ms.Tensor(np.zeros(shape, np.float32)), f"{prefix}.cache.{at}", requires_grad=False)
            for at, shape in enumerate(attention.cache_shapes)
        )
        self.attention_norm = constant(joined("input_layernorm"), dtype)
        self.into_heads = constant(attention.arranged(joined(*(f"self_attn.{n}_proj" for n in "qkv"))), dtype)
        self.out_of_heads = constant(joined("self_attn.o_proj"), dtype)
        self.mlp_norm = constant(joined("post_attention_layernorm"), dtype)
        self.gate_and_up = constant(joined("mlp.gate_proj", "mlp.up_proj"), dtype)
        self.down = constant(joined("mlp.down_proj"), dtype)

    def construct(self, x: ms.Tensor, residual: ms.Tensor, attention: nn.Cell, place: Tensors) -> Pair:
        x, residual = self.add_rms_norm(x, residual, self.attention_norm, self.eps)
        x = self.linear(attention(self.linear(x, self.into_heads), self.cache, place), self.out_of_heads)
        x, residual = self.add_rms_norm(x, residual, self.mlp_norm, self.eps)
        return self.linear(self.glu(self.linear(x, self.gate_and_up)), self.down), residual


class Llama(nn.Cell):
    """Takes tokens at successive positions into the cache, and gives the float32 logits after the token at `last`."""

    def __init__(self, config: Config, weights: Weights, context: int, operators: Operators, dtype: Any) -> None:
        super().__init__()
        self.linear, self.add_rms_norm, self.eps = operators.linear, operators.add_rms_norm, config.eps
        embedding = weights["model.embed_tokens.weight"]
        self.embedding = constant(embedding, ms.float32)  # on a CPU, MindSpore cannot gather bfloat16
        self.attention = operators.attention(config, context)  # only one, since each call of a graph visits every cell
        self.layers = nn.CellList(
            [
                Layer(config, weights, f"model.layers.{at}", self.attention, operators, dtype)
                for at in range(config.layers)
            ]
        )
        self.norm = constant(weights["model.norm.weight"], dtype)
        self.head = constant(embedding if config.tied_embeddings else weights["lm_head.weight"], dtype)

    def construct(self, tokens: ms.Tensor, positions: ms.Tensor, last: ms.Tensor) -> ms.Tensor:
        dtype = self.norm.dtype
        place = self.attention.locate(positions, dtype)
        x = ops.gather(self.embedding, tokens, 0).astype(dtype)
        residual = ops.zeros_like(x)
        for layer in self.layers:
            x, residual = layer(x, residual, self.attention, place)
        x = self.add_rms_norm(x, residual, self.norm, self.eps)[0]
        x = ops.gather(x.astype(ms.float32), last, 0).astype(dtype)
        return self.linear(x, self.head).astype(ms.float32).reshape(-1)


class Sampler(nn.Cell):
    """Its settings are tensors, so that one graph serves every request."""

    def __init__(self, operators: Operators) -> None:
        super().__init__()
        self.sample = operators.sample

    def construct(
        self, logits: ms.Tensor, uniform: ms.Tensor, k: ms.Tensor, p: ms.Tensor, temperature: ms.Tensor
    ) -> ms.Tensor:
        return self.sample(logits, uniform, k, p, temperature)
