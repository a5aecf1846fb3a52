"""ms_custom_ops.numpy: layouts, `out`, refusals, threads and processes."""

import doctest
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import noise, run_python

import ms_custom_ops.numpy as mnp

X = noise((6, 70))


def unaligned(x):
    return np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


LAYOUTS = {
    "read-only": lambda x: np.broadcast_to(x, x.shape),
    "unaligned": unaligned,
    "byte-swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "backwards": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "transposed": np.asfortranarray,
    "half of a split": lambda x: np.split(np.hstack([x, -x]), 2, 1)[0],
}


def test_examples_in_docstrings():
    failed, tried = doctest.testmod(mnp)
    assert failed == 0 and tried >= len(mnp.__all__)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, backend):
    x = LAYOUTS[layout](X)
    np.testing.assert_array_equal(mnp.fused_silu(x, x, backend=backend), mnp.fused_silu(X, X, backend=backend))
    np.testing.assert_array_equal(mnp.topk(x, 3, backend=backend), mnp.topk(X, 3))


@pytest.mark.parametrize("layout", ["byte-swapped", "backwards", "transposed", "half of a split"])
def test_layouts_of_out(layout):
    out = LAYOUTS[layout](np.zeros_like(X))
    assert mnp.sigmoid(X, out=out) is out
    np.testing.assert_array_equal(out, mnp.sigmoid(X))


@pytest.mark.parametrize("shift", [0, 1, -1, 4000])
def test_out_may_overlap_an_input(shift, backend):
    memory = noise((30000,))
    x, out = memory[5000:25000], memory[5000 + shift : 25000 + shift]
    expected = mnp.fused_silu(x, x, backend=backend)
    np.testing.assert_array_equal(mnp.fused_silu(x, x, out=out, backend=backend), expected)
    expected = mnp.topk(x, x.size)[0]
    np.testing.assert_array_equal(
        mnp.topk(x, x.size, out=(out, np.empty(x.size, np.int32)), backend=backend)[0], expected
    )


def test_in_place_takes_no_memory():
    x = noise((1 << 20,))
    expected = mnp.fused_silu(x, x)
    tracemalloc.start()
    mnp.fused_silu(x, x, out=x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 10 and (x == expected).all()


@pytest.mark.parametrize("k", [2, np.int8(2), np.uint64(2), np.array(2, np.int32), np.array([[2]])])
def test_forms_of_k(k):
    assert mnp.topk(X, k)[0].shape == (6, 2)


@pytest.mark.parametrize("backend", ["cpu", "pyfunc"])
@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda **o: mnp.topk(X, 71, **o), ValueError, r"topk: k = 71 is larger than dimension 1 of x, which has 70"),
        (lambda **o: mnp.topk(X, -1, **o), ValueError, "k = -1 is negative"),
        (lambda **o: mnp.topk(X, 2.0, **o), TypeError, "k must be an integer"),
        (lambda **o: mnp.topk(X, True, **o), TypeError, "k must be an integer"),
        (lambda **o: mnp.topk(X, 2**70, **o), ValueError, "does not fit in 64 bits"),
        (lambda **o: mnp.topk(X, np.array([1, 2]), **o), ValueError, "k must be one number"),
        (lambda **o: mnp.topk(X, 1, dim=2, **o), ValueError, "dim = 2 is out of range"),
        (lambda **o: mnp.topk(X, 1, largest=1, **o), TypeError, "largest must be True or False"),
        (lambda **o: mnp.topk(np.broadcast_to(X[0, 0], 2**31), 1, **o), ValueError, "int32 indices cannot count"),
        (lambda **o: mnp.sigmoid(X.astype(float), **o), TypeError, r"dtype float64.*x\.astype\('float32'\)"),
        (lambda **o: mnp.sigmoid([1.0], **o), TypeError, "x must be a numpy array"),
        (lambda **o: mnp.fused_silu(X, X[0], **o), ValueError, "no broadcasting"),
        (lambda **o: mnp.swiglu(X, X.astype("f2"), **o), TypeError, "up has dtype float16, but must be float32"),
        (lambda **o: mnp.add_rms_norm(X, X, X, **o), ValueError, "weight ha"),
        (lambda **o: mnp.add_rms_norm(X, X, X[0], -1.0, **o), ValueError, "0 or more"),
        (lambda **o: mnp.sigmoid(X, out=X[0].copy(), **o), ValueError, r"out has shape \(70,\)"),
        (lambda **o: mnp.sigmoid(X, out=X.astype("f2"), **o), TypeError, "out has dtype float16"),
        (lambda **o: mnp.sigmoid(X, out=LAYOUTS["read-only"](X), **o), ValueError, "read-only"),
    ],
)
def test_refusals(call, error, message, backend):
    with pytest.raises(error, match=message):
        call(backend=backend)


def test_the_environment_is_read_at_each_call(monkeypatch):
    mnp.sigmoid(X)
    for variable, value in {"BACKEND": "gpu", "ISA": "mmx", "NUM_THREADS": "0"}.items():
        with monkeypatch.context() as patch, pytest.raises(ValueError, match=f"MS_CUSTOM_OPS_{variable} is '{value}'"):
            patch.setenv(f"MS_CUSTOM_OPS_{variable}", value)
            mnp.sigmoid(X)
    with pytest.raises(RuntimeError, match="ascend backend"):
        mnp.sigmoid(X, backend="ascend")


def test_many_threads(backend):
    inputs = [noise((1, 60000 + 1000 * at), seed=at) for at in range(8)] * 4
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda x: mnp.topk(x[:, ::-1], 50, backend=backend)[0], inputs))
    for x, values in zip(inputs, results):
        np.testing.assert_array_equal(values, -np.sort(-x)[:, :50])


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_after_the_pool_has_started(method):
    run_python(f"""
        import multiprocessing, sys, numpy as np, ms_custom_ops.numpy as mnp
        x = np.linspace(-9, 9, 10**6, dtype=np.float32)
        expected = mnp.sigmoid(x)
        with multiprocessing.get_context({method!r}).Pool(2) as pool:
            assert all((each == expected).all() for each in pool.map_async(mnp.sigmoid, [x] * 4).get(120))
        assert "mindspore" not in sys.modules
    """)


def test_threads_start_only_for_large_inputs_and_then_sleep():
    run_python(
        """
        import glob, time, numpy as np, ms_custom_ops.numpy as mnp
        def ours():
            texts = [open(path).read() for path in glob.glob("/proc/self/task/*/stat")]
            return [text for text in texts if "(ms_custom_ops)" in text]
        mnp.sigmoid(np.zeros(1000, np.float32))
        assert not ours()
        mnp.sigmoid(np.zeros(10**6, np.float32))
        for _ in range(200):
            time.sleep(0.05)
            if [text.split()[2] for text in ours()] == ["S", "S"]:
                break
        else:
            raise AssertionError(ours())
        """,
        MS_CUSTOM_OPS_NUM_THREADS=3,
    )


@pytest.mark.thorough
def test_changing_shapes_leak_nothing():
    run_python("""
        import numpy as np, ms_custom_ops.numpy as mnp
        x = np.random.default_rng(0).standard_normal((40, 2600), np.float32)
        def pages_after(calls):
            for call in calls:
                mnp.topk(x[: call % 3 + 1, : call // 40 + 40], call % 40)
            return int(open("/proc/self/statm").read().split()[1])
        before = pages_after(range(0, 100_000, 37))
        assert pages_after(range(100_000)) - before < 500
    """)
