"""Version 2 of op.yaml, through numpy: optional inputs, lists, attributes, stated shapes and outputs in place."""

import functools
import shutil

import numpy as np
import pytest
from support import ROOT, edit

import ms_custom_ops as mco
from ms_custom_ops._runtime.call import Call, Tensor
from ms_custom_ops._spec import read_spec

INTERFACES = ROOT / "tests/operators/interfaces"
X, BIAS, COUNTS = np.float32([[1, 2], [3, 4]]), np.float32([10, 20]), np.int32([100, 200])


@functools.cache
def load(name):
    return mco.load(INTERFACES / name)


@pytest.fixture(params=["cpu", "checked", "pyfunc"])
def backend(request):
    return request.param


def test_an_optional_input(backend):
    blend = functools.partial(load("blend").numpy, backend=backend)
    assert blend(X, BIAS, COUNTS).tolist() == [[112.5, 124.5], [216.5, 228.5]]
    assert blend(X, None, COUNTS).tolist() == blend(X, counts=COUNTS).tolist() == [[102.5, 104.5], [206.5, 208.5]]


def test_strings_lists_and_keywords_as_attributes(backend):
    attributes = {"mode": "subtract", "fractions": [0.25, 1, 2], "wholes": np.array([4, 6]), "truths": (True,) * 9}
    for spelling in ("lambda", "lambda_"):
        y = load("blend").numpy(X, None, COUNTS, **attributes, **{spelling: 3}, backend=backend)
        np.testing.assert_array_equal(y, X * 3 - 22.25 + COUNTS[:, None])


def test_two_type_variables():
    y = load("blend").numpy(X.astype(np.float16), None, COUNTS.astype(np.int64), fractions=[])
    assert y.dtype == np.float16 and y.tolist() == [[102, 104], [206, 208]]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"bias": BIAS[:1]}, ValueError, r"bias has shape \(1,\), but must have \[n\], where n = 2$"),
        (
            {"counts": COUNTS[None]},
            ValueError,
            r"counts has shape \(1, 2\), but must have \(2,\), with one value for each row of x$",
        ),
        ({"x": X[0, 0, ...]}, ValueError, r"x has shape \(\), but must have \[..., n\]$"),
        ({"x": X[:, :0], "bias": None}, ValueError, "n >= 1 must hold, where n = 0$"),
        ({"bias": BIAS.astype(np.float16)}, TypeError, "bias has dtype float16, but must be float32, like x"),
        ({"counts": COUNTS.astype(np.int8)}, TypeError, "counts has dtype int8, but must be one of int32, int64"),
        ({"mode": "mean"}, ValueError, "mode is 'mean', but must be one of 'add', 'subtract'"),
        ({"wholes": [1.5]}, TypeError, "wholes must be an integer"),
        ({"wholes": 3}, TypeError, "wholes must be a list of ints"),
        ({"x": None}, TypeError, "x must be a numpy array"),
    ],
)
@pytest.mark.parametrize("backend", ["cpu", "pyfunc"])
def test_wrong_calls(arguments, error, message, backend):
    with pytest.raises(error, match=f"blend: {message}"):
        load("blend").numpy(**{"x": X, "bias": BIAS, "counts": COUNTS, **arguments}, backend=backend)


def test_lists(backend):
    joined, scaled = load("join").numpy([BIAS, BIAS[:0], X[1]], backend=backend)
    assert joined.tolist() == [10, 20, 3, 4] and [each.tolist() for each in scaled] == [[20, 40], [], [6, 8]]
    [only] = load("scale_each").numpy((X,), 3, backend=backend)
    assert only.tolist() == [[3, 6], [9, 12]]
    with pytest.raises(ValueError, match=r"parts\[1\] has shape \(2, 2\), but must have \[n_i\]"):
        load("join").numpy([BIAS, X], backend=backend)
    with pytest.raises(TypeError, match="parts must be a list of tensors"):
        load("join").numpy(X, backend=backend)


@pytest.mark.parametrize("order", ["C", "F"])
def test_in_place_zeroed_and_partial(backend, order):
    table = np.array([[1, 2], [3, 4], [5, 6]], np.float32, order=order)
    for _ in range(2):
        same, hits, positive = load("store").numpy(table, np.float32([-1, 7]), 1, backend=backend)
    assert same is table and table.tolist() == [[1, 2], [1, 18], [5, 6]]
    assert hits.tolist() == [0, 1, 0] and positive[1] == 7


def test_what_cannot_be_updated_in_place(backend):
    with pytest.raises(ValueError, match="table is updated in place, but is read-only"):
        load("store").numpy(np.broadcast_to(BIAS, (3, 2)), BIAS, backend=backend)
    for strides in (0, 4), (4, 4), (8, 0):
        table = np.lib.stride_tricks.as_strided(np.zeros(6, np.float32), (3, 2), strides)
        with pytest.raises(ValueError, match="table is updated in place, but some of its elements share memory"):
            load("store").numpy(table, BIAS, backend=backend)
        with pytest.raises(ValueError, match="out has elements that share memory"):
            load("blend").numpy(table.copy(), None, np.int32([1, 2, 3]), out=table, backend=backend)
    with pytest.raises(ValueError, match="at < m must hold, where at = 2, m = 2"):
        load("store").numpy(X.copy(), BIAS, 2, backend=backend)


