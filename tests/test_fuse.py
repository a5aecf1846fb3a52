"""Operators from numpy functions: what `fuse` takes, what it refuses, and how its operators are stored."""

import math
import pickle
import runpy
from typing import Optional

import numpy as np
import pytest
from numpy.typing import NDArray
from scipy.special import erf, expit
from support import ROOT, noise, run_cli, run_python

import ms_custom_ops as mco
from examples import fused
from ms_custom_ops._language.decorator import function_files
from ms_custom_ops._spec import Tolerance
from ms_custom_ops._tools.verify.accuracy import Accuracy, Expected
from ms_custom_ops._tools.verify.differences import Differences
from ms_custom_ops._tools.verify.rounding import Rounded, value_and_slack

HEAD = "import math\nimport numpy as np\nTABLE = np.ones(3)\n"
SLOPE = 1 / math.pi


def defined(folder, source):
    (folder / "mine.py").write_text(HEAD + source)
    return runpy.run_path(str(folder / "mine.py"))["f"]


def gradient_of(operator):
    return mco.load(operator._implementation.spec.folder / f"{operator.name}_grad")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("y = x if x > 0 else w", "write np.where"),
        ("y = max(x, w)", "np.maximum"),
        ("y = math.sqrt(x) + w", "np.sqrt for math.sqrt"),
        ("y = x; y += w", "nothing can be changed in place"),
        ("y = x.sum(0) + w", "write axis=-1"),
        ("y = x.mean() + w", "write axis=-1"),
        ("y = x.sum(-1).sum(-1) + w", "does not work across rows"),
        ("y = x - x.mean(-1) + w", "keepdims=True"),
        ("y = x[..., :4] + w", r"np.split\(x, 2, -1\) gives halves"),
        ("y = x[..., 0] + w", "take_along_axis"),
        ("y = x @ w", "matmul is not supported"),
        ("y = np.cumsum(x, -1) + w", "cumsum is not supported"),
        ("y = np.sinh(x) + w", "there is sin"),
        ("y = x.reshape(-1) + w", ".reshape is not supported"),
        ("y = np.asarray(x) + w", "needs the elements themselves"),
        ("y = x * x.shape[0] + w", r"only shape\[-1\]"),
        ("y = x * np.arange(3) + w", "pass an array as an input"),
        ("y = x * 1e300 + w", "must fit in float32"),
        ("y = x / np.maximum(w, np.finfo(w.dtype).tiny)", "would be 0 in float32"),
        ("y = x if x.shape == w.shape else w", r"only shape\[-1\]"),
        ("y = x * len(w.shape)", r"only shape\[-1\]"),
        ("y = round(x) + w", "cannot follow this: TypeError"),
        ("y = w.astype(float, copy=False) + x", "unexpected keyword argument 'copy'"),
        ("assert x.dtype == np.float32", "cannot follow this: AssertionError"),
        ("y = x * 1j + w", "nor a real number"),
        ("y = np.split(x, 2, -1)[0] * x + w", "another length"),
        ("y = np.split(x, [3], -1)[0] + w", "a number of equal parts"),
        ("y = np.take_along_axis(x, (x > w) * 1, -1)", "one value for each row"),
        ("y = np.take_along_axis(x, w / 2, -1)", "must be a whole number"),
        ("y = (x * 2) & w", "take bools"),
        ("y = (x > 0) + (w > 0)", r"write a \| b"),
        ("y = x.astype(np.float16) + w", "only an output"),
        ("y = x.sum(-1, dtype=float) + w", "takes only"),
        ("y = [x := x + w for _ in range(10**9)]", "limit of 1000 steps"),
    ],
    ids=lambda each: each[4:24],
)
def test_a_refusal_has_the_authors_line(tmp_path, line, message):
    with pytest.raises(ValueError, match=rf"mine.py:5: .*{message}") as error:
        mco.fuse(defined(tmp_path, f"def f(x, w):\n    {line}\n    return y\n"))
    assert str(error.value).endswith(f"\n  {line}")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(x, s=2):\n    return x * s", "write s: float"),
        ("def f(x, y):\n    return x", "does not use y"),
        ("def f(*xs):\n    return xs[0]", "must name each"),
        ("def f(x):\n    pass", "must return 1 to 8 arrays"),
        ("def f(x: np.int16):\n    return x", "annotated as int16"),
        ("def f(x, out):\n    return x + out", "out is reserved"),
        ("def f(x):\n    return x * TABLE", "uses TABLE, a ndarray"),
        ("def f(x, b=None):\n    return x if b is None else (x + b).sum(-1)", "the same kinds of arrays"),
        ("import random\ndef f(x):\n    return x * random.random()", "uses random, a module"),
        ("def f(x):\n    return x * np.random.rand()", "does something else"),
        ("def f(x, q: np.int8):\n    return (x * q).astype(q.dtype)", "write np.int8 for its dtype"),
        ("f = lambda x: x", "define it with def"),
    ],
    ids=lambda each: each[:20],
)
def test_wrong_functions(tmp_path, source, message):
    with pytest.raises(ValueError, match=message):
        mco.fuse(defined(tmp_path, source))


