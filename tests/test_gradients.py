"""Gradients, against finite differences of the goldens."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import amp, nn
from networks import Graph, Network, arrays
from support import ROOT, as_tuple, noise

import ms_custom_ops as mco
from ms_custom_ops._base.dtypes import widen_bfloat16
from ms_custom_ops._mindspore.arrays import to_tensor
from ms_custom_ops._runtime.implementation import builtin

SHAPE = (3, 7)
CALLS = {
    "sigmoid": (lambda b: mco.Sigmoid(b), [SHAPE], [], []),
    "silu": (lambda b: mco.SiLU(b), [SHAPE], [], []),
    "fused_silu": (lambda b: mco.FusedSiLU(b), [SHAPE] * 2, [], []),
    "swiglu": (lambda b: mco.SwiGLU(b), [SHAPE] * 2, [], []),
    "add_rms_norm": (lambda b: mco.AddRMSNorm(0.5, b), [SHAPE, SHAPE, SHAPE[1:]], [], [0.5]),
    "linear": (lambda b: mco.Linear("silu", b), [SHAPE, (5, 7), (5,), (3, 5)], [], ["silu"]),
    "topk": (lambda b: mco.TopK(0, False, backend=b), [SHAPE], [2], [0, False, True]),
}


def differences(function, inputs, step=1e-4):
    """Of a function with one number for its result."""
    inputs = [widen_bfloat16(each).astype(np.float64) for each in inputs]
    gradients = [np.zeros_like(each) for each in inputs]
    for each, gradient in zip(inputs, gradients):
        for place in np.ndindex(each.shape):
            centre = each[place]
            for sign in (1, -1):
                each[place] = centre + sign * step
                gradient[place] += sign * function(*inputs) / (2 * step)
            each[place] = centre
    return gradients


class Loss(nn.Cell):
    def __init__(self, cell, sizes, weights):
        super().__init__()
        self.cell, self.sizes, self.weights = cell, tuple(sizes), tuple(ms.Tensor(each) for each in weights)

    def construct(self, *inputs):
        results = self.cell(*(inputs + self.sizes))
        results = results if isinstance(results, tuple) else (results,)
        total = (results[0].astype(ms.float32) * self.weights[0]).sum()
        return total + (results[1].astype(ms.float32) * self.weights[1]).sum() if len(self.weights) > 1 else total


def loss_and_golden(name, backend, dtype="float32"):
    make, shapes, sizes, attributes = CALLS[name]
    inputs = [noise(shape, dtype, seed=at) for at, shape in enumerate(shapes)]

    def results(*inputs):
        return [each for each in builtin(name).golden.results([*inputs, *sizes], attributes) if each.dtype.kind == "f"]

    weights = [noise(each.shape, seed=9 + at) / 4 for at, each in enumerate(results(*inputs))]
    return (
        Loss(make(backend), sizes, weights),
        lambda *x: sum((a * b).sum() for a, b in zip(results(*x), weights)),
        inputs,
    )


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    ("backend", "dtype"), [("cpu", "float32"), ("checked", "float32"), ("pyfunc", "float32"), ("cpu", "float16")]
)
def test_first_order(name, backend, dtype, mode):
    loss, golden, inputs = loss_and_golden(name, backend, dtype)
    gradients = as_tuple(ms.grad(loss, tuple(range(len(inputs))))(*map(to_tensor, inputs)))
    bound = 1e-5 if dtype == "float32" else 5e-3
    for ours, expected in zip(arrays(gradients), differences(golden, inputs)):
        assert ours.dtype == dtype
        np.testing.assert_allclose(ours, expected, rtol=bound, atol=bound)


@pytest.mark.parametrize("name", ["sigmoid", "fused_silu", "swiglu"])
def test_second_order(name, mode):
    loss, golden, inputs = loss_and_golden(name, "cpu")
    first = ms.grad(loss, 0)

    def slope(*tensors):
        return first(*tensors).sum()

    gradients = as_tuple(ms.grad(Graph(slope), tuple(range(len(inputs))))(*map(to_tensor, inputs)))
    expected = differences(lambda x, *rest: (golden(x + 1e-4, *rest) - golden(x - 1e-4, *rest)) / 2e-4, inputs, 1e-3)
    np.testing.assert_allclose(arrays(gradients), expected, rtol=1e-4, atol=1e-5)


def test_topk_in_forward_mode_and_to_the_second_order(mode):
    def values(x):
        return mco.topk(x, 2)[0]

    def cubes(x):
        return (values(x) ** 3).sum()

    first = ms.grad(cubes)

    def slope(x):
        return first(x).sum()

    x = ms.Tensor([[1, 5, 3, 2]], ms.float32)
    assert ms.jvp(values, x, x * 2)[1].asnumpy().tolist() == [[10, 6]]
    assert ms.grad(Graph(slope))(x).asnumpy().tolist() == [[0, 30, 18, 0]]


def test_through_a_function_compiled_from_bytecode():
    @ms.jit(capture_mode="bytecode")
    def shifted(x):
        return mco.sigmoid(x) + 1

    assert ms.grad(shifted)(ms.Tensor([0.0])).asnumpy() == 0.25


def test_both_tails_keep_their_accuracy(mode):
    x = np.array([-80, -30, 30, 80], np.float32)
    gradient = ms.grad(mco.Sigmoid())(ms.Tensor(x)).asnumpy()
    np.testing.assert_allclose(gradient, np.exp(-np.abs(x.astype(float))), rtol=1e-6)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_topk_with_a_run_time_k(dtype, mode):
    def values(x, k):
        return mco.topk(x, k)[0].astype(ms.float32)

    gradient, x = ms.grad(Graph(values)), noise(SHAPE, dtype)
    ranks = np.argsort(np.argsort(-widen_bfloat16(x)))
    for k in (6, 2, 0):
        np.testing.assert_array_equal(widen_bfloat16(gradient(to_tensor(x), ms.Tensor(k)).asnumpy()), ranks < k)


def test_a_batch_with_no_rows_gives_its_bias_a_gradient_of_zero(mode):
    """As for an expert that got no tokens. The batch before leaves its sums in memory that is used again."""

    def layer(x, weight, bias):
        return mco.linear(x, weight, bias)

    def of_bias(x, weight, bias):
        return ms.grad(layer, 2)(x, weight, bias)

    weight, bias = ms.Tensor(noise((3, 3))), ms.Tensor(noise((3,)))
    fixed, dynamic = Graph(of_bias), Graph(of_bias)
    dynamic.set_inputs(ms.Tensor(shape=[None, 3], dtype=ms.float32), weight, bias)
    for cell in fixed, dynamic:
        for rows in 5, 0, 1, 0, 2, 0:
            assert cell(ms.Tensor(noise((rows, 3))), weight, bias).asnumpy().tolist() == [rows] * 3


def test_vmap(mode):
    def each_row(x, residual):
        return mco.topk(mco.fused_silu(mco.sigmoid(x), residual), 2)[0]

    x, residual = ms.Tensor(noise(SHAPE)), ms.Tensor(noise(SHAPE, seed=1))
    np.testing.assert_array_equal(ms.vmap(each_row)(x, residual).asnumpy(), each_row(x, residual).asnumpy())
    per_row = ms.vmap(ms.grad(each_row))(x, residual)
    np.testing.assert_allclose(per_row.asnumpy(), ms.grad(each_row)(x, residual).asnumpy(), rtol=1e-6)


def losses(network, steps=25):
    x, target = ms.Tensor(noise((32, 16)) / 4), ms.Tensor(np.abs(noise((32, 4), seed=1)) / 10)
    step = nn.TrainOneStepCell(nn.WithLossCell(network, nn.MSELoss()), nn.SGD(network.trainable_params(), 0.5))
    return [float(step(x, target).asnumpy()) for _ in range(steps)]


@pytest.mark.thorough
def test_training_follows_the_built_in_operators(mode):
    ours = losses(Network())
    assert ours[-1] < 0.7 * ours[0]
    np.testing.assert_allclose(ours, losses(Network(ours=False)), rtol=1e-4)


def test_recompute(mode):
    network = Network()
    network.recompute()
    np.testing.assert_allclose(losses(nn.SequentialCell(network), 4), losses(Network(), 4), rtol=1e-6)


@pytest.mark.parametrize("level", ["O1", "O2", "O3"])
def test_mixed_precision(level, mode):
    ours, built_in = (losses(amp.auto_mixed_precision(Network(each), level), 4) for each in (True, False))
    np.testing.assert_allclose(ours, built_in, rtol=2e-2)


class WithLoadedCell(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense, self.add = nn.Dense(3, 3, "ones", "zeros"), mco.load(ROOT / "tests/stored/add").cell()

    def construct(self, x):
        return self.add(self.dense(x), self.dense(x))


@pytest.mark.parametrize("level", ["O1", "O2"])
def test_mixed_precision_with_a_loaded_cell(level, mode):
    network = amp.auto_mixed_precision(WithLoadedCell(), level)
    assert network(ms.Tensor([[1, 2, 3]], ms.float32)).asnumpy().tolist() == [[12, 12, 12]]
