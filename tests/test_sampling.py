"""top_k_top_p and sample, against results worked out by hand, the exact distribution and the transformers library."""

import mindspore as ms
import numpy as np
import pytest
from networks import Graph
from support import noise, run_and_compare

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp
from ms_custom_ops._base.dtypes import numpy_dtype

INF, NAN = np.inf, np.nan
ROW = np.log(np.float32([0.1, 0.4, 0.05, 0.25, 0.2]))
VOCABULARY = 151936


def staying(logits, *settings, backend):
    return np.flatnonzero(mnp.top_k_top_p(np.float32(logits), *settings, backend=backend) != -INF).tolist()


def drawn(logits, uniforms, *settings, backend):
    rows = np.tile(np.float32(logits), (len(uniforms), 1))
    return mnp.sample(rows, np.float32(uniforms), *settings, backend=backend).tolist()


@pytest.mark.parametrize(
    ("logits", "k", "p", "expected"),
    [
        (ROW, 2, None, [1, 3]),
        (ROW, None, 0.7, [1, 3, 4]),
        (ROW, 3, 0.7, [1, 3]),  # 0.65 of the 0.85 that k leaves
        (ROW, None, 0, [1]),
        (ROW, 0, 1, [0, 1, 2, 3, 4]),
        (ROW, 6, 1.5, [0, 1, 2, 3, 4]),
        (ROW, np.array(-3, np.int32), np.array(NAN, np.float32), [0, 1, 2, 3, 4]),
        (ROW, None, np.array(-1, np.float32), [1]),
        ([1, 3, 1, 0, 1], 2, None, [0, 1, 2, 4]),
        ([0.0, -0.0, -1], None, 0.1, [0, 1]),
        ([-INF, 1, -INF, 0], 3, None, [1, 3]),
        ([0, INF, 5, INF], None, 0.99, [1, 3]),
        ([0, NAN, 5], 1, 0.1, [0, 1, 2]),
    ],
)
def test_what_stays(logits, k, p, expected, backend):
    assert staying(logits, k, p, backend=backend) == expected


def test_what_is_drawn(backend):
    assert drawn(ROW, [0, 0.09, 0.11, 0.52, 0.79, 0.81, 1 - 2**-24], backend=backend) == [0, 0, 1, 2, 3, 4, 4]
    assert drawn(ROW, [-5, 0, 0.61, 0.62, 1, INF, NAN], 2, backend=backend) == [1, 1, 1, 3, 3, 3, -1]
    assert drawn([-1e9, 0, -INF], [0, 1], backend=backend) == [1, 1]
    assert drawn([1 - 2**-24, 1], [0], None, None, 4e-10, backend=backend) == [1]  # e^-149 times as likely
    temperatures = np.float32([0, 1e-40, 1, 1e30, INF, -1, NAN])
    assert drawn([0, 9, 9, 0], [0.9] * 7, None, None, temperatures, backend=backend) == [1, 2, 2, 3, 3, -1, -1]
    for hopeless in [0, NAN], [0, INF], [-INF, -INF], []:
        assert drawn(hopeless, [0.5], backend=backend) == [-1]


@pytest.mark.parametrize("p", [None, 0.5])
def test_a_uniform_on_a_step_takes_the_next_token_from_either_end(p, backend):
    """16,384 equal logits, with whole tiles of others before, between and after them. Every sum is exact."""
    logits, tokens = np.full(32_000, -INF), np.r_[5000:13_192, 18_000:26_192]
    logits[tokens], logits[[7, 31_999]] = 0, -100
    ranks = np.array([0, 1, 3191, 3192, 8191, 8192, 8193, 10_671, 10_672, 16_383])
    uniforms = [-1, *ranks / len(tokens), 1, INF]
    assert drawn(logits, uniforms, None, p, backend=backend) == [tokens[0], *tokens[ranks], tokens[-1], tokens[-1]]


def distribution(logits, k, p, temperature):
    """One token at a time, as the contract says it."""
    weights = np.exp((logits.astype(np.float64) - logits.max()) / temperature)
    weights[logits < np.sort(logits)[-k]] = 0
    reached, total = 0, weights.sum()
    for token in np.argsort(-logits):
        reached += weights[token]
        if reached >= p * total:
            weights[logits < logits[token]] = 0
            break
    return weights / weights.sum()