def test_types_follow_from_uses_and_annotations():
    def f(x, q: np.int8, keep, labels, bias: Optional[np.float32] = None, *, n: int = 2):
        y = np.where(keep, x * q, n) + (0 if bias is None else bias)
        return y, y > 0, np.take_along_axis(y, labels, -1).astype(np.int32), (y > 0) * 1

    spec = mco.fuse(f)._implementation.spec
    dtypes = [each.dtype("float16+int64") for each in spec.inputs + spec.outputs]
    assert dtypes == ["float16", "int8", "bool", "int64", "float32", "float16", "bool", "int32", "float16"]
    assert list(spec.gradient.results) == ["x", "bias"]
    with pytest.raises(ValueError, match="no_gradient has 'z'"):
        mco.fuse(f, no_gradient=["z"])


def test_an_array_of_bools_or_floats_is_no_attribute():
    def f(x: NDArray[float], keep: NDArray[bool]):
        return x * keep

    assert [each.dtype("float16") for each in mco.fuse(f)._implementation.spec.inputs] == ["float16", "bool"]


def test_a_cast_saturates_between_steps_and_an_index_may_use_whole_numbers():
    def f(x, at, skip: int = 1):
        q = x.astype(np.int8)
        return q, q * 0.5, np.take_along_axis(x, x.shape[-1] - skip - at, -1)

    q, halves, picked = mco.fuse(f).numpy(np.float32([[300, -300, -3.7, np.nan]]), np.int64([[2]]))
    assert (q.tolist(), halves.tolist(), picked.tolist()) == ([[127, -128, -3, 0]], [[63.5, -64, -1.5, 0]], [[-300]])


def test_finite_differences_see_through_a_float16_output():
    def f(x):
        return (x * x).astype(np.float16)

    slope, bound = Differences(mco.fuse(f)._implementation, [np.float32([1.5])], [np.ones(1)]).slope(0, 0)
    assert slope == pytest.approx(3) and bound < 1e-6


def test_the_bound_covers_steps_on_integers_alone():
    def f(q: np.uint8):
        return (q / 255 - 0.45) / 0.22

    q, single = np.arange(256, dtype=np.uint8), np.float32
    value, slack = value_and_slack(*mco.fuse(f)._implementation.golden.followed([q], [], Rounded))
    assert (abs((single(q) / single(255) - single(0.45)) / single(0.22) - value) <= slack).all()


def leak(x, slope=SLOPE):
    return np.maximum(x, slope * x)


def with_helpers(shift):
    @mco.fuse
    def shifted(x):
        return leak(x + shift) * math.e

    return shifted


