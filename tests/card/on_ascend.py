"""Tests for MindSpore's own Ascend backend. test_card_mindspore.py starts them inside `ms-custom-ops run`."""

import sys

import mindspore as ms
import numpy as np
import pytest
from mindspore import mint, nn
from networks import Graph, arrays
from support import COSTLY_OPERATORS, OPERATORS, ROOT, assert_golden, cases_of, flat_call, noise

import ms_custom_ops as mco
from ms_custom_ops._mindspore.arrays import to_tensor
from ms_custom_ops._runtime.implementation import builtin

INTERFACES = ROOT / "tests/operators/interfaces"
X, BIAS, COUNTS = np.float32([[1, 2], [3, 4]]), np.float32([10, 20]), np.int32([100, 200])
WITH_GRADIENTS = [name for name in OPERATORS if builtin(name).spec.gradient]


def array_places(arguments):
    return [at for at, each in enumerate(arguments) if isinstance(each, np.ndarray)]


def arrays_among(arguments):
    return [arguments[at] for at in array_places(arguments)]


def as_cell(name, arguments):
    """It takes the arrays among the arguments, and keeps the rest as constants."""
    operator, places = mco.load(builtin(name).spec.folder), array_places(arguments)
    slots = tuple((places.index(at), None) if at in places else (-1, each) for at, each in enumerate(arguments))

    def call(*tensors):
        given = ()
        for place, constant in slots:
            given += (constant,) if place < 0 else (tensors[place],)
        return operator(*given)

    return Graph(call), arrays_among(arguments)


def small_cases(name, dtype):
    """Of the same ranks and with the same constants, so that one graph serves them all."""
    groups = {}
    for arguments in cases_of(name, dtype):
        if 1 < arguments[0].size < 50_000:
            form = tuple((each.ndim,) if isinstance(each, np.ndarray) else each for each in arguments)
            groups.setdefault(form, []).append(arguments)
    return max(groups.values(), key=len)


def dynamic(given):
    return [ms.Tensor(shape=[None] * each.ndim, dtype=to_tensor(each).dtype) for each in given]


def plain(result):
    return result.asnumpy().tolist() if isinstance(result, ms.Tensor) else type(result)(map(plain, result))


@pytest.mark.parametrize("name", OPERATORS)
def test_each_case(name):
    for arguments in cases_of(name, "float32" if name in COSTLY_OPERATORS else "float16", "special"):
        cell, given = as_cell(name, arguments)
        assert_golden(name, arguments, arrays(cell(*map(to_tensor, given))))


@pytest.mark.parametrize("name", OPERATORS)
def test_dynamic_shapes(name, mode):
    cases = small_cases(name, "float32")
    cell, given = as_cell(name, cases[0])
    cell.set_inputs(*dynamic(given))
    for arguments in cases:
        assert_golden(name, arguments, arrays(cell(*map(to_tensor, arrays_among(arguments)))))


def test_bfloat16(mode):
    x = noise((5, 70), "bfloat16")
    assert_golden("topk", [x, 3, -1, True, True], arrays(Graph(mco.topk)(to_tensor(x), 3)))


def test_k_at_run_time(mode):
    cell = mco.TopK(largest=False)
    cell.set_inputs(*dynamic([X]), ms.Tensor(1))
    for shape, k in (((3, 40), 5), ((7, 1000), 64), ((1, 9), 9), ((2, 9), 0)):
        x = noise(shape)
        assert_golden("topk", [x, k, -1, False, True], arrays(cell(ms.Tensor(x), ms.Tensor(k))))


def exact_results(name, arguments):
    flat, inputs, attributes = flat_call(name, arguments)
    return flat.golden.results(inputs, attributes)


def slope_of_golden(name, arguments, weights, at, direction):
    """Of the outputs' weighted sum, by a central difference in float64."""
    step = 1e-7

    def total(distance):
        moved = [each + distance * direction if place == at else each for place, each in enumerate(arguments)]
        return sum(map(np.vdot, exact_results(name, moved), weights))

    return (total(step) - total(-step)) / (2 * step)


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize("name", WITH_GRADIENTS)
def test_gradients(name, is_dynamic, mode):
    cases = small_cases(name, "float32")[: 1 + is_dynamic]
    cell, given = as_cell(name, cases[0])
    count = len(given)

    def weighted_sum(*tensors):
        results, total = cell(*tensors[:count]), 0
        for result, weight in zip(results if isinstance(results, tuple) else (results,), tensors[count:]):
            total = total + (result * weight).sum() if result.dtype == ms.float32 else total
        return total

    gradient = Graph(ms.grad(weighted_sum, tuple(range(count))))
    for arguments in cases:
        given, exact = arrays_among(arguments), exact_results(name, arguments)
        weights = [noise(each.shape, seed=1) * (each.dtype.kind == "f") for each in exact]
        if is_dynamic and arguments is cases[0]:
            gradient.set_inputs(*dynamic([*given, *weights]))
        for at, result in enumerate(arrays(gradient(*map(to_tensor, [*given, *weights])))):
            direction = noise(given[at].shape, seed=2).astype(np.float64)
            terms = result * direction
            slope = slope_of_golden(name, arguments, weights, array_places(arguments)[at], direction)
            assert abs(terms.sum() - slope) <= 1e-5 * abs(terms).sum()


def test_the_gradient_with_k_at_run_time(mode):
    def total(x, k):
        return mco.topk(x, k)[0].sum()

    gradient, x = Graph(ms.grad(total)), noise((3, 40))
    for k in (2, 7):
        assert np.array_equal(gradient(ms.Tensor(x), ms.Tensor(k)).asnumpy(), x >= np.sort(x)[:, -k, None])


