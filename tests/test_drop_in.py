"""For users who come from MindSpore's own operators, which give the expected values."""

import inspect

import mindspore as ms
import numpy as np
import pytest
from mindspore import mint, nn, ops
from support import ROOT, noise

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp

X = noise((3, 8)) / 4
ADD = mco.load(ROOT / "tests/stored/add")


class Doubled(nn.Sigmoid):
    def construct(self, x):
        return 2 * ops.sigmoid(x)


class Network(nn.Cell):
    def __init__(self):
        super().__init__()
        shared = nn.SiLU()
        self.body = nn.SequentialCell(nn.Dense(8, 8, activation="sigmoid"), shared)
        self.listed, self.named = nn.CellList([shared]), nn.CellDict({"gate": mint.nn.Sigmoid()})
        self.primitive, self.function, self.topk = ops.Sigmoid(), ops.silu, ops.TopK(True)
        self.doubled = Doubled()

    def construct(self, x):
        x = self.named["gate"](self.listed[0](self.body(x)))
        x = self.doubled(self.function(self.primitive(x))) + ops.silu(x)
        return self.topk(x, 3)[0]


class Single(nn.Cell):
    def __init__(self, member):
        super().__init__()
        self.member = member

    def construct(self, x):
        return self.member(x)


def test_a_swapped_network_gives_the_same_results_and_gradients(mode):
    ms.set_seed(0)
    network, x = Network(), ms.Tensor(X)

    def results():
        gradients = ms.grad(network, None, network.trainable_params())(x)
        return [each.asnumpy() for each in (network(x), *gradients)]

    before, names = results(), list(network.parameters_dict())
    swaps = mco.swap_cells(network)
    places = ["body.0.activation", "body.1", "listed.0", "named.gate", "primitive", "function", "topk"]
    assert sorted(swaps.changed) == sorted(places)
    assert sum(type(cell).__module__.startswith("ms_custom_ops") for _, cell in network.cells_and_names()) == 6
    assert network.body[1] is network.listed[0]
    assert isinstance(network.body.cell_list[1], mco.SiLU) and list(network.parameters_dict()) == names
    for result, expected in zip(results(), before):
        np.testing.assert_allclose(result, expected, rtol=1e-4, atol=1e-7)
    assert "subclass" in swaps.left["doubled"] and "mco.linear" in swaps.left["body.0"]
    line = inspect.getsourcelines(Network.construct)[1] + 2
    assert "write mco.silu" in swaps.left[f"{__file__}:{line} silu"]
    assert repr(swaps).endswith("7 changed, 3 left") and swaps._repr_html_().startswith("<pre>changed")
    again = mco.swap_cells(network)
    assert (again.changed, again.left) == ({}, swaps.left)


def test_a_graph_that_was_compiled_before_is_not_used_again(mode):
    network, x = Single(nn.Sigmoid()), ms.Tensor(X, ms.float64)
    network(x)
    mco.swap_cells(network)
    with pytest.raises(TypeError, match="x has dtype float64"):
        network(x)


@pytest.mark.parametrize("member", [nn.Sigmoid, ops.Sigmoid])
def test_precision_and_training_carry_over(member):
    network = Single(member()).to_float(ms.float16).set_train()
    mco.swap_cells(network, backend="pyfunc")
    assert network.member(ms.Tensor(X)).dtype == ms.float16
    assert network.member.training and network.member.backend == "pyfunc"