def test_a_pickle_holds_the_helpers_and_constants(tmp_path):
    (tmp_path / "operator").write_bytes(pickle.dumps(with_helpers(1.5)))
    code = """
        import pickle, numpy as np
        y = pickle.load(open("operator", "rb")).numpy(np.float32([0.5, -2.5]), backend="pyfunc")
        np.testing.assert_allclose(y, [2 * np.e, -np.e / np.pi], rtol=1e-6)
    """
    run_python(code, MS_CUSTOM_OPS_CACHE=tmp_path / "empty", PYTHONPATH=ROOT)


def test_new_writes_a_function_out(tmp_path):
    defined(
        tmp_path, "def f(x):\n    print('traced')\n    return x - x.max(-1, keepdims=True)\ndef g(x):\n    x + nope"
    )
    assert "traced" not in run_cli("new", "lowered", "--from", "mine.py:f").stdout
    assert "// return x - x.max(-1, keepdims=True)" in (tmp_path / "lowered/kernel.cpp").read_text()
    (tmp_path / "mine.py").rename("moved.py")
    assert mco.load("lowered").numpy(np.float32([1, 3]), backend="pyfunc").tolist() == [-2, 0]
    for reference, message in (("moved.py:h", "defines no h"), ("moved.py:g", "moved.py:8: NameError")):
        assert message in run_cli("new", "other", "--from", reference, status=2).stderr


@pytest.mark.parametrize("name", ["masked_softmax", "cross_entropy"])
def test_a_maximum_that_cancels_gets_no_gradient(name):
    assert "kStages = 3" in function_files(name, getattr(fused, name))[f"{name}_grad/kernel.cpp"]


def test_shapes_that_do_not_fit_are_named():
    for shapes, message in {
        ((2, 8), (3, 8), (8,)): r"cos has shape \(3, 8\), which does not broadcast where x has shape \(2, 8\)",
        ((2, 8), (4,), (8,)): r"takes x as \[..., 2 \* n\], cos as \[..., 2 \* n\]",
        ((2, 7), (7,), (7,)): "must split into 2 equal parts",
        ((2, 1), (8,), (8,)): r"x has shape \(2, 1\), but the function needs the whole last axis",
    }.items():
        with pytest.raises(ValueError, match=message):
            fused.rotary.numpy(*map(noise, shapes))


def test_rotary_in_mindspore(mode):
    import mindspore as ms

    x, cos, sin = np.float32([[[1, 2, 3, 4]], [[5, 6, 7, 8]]]), np.float32([1, 0, 1, 0]), np.float32([[0, 1, 0, 1]])
    cell = fused.rotary.cell()
    cell.set_inputs(*(ms.Tensor(shape=[None] * each.ndim, dtype=ms.float32) for each in (x, cos, sin)))
    assert cell(*map(ms.Tensor, (x, cos, sin))).asnumpy().tolist() == [[[1, -4, 3, 2]], [[5, -8, 7, 6]]]


def functions(x, y):
    rounded = np.rint(x), np.floor(x), np.ceil(x), np.trunc(x), np.sign(x), np.clip(x, -1, y)
    curves = np.expm1(x), np.log1p(x), np.sin(x), np.cos(x), erf(x), expit(x), x**y, x**-0.5
    integers = np.clip(x, -128, 127).astype(np.int8), np.clip(x, -1e9, 1e9).astype(np.int32)
    return np.concatenate(rounded, -1), np.concatenate(curves, -1), *integers, (x > y) ^ ~(x == x)


