"""TopK on inputs that have broken other kernels, and on random ones."""

import hypothesis.strategies as st
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from support import FLOATS, assert_golden, cases_of, noise, run_and_compare

import ms_custom_ops.numpy as mnp
from ms_custom_ops._base.dtypes import numpy_dtype, round_to
from ms_custom_ops._runtime.implementation import Implementation, builtin
from ms_custom_ops._runtime.trace import record
from ms_custom_ops._spec.socs import Rules

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
INF, NAN, LOWEST = np.inf, np.nan, np.finfo(np.float32).min

KINDS = {
    "random": lambda x: x,
    "ascending": np.sort,
    "descending": lambda x: -np.sort(x),
    "equal": np.ones_like,
    "few values": np.round,
    "last bits": lambda x: np.where(np.abs(x) > 9, np.sign(x) * 9 + x * 1e-6, x),
    "zeros of both signs": lambda x: x * 0,
    "masked": lambda x: np.where(x > 11, x, -INF),
    "sentinels": lambda x: np.select([x > 6, x > 0, x > -6], [-x, LOWEST, -INF], -LOWEST),
    "NaN of both signs": lambda x: np.where(np.abs(x) > 5, np.copysign(NAN, x), x * 1e38),
    "all NaN": lambda x: x * NAN,
    "periodic": lambda x: x + 100 * (np.arange(x.shape[-1]) % 32 == 0),
}


def rows(kind, shape, dtype, seed=0):
    with np.errstate(all="ignore"):
        return round_to(KINDS[kind](noise(shape, seed=seed)), numpy_dtype(dtype))


@pytest.mark.parametrize(
    ("x", "indices"),
    [
        ([LOWEST, -20, LOWEST, LOWEST, -3], [4, 1, 0, 2]),
        ([INF, 0, -1, NAN, 5], [3, 0, 4]),
        ([1, 2, 5, 4, 5], [2, 4, 3]),
        ([NAN] * 8, [0, 1, 2, 3]),
        ([-INF] * 33, [0, 1, 2]),
        ([-0.0, 0.0, -0.0, 1], [3, 0, 1, 2]),
        (range(5000), range(4999, 903, -1)),
    ],
)
@pytest.mark.parametrize("row_count", [1, 70])
def test_known_answers(x, indices, row_count, backend):
    x, indices = np.tile(np.array(x, np.float32), (row_count, 1)), list(indices)
    values, found = mnp.topk(x, len(indices), backend=backend)
    assert found.tolist() == [indices] * row_count and values.tobytes() == x[:, indices].tobytes()


def test_many_rows_of_ties(backend):
    assert (mnp.topk(np.zeros((2048, 256), np.float32), 8, backend=backend)[1] == np.arange(8)).all()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_row_on_each_path(kind, backend):
    paths = [((70, 9), 4, -1), ((9, 300), 4, 0), ((3, 700), 21, -1), ((700, 5), 30, 0), ((2, 9000), 2500, -1)]
    paths += [((1, 40000), 70, -1), ((1, 9000), 9000, -1)]
    for at, (shape, k, dim) in enumerate(paths):
        for largest in (True, False):
            run_and_compare("topk", (rows(kind, shape, FLOATS[(at + largest) % 3]), k, dim, largest, True), backend)


@pytest.mark.parametrize("columns", [2, 7])
@pytest.mark.thorough
def test_a_narrow_matrix_is_written_in_blocks_on_the_310p(columns):
    """Its rows are shorter than a block. Written one by one, each element would be a scalar access."""
    operator = Implementation(builtin("topk").spec, Rules("ascend310p"))
    for length in (1001, 8001):
        arguments = (noise((length, columns)), length, 0, True, True)
        trace = record(operator, arguments, "float32")
        assert_golden("topk", arguments, trace.results)
        assert len(trace.events) < 2000 + length * columns / 2


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_many_narrow_matrices(dtype, backend):
    run_and_compare("topk", (noise((50, 150, 3), dtype), 130, 1, True, True), backend)


@st.composite
def calls(draw, dtypes):
    length = draw(st.integers(0, 70) | st.integers(0, 7000))
    others = draw(st.lists(st.integers(0, 70 if length < 70 else 4), max_size=2))
    dim, dtype = draw(st.integers(0, len(others))), draw(st.sampled_from(dtypes))
    shape, seed = (*others[:dim], length, *others[dim:]), draw(st.integers(0, 99))
    if "int" in dtype:
        x = noise(shape, dtype, "special", seed) >> np.dtype(dtype).type(
            draw(st.integers(0, 8 * np.dtype(dtype).itemsize - 1))
        )
    else:
        x = rows(draw(st.sampled_from(list(KINDS))), shape, dtype, seed)
    x = draw(st.sampled_from([x, np.asfortranarray(x), x[::-1], np.repeat(x, 2, -1)[..., ::2]]))
    k = draw(st.integers(0, min(length, 10)) | st.integers(0, length))
    return x, k, dim - x.ndim * draw(st.booleans()), draw(st.booleans()), draw(st.booleans())


@settings(max_examples=250, suppress_health_check=list(HealthCheck))
@given(arguments=calls(FLOATS))
def test_any_call(arguments, backend):
    run_and_compare("topk", arguments, backend)


@pytest.mark.thorough
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(arguments=calls(["uint8", "int64"]))
def test_any_call_on_integers(arguments, backend):
    run_and_compare("topk", arguments, backend)


@pytest.mark.thorough
@pytest.mark.parametrize("dtype", builtin("topk").spec.extra_dtypes)
def test_each_integer_type(dtype, backend):
    for arguments in cases_of("topk", dtype, "special"):
        if arguments[0].size < 70000:
            run_and_compare("topk", arguments, backend)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("shape", [(1, 65536), (8192, 8)])
def test_values_keep_their_bits(dtype, shape, backend):
    x = np.random.default_rng(0).permutation(1 << 16).astype(np.uint16).view(numpy_dtype(dtype)).reshape(shape)
    values, indices = mnp.topk(x, shape[1], backend=backend)
    assert values.tobytes() == np.take_along_axis(x, indices, 1).tobytes()
