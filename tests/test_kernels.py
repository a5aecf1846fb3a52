"""Every operator against its golden, on arrays."""

import ctypes
import mmap
import os

import numpy as np
import pytest
from support import COSTLY_OPERATORS, FLOATS, OPERATORS, VARIANTS, as_tuple, cases_of, noise, run_and_compare, run_cli

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp
from ms_custom_ops._base.dtypes import numpy_dtype
from ms_custom_ops._runtime.arrays import builtin_function
from ms_custom_ops._runtime.implementation import builtin

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ELEMENTWISE = (
    "sigmoid",
    "silu",
    "fused_silu",
    "swiglu",
    "sigmoid_grad",
    "fused_silu_grad",
    "swiglu_grad",
    "swiglu_backward",
    "sigmoid_derivatives",
)


def with_partners(name, x, dtype):
    return x, *(noise(x.shape, dtype, seed=seed) for seed in range(len(builtin(name).spec.inputs) - 1))


@pytest.mark.parametrize(("name", "dtype"), VARIANTS)
def test_cases(name, dtype, backend):
    for arguments in cases_of(name, dtype) + cases_of(name, dtype, "special"):
        run_and_compare(name, arguments, backend)


@pytest.mark.thorough
@pytest.mark.parametrize("name", [name for name in OPERATORS if name not in COSTLY_OPERATORS])
def test_check_is_clean(name):
    assert "warning" not in mco.check(name)


@pytest.mark.thorough
@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.exhaustive] * (name == "linear_backward")) for name in COSTLY_OPERATORS],
)
@pytest.mark.parametrize("dtype", ["bfloat16", *(pytest.param(x, marks=pytest.mark.exhaustive) for x in FLOATS[:2])])
def test_check_is_clean_in_one_dtype(name, dtype):
    assert "warning" not in run_cli("check", name, "--dtype", dtype).stdout


@pytest.mark.parametrize("name", ELEMENTWISE)
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_16_bit_value(name, dtype, backend):
    x = np.arange(1 << 16, dtype=np.uint16).view(numpy_dtype(dtype))
    run_and_compare(name, with_partners(name, x, dtype), backend)


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_float32_sweep(name, backend):
    """Every 2053rd bit pattern, and a million more where the functions bend."""
    x = np.arange(0, 1 << 32, 2053).astype(np.uint32).view(np.float32)
    x = np.concatenate([x, np.linspace(-105, 20, 1_000_000, dtype=np.float32)])
    run_and_compare(name, with_partners(name, x, "float32"), backend)


def test_sigmoid_in_its_tails(backend):
    y = mnp.sigmoid(np.array([-np.inf, np.inf, np.nan, -90, 1, -18], np.float32), backend=backend)
    np.testing.assert_array_equal(y[:3], [0, 1, np.nan])
    np.testing.assert_allclose(y[3], 8.194e-40, rtol=1e-4)
    np.testing.assert_allclose(y[4:], [0.7310586, 1.5229979e-08], rtol=3e-7)


@pytest.mark.parametrize("dtype", FLOATS)
def test_sigmoid_is_a_half_at_zero_and_never_above_one(dtype, backend):
    y = mnp.sigmoid(np.linspace(0, 30, 1_000_000).astype(numpy_dtype(dtype)), backend=backend)
    assert (y[0], y[-1], y.max()) == (0.5, 1, 1)


@pytest.mark.parametrize("dtype", FLOATS)
def test_infinities(dtype, backend):
    x, twos = np.array([[-np.inf, np.inf], [2, 2]], numpy_dtype(dtype))
    assert mnp.sigmoid(x, backend=backend).tolist() == [0, 1]
    assert mnp.silu(x, backend=backend).tolist() == [0, np.inf]
    assert mnp.fused_silu(x, twos, backend=backend).tolist() == [2, np.inf]
    assert mnp.fused_silu(x, twos * twos.dtype.type(0), backend=backend).tolist() == [0, np.inf]
    assert mnp.swiglu(x, np.full_like(x, 60000), backend=backend).tolist() == [0, np.inf]


@pytest.mark.parametrize("length", [4099, 2**20, 2**22, pytest.param(2**24, marks=pytest.mark.thorough)])
def test_the_norm_of_a_long_constant_row(length, backend):
    """Equal terms all round the same way, so that their errors add up. The row normalises to ones."""
    ones = np.ones(length, np.float32)
    for value in (0.1, 1.7):
        y, _ = mnp.add_rms_norm(ones * value, ones * value, ones, 0.0, backend=backend)
        assert np.abs(y - 1).max() <= 8 * 2.0**-24


def test_the_gradient_of_a_long_constant_row(backend):
    """A change along the row itself leaves its norm alone, so that two terms of 0.3 / value cancel."""
    ones = np.ones(2**21, np.float32)
    for value in (0.1, 1.7):
        dx, _ = builtin_function("rms_norm_grad")((ones * value, ones * 0.3, ones, 0.0), None, backend)
        assert np.abs(dx).max() <= 12 * np.spacing(np.float32(0.3 / value))


def test_an_infinite_sum_of_squares_stays_infinite(backend):
    x = np.ones(50_000, np.float32)
    x[0] = np.inf
    y, _ = mnp.add_rms_norm(x, x, np.ones_like(x), backend=backend)
    assert np.isnan(y[0]) and not y[1:].any()


@pytest.mark.parametrize(
    "name", ["fused_silu", "topk", "add_rms_norm", "add_rms_norm_backward", "top_k_top_p", "sample", "moe_gating"]
)
def test_threads_change_no_bit(name, monkeypatch):
    for arguments in cases_of(name, "float32")[-3:]:
        results = set()
        for threads in ("1", "2", "7"):
            monkeypatch.setenv("MS_CUSTOM_OPS_NUM_THREADS", threads)
            results.add(b"".join(each.tobytes() for each in as_tuple(builtin_function(name)(arguments, None, "cpu"))))
        assert len(results) == 1


def test_large_outputs_bypass_the_cache_and_are_right():
    x = np.tile(noise((4099,)), 1100)
    np.testing.assert_array_equal(mnp.sigmoid(x[1:]), np.tile(mnp.sigmoid(x[:4099]), 1100)[1:])


@pytest.mark.thorough
@pytest.mark.parametrize("count", [2**31 + 17, 2**32 + 17])
def test_offsets_have_64_bits(count):
    """The tensors are one piece of memory mapped over and over, apart from their ends."""
    x, y = repeated_memory(count), repeated_memory(count)
    x[-17:] = 30
    mnp.sigmoid(x, out=y)
    assert (y[-17:] == 1).all() and (y[:1000] == 0.5).all() and y[-18] == 0.5
    rows = x[1:].reshape(16, -1)
    assert mnp.topk(rows, 2)[1][-2:].tolist() == [[0, 1], [rows.shape[1] - 17, rows.shape[1] - 16]]


def repeated_memory(count, piece_bytes=16 << 20):
    """float16 zeros, which take 16 MiB and a page."""
    memory, piece = mmap.mmap(-1, 2 * count, mmap.MAP_PRIVATE | 0x4000), os.memfd_create("piece")  # MAP_NORESERVE
    array = np.frombuffer(memory, np.float16)
    os.ftruncate(piece, piece_bytes)
    remap = ctypes.CDLL(None).mmap
    remap.argtypes, remap.restype = (
        [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long],
        ctypes.c_void_p,
    )
    for start in range(array.ctypes.data, array.ctypes.data + array.nbytes - piece_bytes, piece_bytes):
        assert remap(start, piece_bytes, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED | 0x10, piece, 0) == start
    os.close(piece)
    return array
