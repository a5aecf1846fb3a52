"""`linear` and its gradient. Small whole numbers make every sum exact, so that any misplaced element shows."""

import numpy as np
import pytest
from support import FLOATS, as_tuple, noise, run_cli

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp
from ms_custom_ops._base.dtypes import numpy_dtype, round_to, widen_bfloat16
from ms_custom_ops._runtime.arrays import builtin_function

# m, n and k on both sides of what the CPU's product and its twin cut at.
CPU_SHAPES = [
    *((m, 50, 131) for m in (1, 2, 4, 5, 8, 9, 13, 33, 257)),
    *((m, 200, 1101) for m in (1, 3, 8, 9, 12, 21, 32, 33)),
    *((3, 7, k) for k in (1, 2, 3, 32, 64, 16385, 32771)),
    *((40, n, 20) for n in (1, 17, 48, 49, 1537, 6200)),
    (1540, 9, 520),
]
# And at what the device's tiles, steps and chunks do. The last two reuse the ring, and outgrow a copy's stride.
DEVICE_SHAPES = [
    *((m, 40, 24) for m in (1, 2, 16, 17, 128, 129)),
    *((18, n, 9) for n in (1, 8, 33, 257, 6200)),
    *((19, 21, k) for k in (1, 8, 16, 33, 64, 65, 129, 256, 257, 520)),
    (1160, 1800, 3),
    (2, 3, 65540),
]
SHAPES = {"cpu": CPU_SHAPES, "checked": DEVICE_SHAPES}
# Each is a library to compile. On the device the 16-bit types differ only in their last cast.
VARIANTS = [
    *((dtype, "cpu") for dtype in FLOATS),
    ("float32", "checked"),
    pytest.param("bfloat16", "checked", marks=pytest.mark.thorough),
    pytest.param("float16", "checked", marks=[pytest.mark.thorough, pytest.mark.exhaustive]),
]
GRADIENT_VARIANTS = [*VARIANTS[:2], pytest.param("bfloat16", "cpu", marks=pytest.mark.thorough), *VARIANTS[3:]]


def whole_numbers(*shapes, seed=0):
    random = np.random.default_rng(seed)
    return [random.integers(-3, 4, shape).astype(np.float64) for shape in shapes]


def stored(arrays, dtype):
    return [round_to(each, numpy_dtype(dtype)) for each in arrays]


def assert_rounded(results, exact, dtype):
    for result, wanted in zip(as_tuple(results), stored(exact, dtype)):
        np.testing.assert_array_equal(widen_bfloat16(result), widen_bfloat16(wanted), f"of shape {wanted.shape}")


@pytest.mark.parametrize(("dtype", "backend"), VARIANTS)
def test_exact_sums_are_rounded_once(dtype, backend):
    for m, n, k in SHAPES[backend]:
        x, weight, bias, residual = inputs = whole_numbers((m, k), (n, k), n, (m, n))
        assert_rounded(mnp.linear(*stored(inputs, dtype), backend=backend), [x @ weight.T + bias + residual], dtype)


@pytest.mark.parametrize(("dtype", "backend"), GRADIENT_VARIANTS)
def test_exact_gradients(dtype, backend):
    for m, n, k in SHAPES[backend][:-2]:
        x, weight, dy = inputs = whole_numbers((m, k), (n, k), (m, n))
        results = builtin_function("linear_backward")((*stored(inputs, dtype), None, None), None, backend)
        assert_rounded(results, [dy @ weight, dy.T @ x, dy], dtype)


@pytest.mark.parametrize("dtype", FLOATS)
def test_threads_change_no_bit(dtype, monkeypatch):
    for m in (1, 7, 20, 100, 270):
        x, weight, results = noise((m, 1030), dtype), noise((700, 1030), dtype, seed=1), set()
        for threads in ("1", "2", "7"):
            monkeypatch.setenv("MS_CUSTOM_OPS_NUM_THREADS", threads)
            results.add(mnp.linear(x, weight, activation="silu").tobytes())
        assert len(results) == 1