@pytest.mark.parametrize(("level", "is_swapped_first"), [("O1", True), ("O2", False), ("O3", False)])
def test_with_amp(level, is_swapped_first):
    def network():
        return nn.SequentialCell(nn.Dense(8, 8, weight_init=ms.Tensor(noise((8, 8)) / 8), bias_init="zeros"), nn.SiLU())

    usual, swapped = ms.amp.auto_mixed_precision(network(), level), network()
    swapped = swapped if is_swapped_first else ms.amp.auto_mixed_precision(swapped, level)
    assert len(mco.swap_cells(swapped, backend="pyfunc").changed) == 1
    swapped = ms.amp.auto_mixed_precision(swapped, level) if is_swapped_first else swapped
    result, expected = swapped(ms.Tensor(X)), usual(ms.Tensor(X))
    assert result.dtype == expected.dtype
    np.testing.assert_allclose(result.asnumpy(), expected.asnumpy(), rtol=4e-3, atol=1e-4)
    if is_swapped_first:
        with pytest.raises(ValueError, match="swap before amp"):
            mco.swap_cells(usual)


def test_what_would_behave_differently_is_left():
    class ByKeyword(Single):
        def construct(self, x):
            return self.member(input=x)

    hooked, recomputed = nn.SiLU(), nn.SiLU()
    hooked.register_forward_hook(lambda *_: None)
    recomputed.recompute()
    networks = [*map(Single, (hooked, recomputed, mint.nn.SiLU(inplace=True))), ByKeyword(mint.nn.Sigmoid())]
    for network, reason in zip(networks, ("hooks", "recomputed", "in place", "keywords")):
        swaps = mco.swap_cells(network)
        assert not swaps.changed and reason in swaps.left["member"]
    with pytest.raises(ValueError, match="inside a network"):
        mco.swap_cells(nn.SiLU())
    with pytest.raises(ValueError, match="chekced"):
        mco.swap_cells(Network(), backend="chekced")


class ByHelper(Single):
    def helper(self, x):
        return self.member(input=x)

    def construct(self, x):
        return self.helper(x)


class Inheriting(ByHelper):
    def construct(self, x):
        return super().construct(x)


class ByItem(Single):
    def construct(self, x):
        for layer in self.member:
            x = layer(input=x)
        return x


class Looping(Single):
    def construct(self, x):
        for cell in self.cells():
            x = cell(x)
        return x


def with_a_parameter(cell):
    cell.scale = ms.Parameter(ms.Tensor(2.0))
    return cell


@pytest.mark.parametrize(
    ("make", "place", "reason"),
    [
        (lambda: ByHelper(mint.nn.Sigmoid()), "member", "keywords"),
        (lambda: Inheriting(mint.nn.Sigmoid()), "member", "keywords"),
        (lambda: ByItem(nn.CellList([mint.nn.Sigmoid()])), "member.0", "keywords"),
        (lambda: ByItem([mint.nn.Sigmoid()]), "member[0]", "use nn.CellList"),
        (lambda: Looping(ops.Sigmoid()), "member", "loop over cells()"),
        (lambda: Single(ops.Sigmoid().recompute()), "member", "recomputed"),
        (lambda: Single(with_a_parameter(nn.SiLU())), "member", "parameters"),
    ],
)
def test_what_a_swap_would_break_or_cannot_reach_is_reported(make, place, reason):
    swaps = mco.swap_cells(make())
    assert not swaps.changed and list(swaps.left) == [place] and reason in swaps.left[place]


def test_calls_are_known_by_what_they_call():
    class Calling(nn.Cell):
        def __init__(self):
            super().__init__()
            self.sigmoid, self.best, self.hidden = mco.Sigmoid(), ops.topk, [Single(nn.SiLU())]

        def construct(self, x):
            x = self.sigmoid(mco.silu(x))
            x = nn.SiLU()(x)
            x = x.sigmoid()
            return self.best(x, 2)

    swaps, first = mco.swap_cells(Calling()), inspect.getsourcelines(Calling.construct)[1]
    assert set(swaps.left) == {
        f"{__file__}:{first + at} {name}" for at, name in enumerate(("silu", "sigmoid", "topk"), 2)
    }
    assert list(swaps.changed) == ["hidden[0].member"]


