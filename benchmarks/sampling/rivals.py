"""Sampling and expert routing, composed from torch, onnxruntime and numpy.

Each library's selection and sort is tried before the same remainder, which is in torch, eager and compiled. A rival
sorts no more than its k needs, and sorts values without their indices where it can.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper

Run = Callable[[], Any]
Pair = tuple[torch.Tensor, torch.Tensor]
Top = Callable[[torch.Tensor, int], Pair]  # the best k of each row in order, and their indices


def torch_top(x: torch.Tensor, k: int) -> Pair:
    values, indices = torch.topk(x, k)
    return values, indices


class OnnxTop:
    def __init__(self, threads: int) -> None:
        types = {"x": TensorProto.FLOAT, "k": TensorProto.INT64, "values": TensorProto.FLOAT, "at": TensorProto.INT64}
        x, k, *outputs = (helper.make_tensor_value_info(name, type_, None) for name, type_ in types.items())
        graph = helper.make_graph([helper.make_node("TopK", ["x", "k"], ["values", "at"])], "top", [x, k], outputs)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")  # or torch's steps would lack a core
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def __call__(self, x: torch.Tensor, k: int) -> Pair:
        values, indices = self._session.run(None, {"x": x.numpy(), "k": np.array([k])})
        return torch.from_numpy(values), torch.from_numpy(indices)


class Numpy:
    """It has no threads of its own, so the rows are shared out here."""

    def __init__(self, threads: int) -> None:
        self._threads, self._pool = threads, ThreadPoolExecutor(threads)

    def _by_rows(self, function: Callable[[slice], None], count: int) -> None:
        step = -(-count // self._threads)
        list(self._pool.map(function, (slice(start, start + step) for start in range(0, count, step))))

    def top(self, x: torch.Tensor, k: int) -> Pair:
        indices = np.empty((len(x), k), np.int64)

        def select(rows: slice) -> None:
            indices[rows] = np.argpartition(x.numpy()[rows], -k)[:, -k:]

        self._by_rows(select, len(x))
        values, order = x.gather(1, torch.from_numpy(indices)).sort(descending=True)
        return values, torch.from_numpy(indices).gather(1, order)

    def sorted(self, x: torch.Tensor, room: torch.Tensor) -> torch.Tensor:
        def sort(rows: slice) -> None:
            np.copyto(room.numpy()[rows], x.numpy()[rows])
            room.numpy()[rows].sort()

        self._by_rows(sort, len(x))
        return room

    def kth(self, x: torch.Tensor, k: torch.Tensor) -> torch.Tensor:
        cuts, rows_of_x, ks = np.empty((len(x), 1), np.float32), x.numpy(), k.tolist()

        def select(rows: slice) -> None:
            for row in range(len(x))[rows]:
                cuts[row] = np.partition(rows_of_x[row], -ks[row])[-ks[row]]

        self._by_rows(select, len(x))
        return torch.from_numpy(cuts)


def cut_for_p(rising: torch.Tensor, p: float) -> torch.Tensor:
    dropped = (rising.softmax(-1).cumsum(-1) <= 1 - p).sum(-1, keepdim=True)
    return rising.gather(1, dropped.clamp(max=rising.shape[1] - 1))


def filtered(x: torch.Tensor, cut: torch.Tensor, out: torch.Tensor) -> torch.Tensor:
    if torch.compiler.is_compiling():
        return out.copy_(torch.where(x >= cut, x, -torch.inf))
    return torch.where(x >= cut, x, torch.tensor(-torch.inf), out=out)


def drawn(x: torch.Tensor, cut: torch.Tensor, uniform: torch.Tensor) -> torch.Tensor:
    sums = ((x - x.amax(-1, keepdim=True)).exp_() * (x >= cut)).cumsum_(-1)
    return torch.searchsorted(sums, uniform[:, None] * sums[:, -1:], right=True)[:, 0]


def samplers(
    x: torch.Tensor, uniform: torch.Tensor | None, k: int | torch.Tensor | None, p: float | None, threads: int
) -> Iterator[tuple[str, Run]]:
    """Without `uniform`, they filter. There is a k for all rows with a p, or a k for each row, or a p."""
    out, room, numpy = torch.empty_like(x), torch.empty_like(x), Numpy(threads)

    def among_the_best(top: Top, k: int, p: float) -> torch.Tensor:
        values, indices = top(x, k)
        cut = cut_for_p(values.flip(-1), p)
        if uniform is None:
            return out.fill_(-torch.inf).scatter_(1, indices, values.masked_fill(values < cut, -torch.inf))
        indices, order = indices.sort()
        return indices.gather(1, drawn(values.gather(1, order), cut, uniform)[:, None])[:, 0]

    if isinstance(k, int) and p is not None:
        for name, top in {"torch": torch_top, "onnxruntime": OnnxTop(threads), "numpy": numpy.top}.items():
            yield name, lambda top=top: among_the_best(top, k, p)  # type: ignore[misc]
        return

    def after(find: Run, finish: Callable[..., Any], cut_of: Callable[..., Any]) -> Run:
        return lambda: finish(x, find() if p is None else cut_of(find(), p), out if uniform is None else uniform)

    finders: dict[str, Run] = {"torch": lambda: x.sort().values, "numpy": lambda: numpy.sorted(x, room)}
    if isinstance(k, torch.Tensor):
        finders = {
            "torch": lambda: x.sort().values.gather(1, x.shape[1] - k[:, None]),
            "numpy": lambda: numpy.kth(x, k),
        }
    eager = filtered if uniform is None else drawn, cut_for_p
    for name, find in finders.items():
        yield name, after(find, *eager)
    yield "numpy, torch.compile", after(finders["numpy"], *map(compiled, eager))


def routers(x: torch.Tensor, k: int, bias: torch.Tensor | None, groups: int, group_k: int, threads: int) -> Any:
    """A renormalized softmax without a bias, or else DeepSeek-V3's sigmoids in groups."""

    def route(top: Top) -> Pair:
        if bias is None:
            values, experts = top(x, k)
            return values.softmax(-1), experts
        scores = x.sigmoid()
        keys = (scores + bias).view(len(x), groups, -1)
        if torch.compiler.is_compiling():  # two maxima fuse with the sigmoid, and a topk does not
            best, place = keys.max(-1, keepdim=True)
            group_keys = best[..., 0] + keys.masked_fill(torch.arange(keys.shape[-1]) == place, -torch.inf).amax(-1)
        else:
            group_keys = top(keys, 2)[0].sum(-1)
        losers = torch.ones(len(x), groups, dtype=torch.bool).scatter_(1, top(group_keys, group_k)[1], False)
        experts = top(keys.masked_fill_(losers[..., None], -torch.inf).view(len(x), -1), k)[1]
        weights = scores.gather(1, experts)
        return weights / weights.sum(-1, keepdim=True), experts

    onnx_top, fused = OnnxTop(threads), compiled(route)
    yield "torch", lambda: route(torch_top)
    yield "torch.compile", lambda: fused(torch_top)
    yield "onnxruntime", lambda: route(onnx_top)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    return torch.compile(function, fullgraph=True, dynamic=False)