@pytest.mark.parametrize("dtype", ["float32", pytest.param("bfloat16", marks=pytest.mark.thorough)])
@pytest.mark.parametrize(
    ("length", "k", "p", "temperature"), [(20, 0, 1, 1), (300, 40, 0.9, 0.7), (9001, 50, 1, 2), (9001, 0, 0.8, 0.5)]
)
def test_evenly_spaced_uniforms_give_the_exact_distribution(length, k, p, temperature, dtype):
    """A token whose chance is q then has q * count of them, within one, and so does every run of tokens."""
    count, logits = 2000, (np.random.default_rng(1).standard_normal(length) * 2).astype(numpy_dtype(dtype))
    uniforms = ((np.arange(count) + 0.5) / count).astype(np.float32)
    tokens = mnp.sample(np.tile(logits, (count, 1)), uniforms, k, p, temperature)
    counts, chances = np.bincount(tokens, minlength=length), distribution(logits.astype(np.float32), k, p, temperature)
    assert np.abs(counts.cumsum() - chances.cumsum() * count).max() <= 0.51
    assert not counts[chances == 0].any()


def vocabulary_rows():
    """Orders and spreads that could mislead a search that goes by samples."""
    random = np.random.default_rng(0)
    normal = random.standard_normal(VOCABULARY)
    masked = np.where(random.random(VOCABULARY) < 0.999, -INF, normal)
    periodic = np.sort(normal).reshape(128, -1).T.ravel()
    every_size = normal * 10.0 ** random.integers(-40, 2, VOCABULARY)
    rows = (
        normal,
        normal * 4,
        np.sort(normal),
        -np.sort(normal),
        normal.round(),
        normal * 0,
        masked,
        periodic,
        every_size,
    )
    return np.float32(rows)


@pytest.mark.parametrize("k", [1, 50, 3000, 100_000, VOCABULARY - 1])
def test_a_whole_vocabulary_in_any_order(k, backend):
    logits = vocabulary_rows()
    kth = np.partition(logits, -k)[:, -k, None]
    assert np.array_equal(mnp.top_k_top_p(logits, k, backend=backend), np.where(logits >= kth, logits, -INF))