def test_an_update_in_place_touches_no_other_row(tmp_path):
    """The table is a file of holes, of which the system stores only the pages that were written."""
    table = np.memmap(tmp_path / "table", np.float32, "w+", shape=(1 << 16, 1024))
    load("store").numpy(table, np.ones(1024, np.float32), 40000)
    table.flush()
    assert table[40000].sum() == 1024 and (tmp_path / "table").stat().st_blocks * 512 < table.nbytes / 16


def test_host_code_infers_with_unknown_sizes():
    def inferred(name, counts, *shapes):
        operator = load(name)._implementation.flat(counts)
        defaults = tuple(each.default for each in operator.spec.attributes)
        inputs = tuple(Tensor("", shape) for shape in shapes)
        return Call(operator, "cpu", operator.spec.dtypes[0], inputs, defaults).output_shapes()

    assert inferred("blend", (1, 1, 1), (-1, 4, -1), (7,), (3, -1)) == [(3, 4, 7)]
    assert inferred("blend", (1, 0, 1), (-2,), (3,)) == [(3, -1)]
    assert inferred("blend", (1, 0, 1), (-2,), (-2,)) == [(-2,)]
    assert inferred("join", (2,), (3,), (-2,)) == [(-1,), (3,), (-1,)]


def test_host_code_computes_sizes_as_python_does(tmp_path):
    sizes = ["(m - 9) // at + 20", "(m - 9) % at + 9", "m * n - 3", '"min(m, n)"', '"max(m, 4)"', "20 // (n - 2)"]
    folder = shutil.copytree(INTERFACES, tmp_path / "copy") / "store"
    edit(folder / "op.yaml", "shape: [m], zeroed", f"shape: [{', '.join(sizes)}], zeroed")
    edit(folder / "op.yaml", "requires: [at >= 0, at < m]", "requires: [at != 0, m <= 9, m > 0, n == n]")
    operator = mco.load(folder)._implementation

    def outcome(backend, m, n, at):
        try:
            return Call(operator, backend, "float32", (Tensor("", (m, n)), Tensor("", (n,))), (at,)).output_shapes()[1]
        except ValueError as error:
            return str(error)

    for m, n, at in np.random.default_rng(0).integers((0, 0, -3), (11, 6, 4), (300, 3)).tolist():
        assert outcome("cpu", m, n, at) == outcome("pyfunc", m, n, at)
        if at and 0 < m <= 9 and n > 2:
            assert outcome("cpu", m, n, at) == tuple(
                eval(size.strip('"'), {"m": m, "n": n, "at": at}) for size in sizes
            )


def test_a_case_follows_from_its_first_shape():
    first, second = read_spec(INTERFACES / "blend").cases
    assert first.shapes == {"x": (3, 5), "bias": (5,), "counts": (3,)}
    assert second.shapes == {"x": (2, 3, 7), "counts": (2, 3)}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("blend", "y: {type: T, shape: [..., n]}", "y: {type: T, shape: [..., k]}", "k, which no call determines"),
        ("blend", "shape: [...]}", "shape: [..., ...]}", "may have ... once"),
        ("blend", "shape: [...]}", "shape: [n ** 2]}", "this is not supported"),
        ("blend", "shape: [...]}", "shape: ['\"n\"); evil(']}", "unmatched"),
        ("blend", "shape: [...]}", "shape: [n_i]}", "is for the tensors of a list"),
        ("blend", "[n >= 1]", "[n]", "must have comparisons"),
        ("blend", "default: add", "default: mean", "must be one of 'add', 'subtract'"),
        ("blend", "type: I,", "type: int32,", "needs one of type I"),
        ("blend", "dy * lambda_", "dy * mode", "arithmetic takes tensors and numbers"),
        ("blend", "dy * lambda_", "dy * fractions", "arithmetic takes tensors and numbers"),
        ("blend", "dy * lambda_", "dy * None", "arithmetic takes tensors and numbers"),
        ("blend", "default: 2}", "takes_none: true}", "no default for None to stand for"),
        ("join", "list: parts", "list: true", "must name the list"),
        ("store", "  table: {in_place", "  other: {in_place", "must have the name of a tensor input"),
        ("store", "tolerance:", "gradient: {row: dpositive}\ntolerance:", "in place, and so cannot have a gradient"),
        ("store", "{shape: [3, 5],", "{shape: [3],", r"table has shape \(3,\), but must have \[m, n\]"),
    ],
)
def test_wrong_files(name, old, new, message, tmp_path):
    folder = shutil.copytree(INTERFACES / name, tmp_path / name)
    edit(folder / "op.yaml", old, new)
    with pytest.raises(ValueError, match=rf"(?s)op\.yaml: .*{message}"):
        read_spec(folder)
