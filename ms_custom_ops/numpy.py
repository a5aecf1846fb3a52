"""The operators on numpy arrays. Nothing here imports MindSpore.

Every function takes float32, float16 and bfloat16 (ml_dtypes' or MindSpore's), in any layout, and casts nothing.
`out` receives the result, and may overlap an input. `backend` is "cpu", "checked" or "pyfunc"; None reads
MS_CUSTOM_OPS_BACKEND, and otherwise means "cpu".
"""

from __future__ import annotations

import numpy as np

from ms_custom_ops._base.backends import Backend as _Backend
from ms_custom_ops._runtime.arrays import builtin_function as _function

# From here on, written by scripts/wrappers.py from op_impl/*/wrappers.yaml.
__all__ = [
    "add_rms_norm",
    "fused_silu",
    "linear",
    "moe_gating",
    "sample",
    "sigmoid",
    "silu",
    "swiglu",
    "top_k_top_p",
    "topk",
]


def add_rms_norm(
    x: np.ndarray,
    residual: np.ndarray,
    weight: np.ndarray,
    eps: float = 1e-06,
    *,
    out: tuple[np.ndarray, np.ndarray] | None = None,
    backend: _Backend | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """With s = x + residual: s / sqrt(mean(s^2) + eps) * weight along the last dimension, and s itself.

    x and residual have one shape (..., n), and weight has (n,). Both results are computed in float32 and rounded once.
    MindSpore's add_rms_norm has a third result between them, rstd, which this lacks.

    >>> add_rms_norm(*np.array([[1, -3], [1, 1], [5, 7]], np.float16))
    (array([ 5., -7.], dtype=float16), array([ 2., -2.], dtype=float16))
    """
    return _function("add_rms_norm")((x, residual, weight, eps), out, backend)


def fused_silu(
    x: np.ndarray, residual: np.ndarray, *, out: np.ndarray | None = None, backend: _Backend | None = None
) -> np.ndarray:
    """x * sigmoid(x) + residual, computed in float32 and rounded once. Both have one shape and one dtype.

    >>> fused_silu(np.array([-np.inf, 0, 30], np.float16), np.array([2, 2, 2], np.float16))
    array([ 2.,  2., 32.], dtype=float16)
    """
    return _function("fused_silu")((x, residual), out, backend)


def linear(
    x: np.ndarray,
    weight: np.ndarray,
    bias: np.ndarray | None = None,
    residual: np.ndarray | None = None,
    activation: str | None = None,
    *,
    out: np.ndarray | None = None,
    backend: _Backend | None = None,
) -> np.ndarray:
    """activation(x @ weight.T + bias) + residual, summed in float32 and rounded once. activation is None or "silu".

    x has the shape (..., k), weight (n, k), bias (n,) and residual (..., n). All have one dtype.

    >>> x, weight = np.array([[1, 2]], np.float16), np.array([[10, 10], [2, -1]], np.float16)
    >>> linear(x, weight, residual=x, activation="silu")
    array([[31.,  2.]], dtype=float16)
    """
    return _function("linear")((x, weight, bias, residual, activation), out, backend)


def moe_gating(
    logits: np.ndarray,
    k: int | np.integer | np.ndarray,
    bias: np.ndarray | None = None,
    scoring: str = "softmax",
    renormalize: bool = True,
    group_count: int = 1,
    group_k: int = 1,
    scale: float = 1.0,
    *,
    out: tuple[np.ndarray, np.ndarray] | None = None,
    backend: _Backend | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The float32 weights and the int32 indices of each row's k best experts, in the order of `topk`.

    Scores are the "softmax" or the "sigmoid" of the logits. `bias`, a float32 for each expert, is added for choosing
    only. Only the `group_k` best of `group_count` equal groups compete; a group counts as the sum of its two best with
    a bias, and as its best without. Weights are the scores, divided by their sum if `renormalize`, times `scale`.

    >>> moe_gating(np.array([0, 3, 1, 3], np.float32), 2)
    (array([0.5, 0.5], dtype=float32), array([1, 3], dtype=int32))
    """
    return _function("moe_gating")((logits, k, bias, scoring, renormalize, group_count, group_k, scale), out, backend)


def sample(
    logits: np.ndarray,
    uniform: np.ndarray,
    k: int | np.ndarray | None = None,
    p: float | np.ndarray | None = None,
    temperature: float | np.ndarray | None = None,
    *,
    out: np.ndarray | None = None,
    backend: _Backend | None = None,
) -> np.ndarray:
    """An int32 token for each row of logits, after dividing by the temperature and filtering as `top_k_top_p` does.

    `uniform` has a float32 in [0, 1) for each row, and the token is the first at which the running softmax exceeds it.
    Each of k, p and the temperature is a number, or a tensor with one value for each row or with no dimensions.
    Temperature 0 gives the first maximum. A row with NaN or +inf, or with nothing above -inf, gives -1.

    >>> sample(np.array([[5, 0, 5], [5, 0, 5]], np.float32), np.array([0.4, 0.5], np.float32), k=2)
    array([0, 2], dtype=int32)
    """
    return _function("sample")((logits, uniform, k, p, temperature), out, backend)


def sigmoid(x: np.ndarray, *, out: np.ndarray | None = None, backend: _Backend | None = None) -> np.ndarray:
    """1 / (1 + exp(-x)), within 4 ULP in float32 and 1 ULP in the 16-bit types.

    >>> sigmoid(np.array([-np.inf, 0, np.inf], np.float32))
    array([0. , 0.5, 1. ], dtype=float32)
    """
    return _function("sigmoid")((x,), out, backend)


def silu(x: np.ndarray, *, out: np.ndarray | None = None, backend: _Backend | None = None) -> np.ndarray:
    """x * sigmoid(x), computed in float32 and rounded once.

    >>> silu(np.array([0, 30], np.float16))
    array([ 0., 30.], dtype=float16)
    """
    return _function("silu")((x,), out, backend)


def swiglu(
    gate: np.ndarray, up: np.ndarray, *, out: np.ndarray | None = None, backend: _Backend | None = None
) -> np.ndarray:
    """gate * sigmoid(gate) * up, computed in float32 and rounded once. Both have one shape and one dtype.

    >>> swiglu(np.array([0, 30], np.float16), np.array([2, 2], np.float16))
    array([ 0., 60.], dtype=float16)
    """
    return _function("swiglu")((gate, up), out, backend)


def top_k_top_p(
    logits: np.ndarray,
    k: int | np.ndarray | None = None,
    p: float | np.ndarray | None = None,
    *,
    out: np.ndarray | None = None,
    backend: _Backend | None = None,
) -> np.ndarray:
    """Sets to -inf the logits that sampling may not pick, along the last dimension. The others keep their bits.

    First all that is at least the kth largest stays. Of that, the highest values stay until their softmax reaches p,
    with all that equals the last of them. k = 0, k >= n and p >= 1 filter nothing. Each of k and p is a number, or a
    tensor with one value for each row or with no dimensions: k of int32 or int64, and p of float32.

    >>> top_k_top_p(np.array([1, 3, 2], np.float32), p=0.8)
    array([-inf,   3.,   2.], dtype=float32)
    """
    return _function("top_k_top_p")((logits, k, p), out, backend)


def topk(
    x: np.ndarray,
    k: int | np.integer | np.ndarray,
    dim: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: tuple[np.ndarray, np.ndarray] | None = None,
    backend: _Backend | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The k largest or smallest elements along `dim` (by default the last), and their int32 indices.

    They are exactly the first k of a stable sort: NaN ranks above +inf, -0 equals +0, and ties go to the lower index.
    Both results have the shape of x, with k at `dim`. They are sorted even if `sorted` is False. x may also hold
    integers.

    >>> topk(np.array([1, 2, 5, 4, 5], np.float32), 3)
    (array([5., 5., 4.], dtype=float32), array([2, 4, 3], dtype=int32))
    """
    return _function("topk")((x, k, dim, largest, sorted), out, backend)