@pytest.mark.parametrize("dtype", ["float32", pytest.param("bfloat16", marks=pytest.mark.thorough)])
@pytest.mark.parametrize(("length", "offset"), [(VOCABULARY, 0), (50_257, 1), (4096, 7), (1029, 15)])
def test_a_large_batch_fills_its_output_and_nothing_beside_it(length, offset, dtype):
    """From 16 MiB on, cpu writes the -inf of a row with a small k while it reads the row."""
    dtype, random = numpy_dtype(dtype), np.random.default_rng(length)
    logits = random.standard_normal(((16 << 20) // dtype.itemsize // length + 1, length), np.float32).astype(dtype)
    logits[1, -1], logits[2, :], logits[3, -1], logits[4, 0] = np.nan, 1, 9, 9
    k = np.resize(np.int32([1, 1, 1, 1, 1, 4, 40, 0, length // 2]), len(logits))
    room = np.zeros(logits.size + 64, dtype)
    mnp.top_k_top_p(logits, k, out=room[offset : offset + logits.size].reshape(logits.shape))
    logits = logits.astype(np.float32)
    kth = np.take_along_axis(np.sort(logits), (-k % length)[:, None], 1)
    expected = np.pad(np.where(logits < kth, -INF, logits).ravel(), (offset, 64 - offset))
    assert np.array_equal(room.astype(np.float32), expected, equal_nan=True)


def assert_reaches(p, logits, kept):
    """Within rounding, what is kept has a share of p, and would not without its lowest value."""
    shares = np.exp(logits.astype(np.float64) - logits.max())
    shares /= shares.sum()
    lowest = logits[kept].min()
    assert np.array_equal(kept, logits >= lowest)
    assert shares[logits > lowest].sum() - 1e-6 < p <= shares[kept].sum() + 1e-6


@pytest.mark.parametrize("p", [0.01, 0.95, 0.9999])
def test_top_p_of_a_whole_vocabulary(p, backend):
    logits = vocabulary_rows()
    for row, filtered in zip(logits, mnp.top_k_top_p(logits, p=p, backend=backend)):
        assert_reaches(p, row, filtered > -INF)


@pytest.mark.thorough
def test_k_of_64_bits():
    run_and_compare("top_k_top_p", (noise((4, 70)), np.int64([3, 2**32 + 3, -(2**32) + 3, 69]), None))


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"k": -1}, ValueError, "sample: k is -1, but must be 0 or more"),
        ({"k": 2**31}, ValueError, "k = 2147483648 does not fit in int32"),
        ({"k": 0.9}, TypeError, "sample: k must be"),
        ({"k": True}, TypeError, "sample: k must be"),
        ({"p": NAN}, ValueError, "p is nan"),
        ({"p": "0.9"}, TypeError, "sample: p must be"),
        ({"temperature": -0.5}, ValueError, "temperature is -0.5"),
        ({"p": np.float32([0.5] * 3)}, ValueError, r"p has shape \(3,\)"),
        ({"p": np.float64([0.5] * 2)}, TypeError, "float64"),
    ],
)
def test_refusals(settings, error, message):
    arguments = {"logits": noise((2, 5)), "uniform": np.float32([0, 0]), **settings}
    with pytest.raises(error, match=message):
        mnp.sample(**arguments)
    with pytest.raises(error, match=message):
        mco.sample(**{name: ms.Tensor(x) if isinstance(x, np.ndarray) else x for name, x in arguments.items()})


@pytest.mark.parametrize("mode", ["graph"], indirect=True)
def test_one_graph_serves_every_batch_and_setting(mode):
    cell = mco.Sample()
    ranks_and_dtypes = (2, ms.float32), (1, ms.float32), (1, ms.int32), (1, ms.float32), (1, ms.float32)
    cell.set_inputs(*(ms.Tensor(shape=[None] * rank, dtype=dtype) for rank, dtype in ranks_and_dtypes))
    for ks, ps, temperatures, expected in ([0, 2, 0], [1, 1, 0.3], [1, 1, 1], [4, 3, 1]), ([3], [1], [0], [1]):
        inputs = np.tile(ROW, (len(ks), 1)), np.float32([0.9] * len(ks)), np.int32(ks), *np.float32([ps, temperatures])
        assert cell(*map(ms.Tensor, inputs)).asnumpy().tolist() == expected
    assert len(cell.compile_cache) == 1


def test_numbers_constant_or_mutable(mode):
    def both(logits, k, p):
        return mco.top_k_top_p(logits, k, p), mco.top_k_top_p(logits, p=0.3), mco.top_k_top_p(logits, p=1)

    cell = Graph(both)
    huge = [(2**32 + 1, 0.8, [1, 3, 4]), (1 - 2**32, 0.8, [1, 3, 4])] if mode == "graph" else []  # 1 in 32 bits
    for k, p, expected in (3, 0.7, [1, 3]), (0, 0.8, [1, 3, 4]), *huge:
        results = cell(ms.Tensor(ROW), ms.mutable(k), ms.mutable(p))
        assert [np.flatnonzero(each.asnumpy() > -INF).tolist() for each in results] == [expected, [1], [0, 1, 2, 3, 4]]
    assert len(cell.compile_cache) == (mode == "graph")


@pytest.mark.thorough
@pytest.mark.parametrize("deviation", [1, 4])
@pytest.mark.parametrize(("k", "p"), [(50, None), (50, 0.9), (None, 0.95), (70_000, 0.5), (1, 0.9), (None, 0.0)])
def test_against_the_warpers_of_transformers(k, p, deviation):
    """They run in float64, since a float32 sum over the vocabulary is off by more than ours."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    random = np.random.default_rng(0)
    logits, uniform = random.standard_normal((4, VOCABULARY), np.float32) * deviation, random.random(4, np.float32)
    warpers = [transformers.TopKLogitsWarper(k)] if k else []
    warpers += [] if p is None else [transformers.TopPLogitsWarper(p)]
    scores = torch.tensor(logits, dtype=torch.float64)
    theirs = transformers.LogitsProcessorList(warpers)(None, scores)
    differs = mnp.top_k_top_p(logits, k, p) != theirs.numpy()
    assert (differs * scores.softmax(-1).numpy()).sum(-1).max() <= (0 if p is None else 1e-6)

    warpers.insert(0, transformers.TemperatureLogitsWarper(0.7))
    chances = transformers.LogitsProcessorList(warpers)(None, scores).softmax(-1).numpy()
    for row, token in enumerate(mnp.sample(logits, uniform, k, p, 0.7)):
        assert chances[row, token] > 0
        assert chances[row, :token].sum() - 1e-6 <= uniform[row] <= chances[row, : token + 1].sum() + 1e-6


@pytest.mark.thorough
def test_in_torch():
    torch = pytest.importorskip("torch")
    pytest.importorskip("ms_custom_ops.torch")
    ops, logits, uniform = torch.ops.ms_custom_ops, torch.tensor(np.tile(ROW, (2, 1))), torch.tensor([0.9, 0.9])
    ks = torch.tensor([0, 2], dtype=torch.int32)
    torch.library.opcheck(ops.sample.default, (logits, uniform, ks))
    torch.library.opcheck(ops.top_k_top_p.default, (logits, None, uniform))

    def draw(k):
        return ops.sample(logits, uniform, ks, temperature=0.9), ops.sample(ops.top_k_top_p(logits, k, 1), uniform)

    for function in draw, torch.compile(draw, fullgraph=True, dynamic=True, backend="aot_eager"):
        assert [each.tolist() for k in (2, 3) for each in function(k)] == [[4, 3], [3, 3], [4, 3], [4, 4]]
    with pytest.raises(ValueError, match="k is -1"):
        ops.sample(logits, uniform, -1)
