"""An ONNX export runs in onnxruntime with the same results, or is refused before a file is written."""

from pathlib import Path

import mindspore as ms
import mindspore.onnx
import numpy as np
import onnxruntime
import pytest
from mindspore import nn
from networks import Graph, Network, arrays
from support import assert_golden, noise, write_operator

import ms_custom_ops as mco
from ms_custom_ops._mindspore.arrays import to_tensor
from ms_custom_ops._runtime.implementation import builtin

X = noise((8, 16))


@pytest.fixture(autouse=True)
def _syntax_level():
    """ms.export leaves it strict if it raises."""
    level = ms.get_context("jit_syntax_level")
    yield
    ms.set_context(jit_syntax_level=level)


def old_export(cell, *inputs):
    ms.export(cell, *map(to_tensor, inputs), file_name="model", file_format="ONNX")


def export(cell, *inputs, **options):
    mindspore.onnx.export(cell, *map(to_tensor, inputs), file_name="model", **options)


def run(*inputs):
    session = onnxruntime.InferenceSession("model.onnx")
    return session.run(None, {each.name: array for each, array in zip(session.get_inputs(), inputs)})


def reference(x):
    """MindSpore's own operators, with the weights of Network."""
    return Network(ours=False)(ms.Tensor(x)).asnumpy()


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize(("name", "count"), [("sigmoid", 1), ("silu", 1), ("fused_silu", 2), ("swiglu", 2)])
def test_elementwise_operators_keep_their_tolerance(name, count, dtype):
    x = np.append(np.linspace(-80, 80, 1001), [-np.inf, np.inf, np.nan, -200, 200, -0.0]).astype(dtype)
    inputs = (x, noise(x.shape, dtype))[:count]
    export(Graph(getattr(mco, name)), *inputs)
    assert_golden(name, inputs, run(*inputs))


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_add_rms_norm(dtype):
    inputs = noise((2, 3, 65), dtype), noise((2, 3, 65), dtype, seed=1), noise((65,), dtype)
    export(mco.AddRMSNorm(0.25), *inputs)
    assert_golden("add_rms_norm", (*inputs, 0.25), run(*inputs))


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_linear(dtype):
    def several(x, weight, bias, residual, row):
        return (
            mco.linear(x, weight, bias, residual, "silu"),
            mco.linear(x, weight, residual=residual),
            mco.linear(row, weight),
        )

    shapes = (2, 3, 65), (19, 65), (19,), (2, 3, 19), (65,)
    x, weight, bias, residual, row = inputs = [noise(shape, dtype, seed=at) for at, shape in enumerate(shapes)]
    export(Graph(several), *inputs)
    calls = (x, weight, bias, residual, "silu"), (x, weight, None, residual, None), (row, weight, None, None, None)
    for arguments, result in zip(calls, run(*inputs)):
        assert_golden("linear", arguments, result)


@pytest.mark.parametrize("axes", [{0: "batch"}, {0: "batch", 1: "tokens"}])
def test_linear_with_any_batch(axes):
    export(mco.Linear(), noise((2, 3, 16)), X, input_names=["x", "weight"], dynamic_axes={"x": axes})
    x = noise((5, 2 + len(axes), 16))
    assert_golden("linear", (x, X, None, None, None), run(x, X))


@pytest.mark.parametrize("dtype", [each for each in builtin("topk").spec.dtypes if each not in ("bfloat16", "uint64")])
def test_topk_with_ties_and_extremes(dtype):
    def topk(x, k, dim, largest):
        return mco.topk(x, k, dim, largest, sorted=False, backend="pyfunc")  # which compiles no kernel

    def several(x):
        return topk(x, 5, -1, True) + topk(x, 40, 0, False) + topk(x, 2, -2, True) + topk(x, 0, -1, True)

    extremes = [-np.inf, np.inf, -0.0] if "float" in dtype else [np.iinfo(dtype).min, np.iinfo(dtype).max]
    x = np.random.default_rng(0).choice(np.array([*extremes, *range(20)], dtype), (40, 3, 30))
    export(Graph(several), x)
    results = run(x)
    for at, scalars in enumerate([(5, -1, True), (40, 0, False), (2, -2, True), (0, -1, True)]):
        assert_golden("topk", (x, *scalars, True), results[2 * at : 2 * at + 2])


