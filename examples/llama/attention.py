"""Rotary embedding and grouped-query attention over a cache that is updated in place: ours, or from MindSpore's own.

One cell serves all layers. It takes each token's queries, keys and values as one row, in the order that `arranged`
gives their weight; the layer's cache, of `cache_shapes`; and what `locate` has made of the positions.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import nn, ops

import ms_custom_ops as mco
from examples.fused import rotary
from examples.llama.weights import Config

Tensors = tuple[ms.Tensor, ...]

attend = mco.load(Path(__file__).parent / "attend")


def frequencies(config: Config) -> np.ndarray:
    """For one half of each head. Values turn by an angle of zero, so that one call rotates all heads."""
    turns = np.arange(config.heads + 2 * config.kv_heads) < config.heads + config.kv_heads
    return np.outer(turns, config.rope_theta ** -(np.arange(0, config.head_size, 2) / config.head_size))


class Attention(nn.Cell):
    """On a CPU, MindSpore cannot reshape bfloat16. So all heads' first halves come first, and a row turns as one."""

    def __init__(self, config: Config, context: int) -> None:
        super().__init__()
        self.head_size = config.head_size
        self.frequencies = ms.Tensor(np.tile(frequencies(config).ravel(), 2), ms.float32)
        self.cache_shapes = [(2 * config.kv_heads, context, config.head_size + -config.head_size % 64)]

    def arranged(self, weight: np.ndarray) -> np.ndarray:
        return weight.reshape(-1, 2, self.head_size // 2, weight.shape[1]).swapaxes(0, 1).reshape(weight.shape)

    def locate(self, positions: ms.Tensor, dtype: Any) -> Tensors:
        angles = positions.astype(ms.float32).reshape(-1, 1) * self.frequencies
        return ops.cos(angles).astype(dtype), ops.sin(angles).astype(dtype), positions[0]

    def construct(self, heads: ms.Tensor, cache: Tensors, place: Tensors) -> ms.Tensor:
        cos, sin, start = place
        return attend(rotary(heads, cos, sin), cache[0], start, self.head_size)[0]


class PlainAttention(nn.Cell):
    def __init__(self, config: Config, context: int) -> None:
        super().__init__()
        self.heads, self.kv_heads, self.head_size = config.heads, config.kv_heads, config.head_size
        self.scale = config.head_size**-0.5
        self.frequencies = ms.Tensor(np.tile(frequencies(config), 2)[:, None], ms.float32)
        self.all_positions = ms.Tensor(np.arange(context, dtype=np.int32))
        # For each key head and position, its own index in a cache.
        self.slots = ms.Tensor(np.stack(np.indices((config.kv_heads, context), np.int32), -1))
        self.cache_shapes = [(config.kv_heads, context, config.head_size)] * 2  # keys and values

    def arranged(self, weight: np.ndarray) -> np.ndarray:
        return weight

    def locate(self, positions: ms.Tensor, dtype: Any) -> Tensors:
        angles = positions.astype(ms.float32).reshape(-1, 1) * self.frequencies
        # This also hides whatever an earlier request left in the cache.
        is_later = self.all_positions > ops.tile(positions, (self.heads // self.kv_heads,)).reshape(-1, 1)
        mask = is_later.astype(ms.float32) * -1e30
        return ops.cos(angles), ops.sin(angles), ops.gather(self.slots, positions, 1), mask

    def construct(self, heads: ms.Tensor, cache: Tensors, place: Tensors) -> ms.Tensor:
        cos, sin, slots, mask = place
        count, size, dtype = heads.shape[0], self.head_size, heads.dtype
        # One token needs no transposition.
        heads = heads.reshape(-1, 1, size) if count == 1 else heads.reshape(count, -1, size).transpose(1, 0, 2)
        first, second = ops.Split(-1, 2)(heads)
        heads = heads * cos + ops.cat((-second, first), -1) * sin
        queries, keys, values = ops.split(heads, (self.heads, self.kv_heads, self.kv_heads))
        keys = ops.ScatterNdUpdate()(cache[0], slots, keys)
        values = ops.ScatterNdUpdate()(cache[1], slots, values)
        # The heads that share a key become rows of one product, so the cache is not repeated for each.
        scores = ops.BatchMatMul(transpose_b=True)(queries.reshape(self.kv_heads, -1, size), keys)
        mixed = ops.bmm(ops.softmax(scores * self.scale + mask), values)
        if count > 1:
            mixed = mixed.reshape(self.heads, count, size).transpose(1, 0, 2)
        return mixed.reshape(count, -1).astype(dtype)
