"""The functions and cells, in both modes."""

import doctest
import sys

import mindspore as ms
import numpy as np
import pytest
from networks import Graph, arrays
from support import FLOATS, assert_golden, cases_of, noise, run_process, run_python, write_operator

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp
from ms_custom_ops._base.dtypes import widen_bfloat16
from ms_custom_ops._base.versions import version_obstacle
from ms_custom_ops._mindspore import functions
from ms_custom_ops._mindspore.arrays import to_tensor
from ms_custom_ops._runtime.implementation import builtin

CELLS = {
    "topk": "TopK",
    "sigmoid": "Sigmoid",
    "silu": "SiLU",
    "fused_silu": "FusedSiLU",
    "swiglu": "SwiGLU",
    "add_rms_norm": "AddRMSNorm",
}
X = noise((6, 70))


def run_cell(name, arguments, backend):
    count = len(builtin(name).spec.inputs)
    return arrays(getattr(mco, CELLS[name])(*arguments[count:], backend=backend)(*map(to_tensor, arguments[:count])))


@pytest.mark.parametrize("name", CELLS)
@pytest.mark.parametrize(
    ("mode", "dtype"),
    [
        *(("pynative", each) for each in FLOATS),
        ("graph", "float32"),
        *(pytest.param("graph", each, marks=pytest.mark.thorough) for each in FLOATS[1:]),
    ],
    indirect=["mode"],
)
def test_kernels_match_their_goldens_in_pyfunc_mode(name, dtype, mode):
    for arguments in cases_of(name, dtype):
        results, rounded = (run_cell(name, arguments, backend) for backend in ("cpu", "pyfunc"))
        assert_golden(name, arguments, results)
        assert_golden(name, arguments, rounded)
        if name == "topk":
            for ours, golden in zip(results, rounded):
                np.testing.assert_array_equal(widen_bfloat16(ours), widen_bfloat16(golden))


@pytest.mark.parametrize("name", CELLS)
def test_checked_backend(name, mode):
    arguments = cases_of(name, "float16")[2]
    assert_golden(name, arguments, run_cell(name, arguments, "checked"))


@pytest.mark.parametrize(("backend", "dtype"), [("cpu", "bfloat16"), ("checked", "float32"), ("pyfunc", "float16")])
def test_linear_with_and_without_its_optional_inputs(backend, dtype, mode):
    for *inputs, activation in cases_of("linear", dtype)[3:6]:
        tensors = [None if each is None else to_tensor(each) for each in inputs]
        assert_golden("linear", [*inputs, activation], arrays(mco.Linear(activation, backend)(*tensors)))


def test_examples_in_docstrings():
    failed, tried = doctest.testmod(functions)
    assert failed == 0 < tried


@pytest.mark.parametrize(
    "form", [ms.Tensor, ms.mutable, lambda k: ms.Tensor([k], ms.int32)], ids=["0-d", "mutable", "1-d"]
)
@pytest.mark.parametrize("mode", ["graph"], indirect=True)
def test_one_compilation_serves_every_batch_and_k(form, mode):
    cell = Graph(mco.TopK())
    cell.set_inputs(ms.Tensor(shape=[None, None], dtype=ms.float32), form(1))
    for batch, k in ((32, 6), (64, 2), (128, 100), (5, 0)):
        x = noise((batch, 1000 + batch))
        np.testing.assert_array_equal(arrays(cell(ms.Tensor(x), form(k))), mnp.topk(x, k))
    assert len(cell.compile_cache) == 1


@pytest.mark.parametrize("mode", ["graph"], indirect=True)
def test_dynamic_rank(mode):
    def both(x, k):
        return mco.topk(mco.fused_silu(x, mco.sigmoid(x)), k)[0]

    cell = Graph(both)
    cell.set_inputs(ms.Tensor(shape=None, dtype=ms.float32), ms.Tensor(1))
    for x in (X, X[0], X.reshape(2, 3, 70)):
        expected = mnp.topk(mnp.fused_silu(x, mnp.sigmoid(x)), 3)[0]
        np.testing.assert_array_equal(cell(ms.Tensor(x), ms.Tensor(3)).asnumpy(), expected)
    assert len(cell.compile_cache) == 1


@pytest.mark.parametrize("capture_mode", ["ast", "bytecode", "trace"])
def test_jit(capture_mode, tmp_path):
    """In a script of its own, since a trace reads the source of every caller."""
    (tmp_path / "script.py").write_text(f"""if True:
        import os, mindspore as ms, ms_custom_ops as mco, ms_custom_ops.numpy as mnp, support

        @ms.jit(capture_mode={capture_mode!r})
        def best(x):
            return mco.topk(mco.sigmoid(x), 3)[0]

        for x in support.noise((2, 6, 70)):
            assert (best(ms.Tensor(x)).asnumpy() == mnp.topk(mnp.sigmoid(x), 3)[0]).all()

        @ms.jit(capture_mode={capture_mode!r})
        def first(x, k):
            return mco.topk(x, k)[0]

        try:
            assert [first(ms.Tensor(x), ms.Tensor(k)).shape for k in (1, 3)] == [(6, 1), (6, 3)]
        except TypeError as error:
            assert {capture_mode!r} == "trace" and "would freeze" in str(error)
            os._exit(0)  # MindSpore does not recover from an error inside a trace
    """)
    run_process(sys.executable, "script.py")