@pytest.mark.parametrize("exporter", [old_export, export])
def test_cells(exporter, mode):
    exporter(mco.Sigmoid(), X)
    assert_golden("sigmoid", [X], run(X))
    exporter(mco.TopK(0, largest=False), X, 3)
    assert_golden("topk", (X, 3, 0, False, True), run(X))


def test_a_network_with_any_batch():
    export(Network(), X, input_names=["x"], dynamic_axes={"x": {0: "batch"}})
    for x in (X, X[:3]):
        np.testing.assert_allclose(run(x)[0], reference(x), rtol=1e-5)


def test_unknown_sizes():
    export(mco.TopK(), ms.Tensor(shape=[None, None], dtype=ms.float32), 3)
    assert_golden("topk", (X, 3, -1, True, True), run(X))


class Jitted(nn.Cell):
    @ms.jit
    def construct(self, x):
        return mco.topk(x, 3)


@pytest.mark.thorough
@pytest.mark.parametrize("make", [Jitted, lambda: Graph(Jitted())], ids=["outermost", "inside"])
@pytest.mark.parametrize("onnx_first", [True, False])
def test_only_onnx_gets_the_onnx_graph(make, onnx_first, mode):
    """MindSpore has no CPU kernel for the TopK in that graph, and onnxruntime none for ours."""
    cell = make()

    def to_onnx():
        export(cell, X)
        return run(X)

    def to_mindir():
        ms.export(cell, ms.Tensor(X), file_name="model", file_format="MINDIR")
        assert b"attribute_words" in Path("model.mindir").read_bytes()
        return arrays(cell(ms.Tensor(X)))

    for step in (to_onnx, to_mindir) if onnx_first else (to_mindir, to_onnx):
        assert_golden("topk", (X, 3, -1, True, True), step())


@pytest.mark.parametrize("exporter", [old_export, export])
@pytest.mark.parametrize(
    ("cell", "inputs", "message"),
    [
        (mco.Sigmoid, [noise(3, "bfloat16")], "sigmoid cannot be exported to ONNX: .* in bfloat16"),
        (mco.TopK, [np.arange(3, dtype=np.uint64), 2], "in uint64"),
        (mco.TopK, [X, np.array(2)], "k must be a constant int"),
        (mco.TopK, [np.array(2, np.float32), 1], "at least one dimension"),
        (mco.TopK, [X, 17], "k = 17 is larger"),
        (mco.Sigmoid, [ms.Tensor(shape=None, dtype=ms.float32)], "rank of x is unknown"),
        (mco.TopKTopP, [X, 3], "top_k_top_p cannot be exported to ONNX: ONNX cannot hold its kernel"),
        (mco.FusedSiLU, [X, X[0]], "no broadcasting"),
        (lambda: mco.load(write_operator(Path("swiglu"))).cell(), [X, X], "kernel of a loaded operator"),
    ],
)
def test_refusals(exporter, cell, inputs, message):
    with pytest.raises(ValueError, match=message):
        exporter(cell(), *inputs)
    assert not list(Path().glob("*.onnx"))


def test_a_branch_is_refused_too():
    add = mco.load(write_operator(Path("add")))

    def branching(x):
        if x[0, 0] > 0:
            return add(x, x)
        return x

    with pytest.raises(ValueError, match="add cannot be exported to ONNX"):
        export(Graph(branching), X)


@pytest.mark.parametrize("capture_mode", ["bytecode", "trace"])
def test_other_capture_modes(capture_mode):
    class Captured(nn.Cell):
        @ms.jit(capture_mode=capture_mode)
        def construct(self, x):
            return mco.sigmoid(x)

    export(Captured(), X)
    assert_golden("sigmoid", [X], run(X))