def test_the_first_argument_may_be_called_input(mode):
    class Calls(nn.Cell):
        def construct(self, x):
            return mco.sigmoid(input=x), mco.silu(input=x), mco.topk(input=x, k=2)[0]

    x = ms.Tensor(X)
    for result, expected in zip(Calls()(x), (ops.sigmoid(input=x), ops.silu(input=x), ops.topk(input=x, k=2)[0])):
        np.testing.assert_allclose(result.asnumpy(), expected.asnumpy(), rtol=1e-5)


def test_signatures_stay_as_released():
    x = ms.Tensor(X)
    np.testing.assert_allclose(mco.linear(input=x, weight=x, backend="pyfunc").asnumpy(), X @ X.T, atol=1e-5)
    assert str(inspect.signature(mco.topk)).startswith("(x: 'ms.Tensor', k: 'int | ms.Tensor', dim: ")
    assert list(inspect.signature(mco.sigmoid).parameters) == ["x", "backend"]
    with pytest.raises(TypeError, match="given twice"):
        mco.sigmoid(x, input=x)
    for call, missing in (mco.sigmoid, "x"), (lambda: mco.topk(x), "k"), (lambda: mco.linear(x), "weight"):
        with pytest.raises(TypeError, match=f": {missing} .*None"):
            call()


def test_other_differences_give_the_replacement():
    with pytest.raises(TypeError, match=r"for ops.TopK\(True\), write TopK\(sorted=True\)"):
        mco.TopK(True)
    half = X.astype(np.float16)
    with pytest.raises(TypeError, match=r"residual.astype\('float16'\), or for a float32 result cast x to float32$"):
        mco.fused_silu(ms.Tensor(half), ms.Tensor(X))
    with pytest.raises(TypeError, match="cast x and weight to float32, or leave it out and add it to the result"):
        mnp.linear(half, half, residual=X[:, :3])


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda x: mco.swiglu(x), "ops.chunk"),
        (lambda x: mco.swiglu(x, -1), "ops.chunk"),
        (lambda x: mco.swiglu(input=x, dim=0), "ops.chunk"),
        (lambda x: mco.add_rms_norm(x, x, x[0], epsilon=0.1), "y, total = .*eps=epsilon"),
        (lambda x: mco.add_rms_norm(x1=x, x2=x, gamma=x[0]), "y, total = .*eps=epsilon"),
        (lambda _: mco.Linear(8, 8), "holds no weights"),
    ],
)
def test_mindspores_form_of_a_call_gives_ours(call, advice):
    with pytest.raises(TypeError, match=advice):
        call(ms.Tensor(X))


class Gated(nn.Cell):
    def construct(self, x):
        gate, up = ops.chunk(x, 2, -1)
        gated = mco.swiglu(gate, up, backend="pyfunc")
        total = ADD(gated, up, backend="pyfunc")
        return total


def test_functions_under_amp_and_advice_in_a_graph(mode):
    class Wrong(nn.Cell):
        def construct(self, x):
            return mco.swiglu(x, dim=-1)

    result = ms.amp.auto_mixed_precision(Gated(), "O1")(ms.Tensor(X))
    np.testing.assert_allclose(result.asnumpy(), (X[:, :4] / (1 + np.exp(-X[:, :4])) + 1) * X[:, 4:], rtol=1e-5)
    with pytest.raises(TypeError, match=r"ops\.chunk"):
        Wrong()(ms.Tensor(X))
    assert list(inspect.signature(mco.swiglu).parameters) == ["gate", "up", "backend"]


def test_wrong_options_say_what_would_do():
    with pytest.raises(TypeError, match=r"activation must be one of 'none', 'silu', or None, but is True \(bool\)$"):
        mnp.linear(X, X, activation=True)
    with pytest.raises(ValueError, match=r"must have \(3,\), with one value for each row of logits, or be one number$"):
        mnp.top_k_top_p(X, p=X[0], backend="pyfunc")
    with pytest.raises(TypeError, match="k must be one number or a tensor"):
        mnp.top_k_top_p(X, k=[1, 2, 3])