@pytest.mark.parametrize(
    ("backend", "soc"),
    [
        ("checked", "ascend910b"),
        pytest.param("cpu", "ascend910b", marks=pytest.mark.thorough),
        pytest.param("checked", "ascend310p", marks=pytest.mark.thorough),
        pytest.param("checked", "ascend310b", marks=pytest.mark.exhaustive),
    ],
)
def test_functions_have_numpys_values(backend, soc, monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", soc)
    saturates = soc != "ascend910b"
    sizes = [0, 1e-40, 1e-9, 0.5, 1, 1.5, 2, 2.5, 3, 89, 2**23 - 0.5, 2**23 + 1, 3e38, np.inf, np.nan]
    corners = np.float32([sign * size for size in sizes[: -2 if saturates else None] for sign in (1, -1)])
    spread = np.concatenate([noise((4000,)) * scale for scale in (1e-3, 0.1, 0.5, 4, 5000)])
    x = np.concatenate([np.repeat(corners, len(corners)), spread])
    y = np.concatenate([np.tile(corners, len(corners)), noise(spread.shape, seed=1)])
    results = mco.fuse(functions, no_gradient=["x", "y"]).numpy(x, y, backend=backend)
    with np.errstate(all="ignore"):
        exact = functions(x.astype(float), y.astype(float))
        followed = functions(Rounded(x, 0.0, saturates), Rounded(y, 0.0, saturates))
    for result, wanted, (_, slack) in zip(results, exact, map(value_and_slack, followed)):
        assert Accuracy().add(result, Expected(wanted, None, slack, saturates), Tolerance()).failure is None
    if not saturates:  # where the bound would allow anything
        wanted = exact[1].astype(float)
        is_special = np.isnan(wanted) | (np.abs(wanted) > 1e39)
        np.testing.assert_array_equal(results[1][is_special], wanted[is_special] * np.inf)


@pytest.mark.thorough
def test_an_index_may_count_from_the_end_but_not_lie_outside():
    logits = np.log(np.float32([[1, 3], [1, 3]]))
    np.testing.assert_allclose(fused.cross_entropy.numpy(logits, np.int64([-2, 1])), np.log([4, 4 / 3]), rtol=1e-6)
    for label in (2, -3, 2**32):
        with pytest.raises(mco.KernelError, match=f"the index {label} is out of range for rows of 2"):
            fused.cross_entropy.numpy(logits, np.int64([0, label]))


@pytest.mark.exhaustive
def test_the_most_buffers_fit_the_smallest_unified_buffer():
    def crowded(x, w):
        terms = [np.maximum(x, at) * w for at in range(count)]
        means = [each.mean(-1, keepdims=True) for each in terms]
        return sum(each * mean for each, mean in zip(terms, means))

    count = 37
    operator = mco.fuse(crowded, no_gradient=["x", "w"])
    for length in (5, 700, 40000):
        x, w = np.abs(noise((2, length))) * 9, np.abs(noise((length,), seed=1))
        np.testing.assert_allclose(operator.numpy(x, w, backend="checked"), crowded(x.astype(float), w), rtol=1e-5)
    count = 38
    with pytest.raises(ValueError, match="limit of 40 tensors"):
        mco.fuse(crowded, no_gradient=["x", "w"])


@pytest.mark.parametrize("backend", ["cpu", "checked"])
@pytest.mark.exhaustive
def test_elementwise_functions_take_any_broadcast(backend):
    def product(a, b):
        return a * b

    operator = mco.fuse(product)
    pairs = [((), ()), ((5, 1), (7,)), ((2, 1, 3, 1, 2), (4, 1, 2, 1)), ((0, 3), (3,)), ((3, 0), ()), ((4, 0), (4, 1))]
    for shapes in (*pairs, ((70000,), ()), ((2, 12288), (12288,)), ((3000, 3), (3000, 1)), ((300, 1), (1, 1))):
        a, b, dy = (np.asarray(np.rint(noise(each))) for each in (*shapes, np.broadcast_shapes(*shapes)))
        np.testing.assert_array_equal(operator.numpy(a, b, backend=backend), a * b, strict=True)
        for result, own, other in zip(gradient_of(operator).numpy(a, b, dy, backend=backend), (a, b), (b, a)):
            expected = np.zeros(own.size, np.float32)
            np.add.at(expected, np.broadcast_to(np.arange(own.size).reshape(own.shape), dy.shape), dy * other)
            np.testing.assert_array_equal(result, expected.reshape(own.shape), strict=True)
