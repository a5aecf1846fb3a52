"""The network, for one sequence in float32. It is built from our operators or from MindSpore's own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import mindspore as ms
import numpy as np
from mindspore import nn, ops

import ms_custom_ops as mco
from examples.llama.weights import Config, Weights

Pair = tuple[ms.Tensor, ms.Tensor]


class Operators(NamedTuple):
    swiglu: Callable[..., Any]
    add_rms_norm: Callable[..., Any]
    topk: Callable[..., Any]


def plain_swiglu(gate: ms.Tensor, up: ms.Tensor) -> ms.Tensor:
    return ops.silu(gate) * up


def plain_add_rms_norm(x: ms.Tensor, residual: ms.Tensor, weight: ms.Tensor, eps: float) -> Pair:
    total = x + residual
    return total * ops.rsqrt(ops.mean(total * total, -1, True) + eps) * weight, total


def plain_topk(x: ms.Tensor, k: ms.Tensor) -> Pair:
    return ops.TopK()(x, k)


OURS = Operators(mco.swiglu, mco.add_rms_norm, mco.topk)
BUILT_IN = Operators(plain_swiglu, plain_add_rms_norm, plain_topk)


def constant(array: np.ndarray) -> ms.Parameter:
    return ms.Parameter(ms.Tensor.from_numpy(array), requires_grad=False)


def project(x: ms.Tensor, weight: ms.Tensor) -> ms.Tensor:
    return ops.MatMul(transpose_b=True)(x, weight)


class Attention(nn.Cell):
    """Grouped-query attention over a cache of keys and values, which it updates in place."""

    def __init__(self, config: Config, weights: Weights, prefix: str, context: int) -> None:
        super().__init__()
        self.heads, self.kv_heads, self.head_size = config.heads, config.kv_heads, config.head_size
        self.scale = config.head_size**-0.5
        self.query, self.key, self.value, self.out = (constant(weights[f"{prefix}.{n}_proj.weight"]) for n in "qkvo")
        shape = (config.kv_heads, context, config.head_size)
        self.keys, self.values = (constant(np.zeros(shape, np.float32)) for _ in range(2))

    def construct(self, x: ms.Tensor, rotation: Pair, slots: ms.Tensor, mask: ms.Tensor) -> ms.Tensor:
        count = x.shape[0]
        queries = self.rotate(self.by_head(x, self.query), rotation)
        keys = ops.ScatterNdUpdate()(self.keys, slots, self.rotate(self.by_head(x, self.key), rotation))
        values = ops.ScatterNdUpdate()(self.values, slots, self.by_head(x, self.value))
        # The heads that share a key become rows of one product, so the cache is not repeated for each.
        scores = ops.BatchMatMul(transpose_b=True)(queries.reshape(self.kv_heads, -1, self.head_size), keys)
        shares = ops.softmax(scores * self.scale + mask)
        mixed = ops.bmm(shares, values).reshape(self.heads, count, self.head_size)
        return project(mixed.transpose(1, 0, 2).reshape(count, -1), self.out)

    def by_head(self, x: ms.Tensor, weight: ms.Tensor) -> ms.Tensor:
        return project(x, weight).reshape(x.shape[0], -1, self.head_size).transpose(1, 0, 2)

    def rotate(self, x: ms.Tensor, rotation: Pair) -> ms.Tensor:
        cos, sin = rotation
        first, second = ops.Split(-1, 2)(x)
        return x * cos + ops.cat((-second, first), -1) * sin


class Layer(nn.Cell):
    """It leaves its result and the residual unadded, so that the next norm adds them in the same pass."""

    def __init__(self, config: Config, weights: Weights, prefix: str, context: int, operators: Operators) -> None:
        super().__init__()
        self.swiglu, self.add_rms_norm, self.eps = operators.swiglu, operators.add_rms_norm, config.eps
        self.attention_norm = constant(weights[f"{prefix}.input_layernorm.weight"])
        self.attention = Attention(config, weights, f"{prefix}.self_attn", context)
        self.mlp_norm = constant(weights[f"{prefix}.post_attention_layernorm.weight"])
        self.gate, self.up, self.down = (
            constant(weights[f"{prefix}.mlp.{name}_proj.weight"]) for name in ("gate", "up", "down")
        )

    def construct(self, x: ms.Tensor, residual: ms.Tensor, rotation: Pair, slots: ms.Tensor, mask: ms.Tensor) -> Pair:
        x, residual = self.add_rms_norm(x, residual, self.attention_norm, self.eps)
        x = self.attention(x, rotation, slots, mask)
        x, residual = self.add_rms_norm(x, residual, self.mlp_norm, self.eps)
        return project(self.swiglu(project(x, self.gate), project(x, self.up)), self.down), residual


class Llama(nn.Cell):
    """Takes tokens and their positions into the cache, and gives the logits that follow the token at `last`."""

    def __init__(self, config: Config, weights: Weights, context: int, operators: Operators) -> None:
        super().__init__()
        self.add_rms_norm, self.eps, self.group = operators.add_rms_norm, config.eps, config.heads // config.kv_heads
        self.embedding = constant(weights["model.embed_tokens.weight"])
        self.layers = nn.CellList(
            [Layer(config, weights, f"model.layers.{at}", context, operators) for at in range(config.layers)]
        )
        self.norm = constant(weights["model.norm.weight"])
        self.head = self.embedding if config.tied_embeddings else constant(weights["lm_head.weight"])

        frequencies = config.rope_theta ** -(np.arange(0, config.head_size, 2) / config.head_size)
        angles = np.tile(np.outer(np.arange(context), frequencies), 2)
        self.cos, self.sin = (constant(function(angles).astype(np.float32)) for function in (np.cos, np.sin))
        self.all_positions = constant(np.arange(context, dtype=np.int32))
        # For each key head and position, its own index in a cache.
        self.slots = constant(np.stack(np.indices((config.kv_heads, context), np.int32), -1))

    def construct(self, tokens: ms.Tensor, positions: ms.Tensor, last: ms.Tensor) -> ms.Tensor:
        rotation = ops.gather(self.cos, positions, 0), ops.gather(self.sin, positions, 0)
        slots = ops.gather(self.slots, positions, 1)
        # This also hides padding, and whatever an earlier request left in the cache.
        is_later = self.all_positions > ops.tile(positions, (self.group,)).reshape(-1, 1)
        mask = is_later.astype(ms.float32) * -1e30

        x = ops.gather(self.embedding, tokens, 0)
        residual = ops.zeros_like(x)
        for layer in self.layers:
            x, residual = layer(x, residual, rotation, slots, mask)
        x = self.add_rms_norm(ops.gather(x, last, 0), ops.gather(residual, last, 0), self.norm, self.eps)[0]
        return project(x, self.head).reshape(-1)


class Candidates(nn.Cell):
    """The k likeliest tokens, and their probabilities. k is a tensor, so that one graph serves every k."""

    def __init__(self, operators: Operators) -> None:
        super().__init__()
        self.topk = operators.topk

    def construct(self, logits: ms.Tensor, k: ms.Tensor) -> Pair:
        best, tokens = self.topk(logits, k)
        return tokens, ops.softmax(best)