class Network(nn.Cell):
    def __init__(self, weight, gain):
        super().__init__()
        self.weight, self.gain = ms.Parameter(ms.Tensor(weight), "weight"), ms.Parameter(ms.Tensor(gain), "gain")
        self.silu, self.norm, self.sigmoid, self.topk = mco.FusedSiLU(), mco.AddRMSNorm(1e-5), mco.Sigmoid(), mco.TopK()

    def construct(self, x):
        normal, total = self.norm(self.silu(mint.matmul(x, self.weight), x), x, self.gain)
        return mint.mean(self.topk(self.sigmoid(mco.swiglu(normal, total) + normal), 4)[0])


def in_numpy(x, weight, gain):
    def sigmoid(z):
        return 1 / (1 + np.exp(-z))

    total = x @ weight * sigmoid(x @ weight) + x + x
    normal = total / np.sqrt(np.mean(total**2, -1, keepdims=True) + 1e-5) * gain
    return np.sort(sigmoid(normal * sigmoid(normal) * total + normal))[:, -4:].mean()


def test_a_network_learns(mode):
    x, parameters = noise((6, 16)) / 4, [noise((16, 16), seed=1) / 8, noise((16,), seed=2) / 4]
    network = Network(*parameters)
    step, losses = Graph(ms.value_and_grad(network, None, network.trainable_params())), []
    for _ in range(3):
        loss, gradients = step(ms.Tensor(x))
        now = [each.asnumpy().astype(np.float64) for each in network.trainable_params()]
        assert loss.item() == pytest.approx(in_numpy(x, *now), rel=1e-5)
        slopes = arrays(gradients)
        moved = [in_numpy(x, *(each + sign * 1e-6 * slope for each, slope in zip(now, slopes))) for sign in (1, -1)]
        assert sum(np.sum(each**2) for each in slopes) == pytest.approx((moved[0] - moved[1]) / 2e-6, rel=1e-4)
        for parameter, gradient in zip(network.trainable_params(), gradients):
            parameter.set_data(parameter - gradient * 0.5)
        losses.append(loss.item())
    assert losses[0] > losses[1] > losses[2]


@pytest.mark.parametrize("capture_mode", ["ast", "bytecode", "trace"])
def test_capture_modes(capture_mode):
    def best(x):
        return mco.topk(mco.sigmoid(x), 1)[0]

    captured = ms.jit(best, capture_mode=capture_mode)
    for x in (X, -X):
        assert np.allclose(captured(ms.Tensor(x)).asnumpy(), 1 / (1 + np.exp(-x.max(-1, keepdims=True))))


def test_a_view(mode):
    def of_transpose(x):
        return mco.topk(mint.transpose(x, 0, 1), 1)[0]

    assert plain(Graph(of_transpose)(ms.Tensor(X))) == [[3], [4]]


def test_each_kind_of_attribute(mode):
    blend = mco.load(INTERFACES / "blend")

    def total(x, bias, counts):
        return blend(x, bias, counts, lambda_=3, mode="subtract", fractions=[0.25, 1], wholes=[4], truths=[True]).sum()

    value, gradients = Graph(ms.value_and_grad(total, (0, 1)))(*map(ms.Tensor, (X, BIAS, COUNTS)))
    assert plain(value) == (X * 3 - 6.25 + COUNTS[:, None] + BIAS).sum()
    assert plain(gradients) == ([[3, 3], [3, 3]], [2, 2])


def test_lists(mode):
    scale_each = mco.load(INTERFACES / "scale_each")

    def scaled(a, b):
        return scale_each([a, b], 3)

    def total(a, b):
        first, second = scale_each([a, b], 3)
        return first.sum() + second.sum() * 2

    tensors = ms.Tensor(X), ms.Tensor(BIAS)
    assert list(plain(Graph(scaled)(*tensors))) == [(X * 3).tolist(), (BIAS * 3).tolist()]
    assert plain(Graph(ms.grad(total, (0, 1)))(*tensors)) == ([[3, 3], [3, 3]], [6, 6])


def test_what_ops_custom_cannot_take():
    with pytest.raises(ValueError, match=r"blend: on the ascend backend, .* cannot leave out the optional input bias"):
        mco.load(INTERFACES / "blend")(ms.Tensor(X), None, ms.Tensor(COUNTS))
    with pytest.raises(ValueError, match=r"join: on the ascend backend, .* cannot return the list scaled beside"):
        mco.load(INTERFACES / "join")([ms.Tensor(BIAS)])
    with pytest.raises(ValueError, match=r"store: on the ascend backend, .* cannot update table in place"):
        mco.load(INTERFACES / "store")(ms.Parameter(ms.Tensor(X), "table", requires_grad=False), ms.Tensor(BIAS))


def test_what_the_package_lacks():
    with pytest.raises(TypeError, match="topk: its package was built without int32"):
        mco.topk(ms.Tensor(COUNTS), 1)
    with pytest.raises(RuntimeError, match=r"has \w+; run: ms-custom-ops run FILE --op \S+/stored/add"):
        mco.load(ROOT / "tests/stored/add")(ms.Tensor(X), ms.Tensor(X))


if __name__ == "__main__":
    ms.set_device("Ascend")
    sys.exit(pytest.main([__file__, "-q", "-p", "no:cacheprovider", *sys.argv[1:]]))