def test_to_float_and_hooks_come_before_the_checks(mode):
    x = ms.Tensor(X)
    assert mco.Sigmoid().to_float(ms.float16)(x).dtype == ms.float16
    assert mco.FusedSiLU().to_float(ms.float16)(x, x.half()).dtype == ms.float16

    def narrow(cell, inputs):
        return (inputs[0].astype(ms.float32),)

    cell = mco.Sigmoid()
    cell.register_forward_pre_hook(narrow)
    np.testing.assert_array_equal(cell(x.astype(ms.float64)).asnumpy(), mnp.sigmoid(X))


def test_views_and_integers(mode):
    def halves(x):
        gate, residual = ms.ops.split(x.T, 3, 1)
        return mco.fused_silu(gate, residual)

    np.testing.assert_array_equal(Graph(halves)(ms.Tensor(X)).asnumpy(), mnp.fused_silu(X.T[:, :3], X.T[:, 3:]))
    x = noise((3, 50), "int64", "special")
    assert_golden("topk", (x, 7, -1, False, True), arrays(mco.TopK(largest=False)(ms.Tensor(x), np.int64(7))))


@pytest.mark.parametrize(
    ("k", "message"),
    [
        (-1, "k = -1 is negative"),
        (71, "k = 71 is larger than dimension 1"),
        (2.5, "k must be an integer"),
        (True, "k must be an integer"),
    ],
)
@pytest.mark.parametrize("form", [lambda k: k, ms.Tensor], ids=["number", "tensor"])
def test_a_cell_refuses_k_by_name_and_still_works(k, message, form, mode):
    cell = mco.TopK()
    if form is ms.Tensor:
        cell.set_inputs(ms.Tensor(shape=[None, 70], dtype=ms.float32), ms.Tensor(1))
    for _ in range(2):
        assert cell(ms.Tensor(X), form(2))[1].shape == (6, 2)
        with pytest.raises((TypeError, ValueError), match=message):
            cell(ms.Tensor(X), form(k))


@pytest.mark.parametrize(("k", "message"), [(-3, "k = -3 is negative"), (71, "k = 71 is larger")])
def test_inside_a_graph_the_message_is_the_same(k, message, mode):
    with pytest.raises((RuntimeError, ValueError), match=message):
        Graph(mco.topk)(ms.Tensor(X), ms.Tensor(k))[0].asnumpy()


@pytest.mark.parametrize(
    ("function", "inputs", "message"),
    [
        ("sigmoid", [X.astype(np.float64)], "x has dtype float64"),
        ("fused_silu", [X, X.astype(np.float16)], "residual has dtype float16"),
        ("fused_silu", [X, X[0]], "no broadcasting"),
        ("sigmoid", [1.5], "x must be a Tensor"),
    ],
)
def test_refusals(function, inputs, message, mode):
    with pytest.raises((TypeError, ValueError), match=message):
        Graph(getattr(mco, function))(*map(to_tensor, inputs))


@pytest.mark.parametrize("mode", ["pynative"], indirect=True)
def test_pyfunc_with_several_outputs_in_a_cell_with_dynamic_inputs(mode):
    cell = mco.TopK(backend="pyfunc")
    cell.set_inputs(ms.Tensor(shape=[None, 3], dtype=ms.float32), ms.Tensor(1))
    for _ in range(3):
        values, indices = cell(ms.Tensor([[1, 3, 2]], ms.float32), ms.Tensor(2))
        assert values.asnumpy().tolist() == [[3, 2]] and indices.asnumpy().tolist() == [[1, 2]]


@pytest.mark.parametrize("mode", ["graph"], indirect=True)
def test_pyfunc_in_a_graph_says_what_it_needs(mode):
    with pytest.raises(ValueError, match="static shapes and a constant"):
        mco.TopK(backend="pyfunc")(ms.Tensor(X), ms.Tensor(2))


def test_operators_of_one_name_coexist(tmp_path, mode):
    folders = [write_operator(tmp_path / parent / "combine") for parent in ("adding", "subtracting")]
    (folders[1] / "kernel.cpp").write_text((folders[1] / "kernel.cpp").read_text().replace("Add(", "Sub("))
    add, subtract = map(mco.load, folders)
    cell = subtract.cell()

    def both(a, b):
        return add(a, b=b), cell(a, b)

    np.testing.assert_array_equal(arrays(Graph(both)(ms.Tensor(X), ms.Tensor(X * X))), [X + X * X, X - X * X])


def test_pyfunc_needs_no_compiler(tmp_path):
    code = """
        import mindspore as ms, ms_custom_ops as mco, pytest
        assert mco.sigmoid(ms.Tensor([0.0]), backend="pyfunc").asnumpy() == 0.5
        with pytest.raises(mco.BuildError, match="compiler 'no-such-compiler', which CXX names, was not found"):
            mco.sigmoid(ms.Tensor([0.0]))
    """
    run_python(code, CXX="no-such-compiler", MS_CUSTOM_OPS_CACHE=tmp_path)


@pytest.mark.parametrize(
    ("mindspore", "numpy", "cause"),
    [
        ("2.6.0", "1.26.4", "MindSpore 2.6.0"),
        ("2.11.0", "1.26.4", "MindSpore 2.11.0"),
        ("2.10.0", "2.1.0", "numpy 2.1.0"),
    ],
)
def test_unsupported_versions_are_named(mindspore, numpy, cause):
    assert cause in version_obstacle(mindspore, numpy)
    assert version_obstacle("2.7.1", "1.26.4") is None
