"""Scores a changing batch of users against every item, and returns each request's top k, from one compiled graph.

The embeddings and the requests are synthetic. Our sigmoid and topk run on this CPU, beside MindSpore's own.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterator
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import nn, ops

import ms_custom_ops as mco

WIDTH, MAX_BATCH, MAX_K = 64, 32, 500

Request = tuple[np.ndarray, int]  # the users' embeddings, and k
Answer = tuple[np.ndarray, np.ndarray]  # for each user, k scores and their items


class Ranker(nn.Cell):
    def __init__(self, items: np.ndarray, sigmoid: Callable[..., Any], topk: Callable[..., Any]) -> None:
        super().__init__()
        self.items = ms.Parameter(ms.Tensor(items), requires_grad=False)
        self.sigmoid, self.topk = sigmoid, topk

    def construct(self, users: ms.Tensor, k: ms.Tensor) -> tuple[ms.Tensor, ms.Tensor]:
        return self.topk(self.sigmoid(ops.MatMul(transpose_b=True)(users, self.items)), k)


class Service:
    def __init__(self, items: np.ndarray, sigmoid: Callable[..., Any], topk: Callable[..., Any]) -> None:
        self.item_count = len(items)
        self.ranker = Ranker(items, sigmoid, topk)
        # The batch is left open and k is a tensor, so neither is compiled in.
        self.ranker.set_inputs(ms.Tensor(shape=[None, WIDTH], dtype=ms.float32), ms.Tensor(1, ms.int32))

    def answer(self, users: np.ndarray, k: int) -> Answer:
        # An error inside a dynamic graph leaves that graph broken for good, so a bad request must not get there.
        if users.dtype != np.float32 or users.shape[1:] != (WIDTH,) or len(users) == 0:
            raise ValueError(f"users must be float32 (batch >= 1, {WIDTH}), not {users.dtype} {users.shape}")
        if not np.isfinite(users).all():
            raise ValueError("users must be finite")
        if not isinstance(k, (int, np.integer)) or not 1 <= k <= self.item_count:
            raise ValueError(f"k must be an integer from 1 to {self.item_count}, not {k!r}")
        scores, items = self.ranker(ms.Tensor(users), ms.Tensor(int(k), ms.int32))
        return scores.asnumpy(), items.asnumpy()


def embeddings(random: np.random.Generator, count: int) -> np.ndarray:
    """Their products have variance 1. Much larger ones would all round to a score of 1, and tie."""
    return random.standard_normal((count, WIDTH), np.float32) * np.float32(WIDTH**-0.25)


def bad_requests(users: np.ndarray, item_count: int) -> Iterator[Request]:
    yield users, item_count + 1
    yield users, -1
    yield users[:, 1:], 10
    yield users * np.nan, 10


def verify(answer: Answer, request: Request, items: np.ndarray) -> None:
    """Near ties may fall either way, so the items are held to their scores, and those to numpy's best."""
    (scores, chosen), (users, k) = answer, request
    exact = 1 / (1 + np.exp(-(users.astype(np.float64) @ items.T)))
    np.testing.assert_allclose(scores, -np.sort(-exact)[:, :k], rtol=1e-5)
    np.testing.assert_allclose(scores, np.take_along_axis(exact, chosen, 1), rtol=1e-5)
    np.testing.assert_array_less(0, np.diff(np.sort(chosen)), "an item was returned twice")


def milliseconds(service: Service, request: Request) -> float:
    start = time.perf_counter()
    service.answer(*request)
    return (time.perf_counter() - start) * 1e3


def main() -> None:
    parser = argparse.ArgumentParser("python -m examples.retrieval", description=__doc__)
    parser.add_argument("--items", type=int, default=100_000, help="how many items (default: %(default)s)")
    parser.add_argument("--requests", type=int, default=500, help="how many requests to time (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.items < MAX_K or arguments.requests < 1:
        parser.error(f"it needs at least {MAX_K} items and one request")

    ms.set_context(mode=ms.GRAPH_MODE)
    random = np.random.default_rng(0)
    items = embeddings(random, arguments.items)
    sizes = random.integers(1, [MAX_BATCH, MAX_K], (arguments.requests, 2), endpoint=True).tolist()
    requests = [(embeddings(random, batch), k) for batch, k in sizes]
    ours = Service(items, mco.sigmoid, mco.topk)
    services = {"ours": ours, "built-in": Service(items, ops.sigmoid, ops.TopK())}
    print(f"Synthetic data: {len(items):,} random items of width {WIDTH}; batch 1 to {MAX_BATCH}, k 1 to {MAX_K}.")

    ours.answer(*requests[0])
    for request in bad_requests(requests[0][0], len(items)):
        try:
            ours.answer(*request)
        except ValueError as error:
            print(f"Refused: {error}")
    for request in requests[:10]:
        for service in services.values():
            verify(service.answer(*request), request, items)
    print("The answers after that match numpy.")

    # They take turns at each request, so that a slow moment of the machine falls on both.
    times = np.array([[milliseconds(service, request) for service in services.values()] for request in requests])
    print(f"\n| ms, {len(requests)} requests | p50 | p90 | p99 | graphs compiled |\n|---|--:|--:|--:|--:|")
    for (name, service), column in zip(services.items(), times.T):
        percentiles = " | ".join(f"{each:.1f}" for each in np.percentile(column, (50, 90, 99)))
        print(f"| {name} | {percentiles} | {len(service.ranker.compile_cache)} |")


if __name__ == "__main__":
    main()