@pytest.mark.parametrize("rows", [1, 40])
def test_equal_terms_stay_within_the_bound_for_any_sum(rows, backend):
    """They all round the same way, so that their errors add up."""
    k, term = 4096, np.float32(0.1)
    y = mnp.linear(np.full((rows, k), term), np.ones((3, k), np.float32), backend=backend)
    assert np.abs(y / (k * float(term)) - 1).max() <= k * 2.0**-24


@pytest.mark.parametrize(("dtype", "backend"), VARIANTS)
@pytest.mark.parametrize("rows", [3, 40])
def test_what_is_not_finite_stays_in_its_row_and_column(rows, dtype, backend):
    x, weight = np.ones((rows, 37)), np.ones((21, 37))
    x[-1, -1], weight[-1, 0], weight[0, -1] = np.inf, np.nan, -1
    assert_rounded(mnp.linear(*stored([x, weight], dtype), backend=backend), [(x[:, None] * weight).sum(-1)], dtype)


@pytest.mark.parametrize(
    "backend", ["cpu", pytest.param("checked", marks=[pytest.mark.thorough, pytest.mark.exhaustive])]
)
def test_a_sum_may_pass_the_range_of_float16_on_its_way(backend):
    x, residual = np.float16([[300, 300]]), np.float16([[-60000]])
    assert mnp.linear(x, np.float16([[200, 200]]), None, residual, "silu", backend=backend).tolist() == [[60000]]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"weight": np.ones((4, 2), np.float32)}, ValueError, r"weight has shape \(4, 2\), but must have \[n, k\]"),
        ({"bias": np.ones(3, np.float32)}, ValueError, r"bias has shape \(3,\)"),
        ({"residual": np.ones(4, np.float32)}, ValueError, r"residual has shape \(4,\)"),
        ({"weight": np.ones((4, 3), np.float16)}, TypeError, "weight .*float16"),
        ({"activation": "relu"}, ValueError, "activation .*silu"),
    ],
)
def test_wrong_arguments(change, error, message):
    with pytest.raises(error, match=message):
        mnp.linear(**{"x": np.ones((2, 3), np.float32), "weight": np.ones((4, 3), np.float32), **change})


def test_the_result_may_replace_an_input():
    x, weight = inputs = whole_numbers((300, 300), (300, 300))
    left, right = stored(inputs, "float32")
    assert_rounded(mnp.linear(left, right, residual=left, out=left), [x @ weight.T + x], "float32")


@pytest.mark.thorough
@pytest.mark.exhaustive
@pytest.mark.parametrize("soc", ["ascend910b", "ascend910_9362"])
def test_the_device_kernel_from_the_written_project(soc, backend, monkeypatch):
    """A project has no twins, so on cpu too its cube and vector cores take turns."""
    run_cli("build", "linear", "--target", soc, "--dtype", "float16", "--sources-only", "--out", "project")
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", soc)
    operator = mco.load("project", "LinearCustom")
    for m, n, k in DEVICE_SHAPES:
        x, weight, bias, residual = inputs = whole_numbers((m, k), (n, k), n, (m, n))
        result = operator.numpy(*stored(inputs, "float16"), backend=backend)
        assert_rounded(result, [x @ weight.T + bias + residual], "float16")


@pytest.mark.parametrize("soc", ["ascend310p", "ascend310b"])
def test_a_soc_without_our_cube_is_refused_by_name(soc, monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", soc)
    with pytest.raises(ValueError, match=f"linear needs Mmad, .* {soc}; it runs on ascend910_93 and ascend910b"):
        mnp.linear(noise((2, 3)), noise((4, 3)), backend="checked")
    assert mnp.linear(noise((2, 3)), noise((4, 3))).shape == (2, 4)


@pytest.mark.thorough
def test_a_package_for_such_a_soc_leaves_it_out(tmp_path):
    words = ["--target", "ascend310p", "--sources-only", "--out", "project"]
    assert "linear needs Mmad" in run_cli("build", "linear", *words, status=2).stderr
    assert "linear is left out" in run_cli("build", *words).stderr
    assert not list(tmp_path.glob("project/op_host/linear*")) and list(tmp_path.glob("project/op_host/sigmoid*"))
