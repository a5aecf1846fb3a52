"""The operators as functions on MindSpore tensors, in either mode and under ms.jit.

Every function takes float32, float16 and bfloat16, and casts nothing. `backend` is "cpu", "checked", "pyfunc" or
"ascend"; None reads MS_CUSTOM_OPS_BACKEND, and otherwise follows MindSpore's device.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import mindspore as ms

# From here on, written by scripts/wrappers.py from op_impl/*/wrappers.yaml.
from ms_custom_ops._base.backends import Backend
from ms_custom_ops._mindspore.input_keyword import given_as_input, in_place_of, shown_as
from ms_custom_ops._mindspore.traced import apply, apply_by_name
from ms_custom_ops._runtime.implementation import builtin

ADD_RMS_NORM = builtin("add_rms_norm").key
FUSED_SILU = builtin("fused_silu").key
LINEAR = builtin("linear").key
MOE_GATING = builtin("moe_gating").key
SAMPLE = builtin("sample").key
SIGMOID = builtin("sigmoid").key
SILU = builtin("silu").key
SWIGLU = builtin("swiglu").key
TOP_K_TOP_P = builtin("top_k_top_p").key
TOPK = builtin("topk").key


def add_rms_norm(
    x: ms.Tensor, residual: ms.Tensor, weight: ms.Tensor, eps: float = 1e-06, *, backend: Backend | None = None
) -> tuple[ms.Tensor, ms.Tensor]:
    """With s = x + residual: s / sqrt(mean(s^2) + eps) * weight along the last dimension, and s itself.

    x and residual have one shape (..., n), and weight has (n,). Both results are computed in float32 and rounded once.
    MindSpore's add_rms_norm has a third result between them, rstd, which this lacks.

    >>> print(*add_rms_norm(*(ms.Tensor(each, ms.float16) for each in ([1, -3], [1, 1], [5, 7]))))
    [ 5. -7.] [ 2. -2.]
    """
    return apply(ADD_RMS_NORM, backend, x, residual, weight, eps)


if not TYPE_CHECKING:

    @in_place_of(add_rms_norm)
    def add_rms_norm(
        x=None, residual=None, weight=None, eps=1e-06, *, x1=None, x2=None, gamma=None, epsilon=None, backend=None
    ):
        if (
            x1 is not None
            or x2 is not None
            or gamma is not None
            or epsilon is not None
            or weight is None
            or isinstance(weight, int)
        ):
            raise TypeError(
                "add_rms_norm takes x, residual, weight, eps; for y, rstd, total = ops.add_rms_norm(x1, x2, "
                "gamma, epsilon), write y, total = mco.add_rms_norm(x1, x2, gamma, eps=epsilon)"
            )
        return apply(ADD_RMS_NORM, backend, x, residual, weight, eps)


def fused_silu(x: ms.Tensor, residual: ms.Tensor, *, backend: Backend | None = None) -> ms.Tensor:
    """x * sigmoid(x) + residual, computed in float32 and rounded once. Both have one shape and one dtype.

    >>> print(fused_silu(ms.Tensor([0, 30], ms.float16), ms.Tensor([2, 2], ms.float16)))
    [ 2. 32.]
    """
    return apply(FUSED_SILU, backend, x, residual)


@overload
def linear(
    x: ms.Tensor,
    weight: ms.Tensor,
    bias: ms.Tensor | None = None,
    residual: ms.Tensor | None = None,
    activation: str | None = None,
    *,
    backend: Backend | None = None,
) -> ms.Tensor: ...
@overload
def linear(
    *,
    input: ms.Tensor,
    weight: ms.Tensor,
    bias: ms.Tensor | None = None,
    residual: ms.Tensor | None = None,
    activation: str | None = None,
    backend: Backend | None = None,
) -> ms.Tensor: ...
@shown_as(LINEAR)
def linear(
    x: Any = None,
    weight: Any = None,
    bias: ms.Tensor | None = None,
    residual: ms.Tensor | None = None,
    activation: str | None = None,
    *,
    input: Any = None,
    backend: Backend | None = None,
) -> ms.Tensor:
    """activation(x @ weight.T + bias) + residual, summed in float32 and rounded once. activation is None or "silu".

    x has the shape (..., k), weight (n, k), bias (n,) and residual (..., n). All have one dtype.

    >>> x, weight = ms.Tensor([[1, 2]], ms.float16), ms.Tensor([[10, 10], [2, -1]], ms.float16)
    >>> print(linear(x, weight, residual=x, activation="silu"))
    [[31.  2.]]
    """
    x = x if input is None else given_as_input(x, input)
    return apply_by_name(LINEAR, backend, (x, weight, bias, residual, activation), ())


def moe_gating(
    logits: ms.Tensor,
    k: int | ms.Tensor,
    bias: ms.Tensor | None = None,
    scoring: str = "softmax",
    renormalize: bool = True,
    group_count: int = 1,
    group_k: int = 1,
    scale: float = 1.0,
    *,
    backend: Backend | None = None,
) -> tuple[ms.Tensor, ms.Tensor]:
    """The float32 weights and the int32 indices of each row's k best experts, in the order of `topk`.

    Scores are the "softmax" or the "sigmoid" of the logits. `bias`, a float32 for each expert, is added for choosing
    only. Only the `group_k` best of `group_count` equal groups compete; a group counts as the sum of its two best with
    a bias, and as its best without. Weights are the scores, divided by their sum if `renormalize`, times `scale`.

    >>> print(*moe_gating(ms.Tensor([0, 3, 1, 3], ms.float32), 2))
    [0.5 0.5] [1 3]
    """
    return apply_by_name(MOE_GATING, backend, (logits, k, bias, scoring, renormalize, group_count, group_k, scale), ())


def sample(
    logits: ms.Tensor,
    uniform: ms.Tensor,
    k: int | ms.Tensor | None = None,
    p: float | ms.Tensor | None = None,
    temperature: float | ms.Tensor | None = None,
    *,
    backend: Backend | None = None,
) -> ms.Tensor:
    """An int32 token for each row of logits, after dividing by the temperature and filtering as `top_k_top_p` does.

    `uniform` has a float32 in [0, 1) for each row, and the token is the first at which the running softmax exceeds it.
    Each of k, p and the temperature is a number, or a tensor with one value for each row or with no dimensions.
    Temperature 0 gives the first maximum. A row with NaN or +inf, or with nothing above -inf, gives -1.

    >>> print(sample(ms.Tensor([[5, 0, 5], [5, 0, 5]], ms.float32), ms.Tensor([0.4, 0.5], ms.float32), k=2))
    [0 2]
    """
    return apply_by_name(SAMPLE, backend, (logits, uniform, k, p, temperature), ())


@overload
def sigmoid(x: ms.Tensor, *, backend: Backend | None = None) -> ms.Tensor: ...
@overload
def sigmoid(*, input: ms.Tensor, backend: Backend | None = None) -> ms.Tensor: ...
@shown_as(SIGMOID)
def sigmoid(x: Any = None, *, input: Any = None, backend: Backend | None = None) -> ms.Tensor:
    """1 / (1 + exp(-x)), within 4 ULP in float32 and 1 ULP in the 16-bit types.

    >>> print(sigmoid(ms.Tensor([float("-inf"), 0, float("inf")], ms.float32)))
    [0.  0.5 1. ]
    """
    x = x if input is None else given_as_input(x, input)
    return apply(SIGMOID, backend, x)


@overload
def silu(x: ms.Tensor, *, backend: Backend | None = None) -> ms.Tensor: ...
@overload
def silu(*, input: ms.Tensor, backend: Backend | None = None) -> ms.Tensor: ...
@shown_as(SILU)
def silu(x: Any = None, *, input: Any = None, backend: Backend | None = None) -> ms.Tensor:
    """x * sigmoid(x), computed in float32 and rounded once.

    >>> print(silu(ms.Tensor([0, 30], ms.float16)))
    [ 0. 30.]
    """
    x = x if input is None else given_as_input(x, input)
    return apply(SILU, backend, x)


def swiglu(gate: ms.Tensor, up: ms.Tensor, *, backend: Backend | None = None) -> ms.Tensor:
    """gate * sigmoid(gate) * up, computed in float32 and rounded once. Both have one shape and one dtype.

    >>> print(swiglu(ms.Tensor([0, 30], ms.float16), ms.Tensor([2, 2], ms.float16)))
    [ 0. 60.]
    """
    return apply(SWIGLU, backend, gate, up)


if not TYPE_CHECKING:

    @in_place_of(swiglu)
    def swiglu(gate=None, up=None, *, input=None, dim=None, backend=None):
        if input is not None or dim is not None or up is None or isinstance(up, int):
            raise TypeError("swiglu takes gate, up; for ops.swiglu(x, dim), write mco.swiglu(*ops.chunk(x, 2, dim))")
        return apply(SWIGLU, backend, gate, up)


def top_k_top_p(
    logits: ms.Tensor,
    k: int | ms.Tensor | None = None,
    p: float | ms.Tensor | None = None,
    *,
    backend: Backend | None = None,
) -> ms.Tensor:
    """Sets to -inf the logits that sampling may not pick, along the last dimension. The others keep their bits.

    First all that is at least the kth largest stays. Of that, the highest values stay until their softmax reaches p,
    with all that equals the last of them. k = 0, k >= n and p >= 1 filter nothing. Each of k and p is a number, or a
    tensor with one value for each row or with no dimensions: k of int32 or int64, and p of float32.

    >>> print(top_k_top_p(ms.Tensor([[1, 3, 2], [1, 3, 2]], ms.float32), ms.Tensor([1, 2], ms.int32)))
    [[-inf   3. -inf]
     [-inf   3.   2.]]
    """
    return apply_by_name(TOP_K_TOP_P, backend, (logits, k, p), ())


@overload
def topk(
    x: ms.Tensor,
    k: int | ms.Tensor,
    dim: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    *,
    backend: Backend | None = None,
) -> tuple[ms.Tensor, ms.Tensor]: ...
@overload
def topk(
    *,
    input: ms.Tensor,
    k: int | ms.Tensor,
    dim: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    backend: Backend | None = None,
) -> tuple[ms.Tensor, ms.Tensor]: ...
@shown_as(TOPK)
def topk(
    x: Any = None,
    k: Any = None,
    dim: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    *,
    input: Any = None,
    backend: Backend | None = None,
) -> tuple[ms.Tensor, ms.Tensor]:
    """The k largest or smallest elements along `dim` (by default the last), and their int32 indices.

    They are exactly the first k of a stable sort: NaN ranks above +inf, -0 equals +0, and ties go to the lower index.
    Both results have the shape of x, with k at `dim`. They are sorted even if `sorted` is False. x may also hold
    integers.

    One compiled graph serves every k if k is an integer Tensor of one element, or `ms.mutable`.

    >>> values, indices = topk(ms.Tensor([1, 2, 5, 4, 5], ms.float32), ms.Tensor(3))
    >>> print(values, indices)
    [5. 5. 4.] [2 4 3]
    """
    x = x if input is None else given_as_input(x, input)
    return apply(TOPK, backend, x, k, dim, largest, sorted)
