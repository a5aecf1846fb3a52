"""New operators: from templates, from formulas and from functions."""

import sys

import numpy as np
import pytest
from support import VECTOR_TEMPLATES, edit, noise, run_cli, run_process, write_operator

import ms_custom_ops as mco
from benchmarks.random_formulas import ATTRIBUTES, random_formula
from ms_custom_ops._language.folders import formula_files, write_folder
from ms_custom_ops._language.parser import parse_formula, parse_function
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import Attribute, read_spec

SCALE = [Attribute("s", "float", 0.75)]
EVERY_TERM = (
    "where(x > y, x * sigmoid(x), tanh(x) / 2 - y**3) + maximum(log(abs(y) + 1), 1 - s * 2) - (s <= y)"
    " + sqrt(abs(x)) * exp(-y) + minimum(x, y) / (2 + x**2) + (s - x if y else 3)"
)


def from_formula(folder, text, attributes=()):
    write_folder(folder, formula_files(folder.name, parse_formula(text, attributes)))
    return folder


@pytest.mark.thorough
@pytest.mark.parametrize("template", [*VECTOR_TEMPLATES, pytest.param("matmul", marks=pytest.mark.exhaustive)])
def test_a_template_passes_its_own_test(template):
    run_cli("new", "mine", "--template", template)
    run_process(sys.executable, "-m", "pytest", "-c", "/dev/null", "-p", "no:cacheprovider", "mine")
    if template in ("row", "sort", "cache", "layer-norm"):  # which use all that differs on the 310P
        run_cli("check", "mine", "--soc", "ascend310p", "--dtype", "float16", "--backend", "checked")


@pytest.mark.thorough
def test_the_matmul_template_in_one_dtype():
    run_cli("new", "mine", "--template", "matmul")
    assert "warning" not in run_cli("check", "mine", "--dtype", "float16").stdout
    assert (
        "needs Mmad, which is not supported on ascend310p"
        in run_cli("check", "mine", "--soc", "ascend310p", status=2).stderr
    )


@pytest.mark.parametrize("template", ["index-row", "index-element"])
def test_the_index_templates_refuse_what_is_out_of_range(template, tmp_path):
    operator = mco.load(write_operator(tmp_path / "pick", template))
    for index in (-1, 4):
        indices = np.full((4,) if template == "index-row" else (4, 1), index, np.int32)
        with pytest.raises(mco.KernelError, match="out of range"):
            operator.numpy(noise((4, 4)), indices)


def test_the_cache_template_writes_in_order_or_not_at_all(tmp_path, backend):
    update = mco.load(write_operator(tmp_path / "update", "cache")).numpy
    cache, rows = np.zeros((3, 2), np.float32), np.float32([[1, 2], [3, 4], [5, 6]])
    assert update(cache, rows, np.int64([2, 0, 2]), backend=backend) is cache
    for position in (-1, 3, 2**32):
        with pytest.raises(mco.KernelError, match=f"the position {position} is out of range"):
            update(cache, rows, np.int64([1, 1, position]), backend=backend)
    assert cache.tolist() == [[3, 4], [0, 0], [5, 6]]


def test_the_layer_norm_template_is_stable_and_takes_a_bias_or_none(tmp_path):
    norm = mco.load(write_operator(tmp_path / "norm", "layer-norm")).numpy
    x, weight = np.float32([[1, 5], [1e6 + 3, 1e6 - 3]]), np.float32([2, 3])
    np.testing.assert_allclose(norm(x, weight, eps=0), [[-2, 3], [2, -3]], rtol=1e-6)
    np.testing.assert_allclose(norm(x[0], weight, np.float32([10, 20]), eps=12), [9, 21.5], rtol=1e-6)
    with pytest.raises(ValueError, match="eps must be 0 or more"):
        norm(x, weight, eps=-1)


@pytest.mark.parametrize(
    ("template", "shapes", "message"),
    [
        ("elementwise", [(2, 3), (3,)], r"b has shape \(3,\), but must have \(2, 3\), like a$"),
        ("pool", [(4, 4, 3)], r"x has shape \(4, 4, 3\), but must have \[batch, height, width, channels\]"),
    ],
)
def test_a_template_refuses_shapes_by_what_it_states(template, shapes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        mco.load(write_operator(tmp_path / "add", template)).numpy(*map(noise, shapes))


@pytest.mark.thorough
def test_a_call_with_repeats_breaks_the_elementwise_templates_promise(tmp_path):
    folder = write_operator(tmp_path / "plus")
    edit(folder / "kernel.cpp", "tile.count);", "64, tile.count / 64, {});")
    with pytest.raises(mco.KernelError, match=r"Add got a mask and repeats.*remove kComputeForm"):
        mco.load(folder).numpy(noise((128,)), noise((128,)))


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "mine").mkdir()
    assert "exists already" in run_cli("new", "mine", status=2).stderr
    for name in ("my-op", "2x", "../up", "class", "a" * 49):
        assert "the name" in run_cli("new", name, status=2).stderr
    assert "reserved" in run_cli("new", "other", "--formula", "out + 1", status=2).stderr
    assert [each.name for each in tmp_path.glob("**/*")] == ["mine"]


def test_every_term_and_its_gradient(tmp_path, backend):
    folder = from_formula(tmp_path / "everything", EVERY_TERM, SCALE)
    x, y, dz = noise((3, 500)) / 2
    terms = {"sigmoid": lambda v: 1 / (1 + np.exp(-v)), "s": 0.75, "abs": np.abs}
    text = EVERY_TERM.replace("(s - x if y else 3)", "(s - x)")

    def exact(x, y):
        return eval(text, {**vars(np), **terms, "x": x.astype(float), "y": y.astype(float)})

    np.testing.assert_allclose(mco.load(folder).numpy(x, y, backend=backend), exact(x, y), rtol=1e-5, atol=1e-5)
    step = np.full(500, 1e-7)
    slopes = [(exact(x + step, y) - exact(x - step, y)) / 2e-7, (exact(x, y + step) - exact(x, y - step)) / 2e-7]
    gradients = mco.load(folder / "everything_grad").numpy(x, y, dz, backend=backend)
    np.testing.assert_allclose(gradients, slopes * dz, rtol=1e-4, atol=1e-4)


@pytest.mark.thorough
def test_a_formula_passes_check(tmp_path):
    folder = from_formula(tmp_path / "everything", EVERY_TERM, SCALE)
    assert "everything_grad" in run_cli("check", folder, "--dtype", "bfloat16").stdout


@pytest.mark.thorough
def test_random_formulas_reuse_no_live_tensor(tmp_path):
    text = " + ".join(random_formula(seed).text for seed in (2, 8, 14, 15, 18))  # none of which gives NaN
    folder = from_formula(tmp_path / "mixed", text, ATTRIBUTES)
    for each in (folder, folder / "mixed_grad"):
        run_cli("check", each, "--dtype", "float32", "--shape", "999", "--values", "random", "--backend", "checked")


def test_a_branch_that_is_not_taken_may_overflow(tmp_path):
    folder = from_formula(tmp_path / "softplus", "where(x > 20, x, log(1 + exp(x)))")
    assert mco.load(folder / "softplus_grad").numpy(*np.float32([[0, 89], [1, 1]])).tolist() == [0.5, 1]


@pytest.mark.thorough
def test_a_formula_is_checked_on_large_inputs_too(tmp_path):
    edit(from_formula(tmp_path / "capped", "minimum(x, 50)") / "kernel.cpp", "50.0f", "49.0f")
    run_cli("check", "capped", "--dtype", "float32", "--shape", "999", "--backend", "checked", status=1)


def test_shared_terms_are_computed_once_and_inputs_come_in_order():
    formula = parse_formula("exp(b + a) / (exp(a + b) + np.exp(a + b) * c)", [])
    kernel = formula_files("shared", formula)["kernel.cpp"]
    assert formula.inputs == ("b", "a", "c") and kernel.count("Exp(") == 1 and "kScratch = 0" in kernel


def test_not_equal_and_truth_have_numpys_meaning_for_nan(tmp_path, backend):
    x, y = np.float32([np.nan, np.nan, 1, 1, 0, -0.0]), np.float32([np.nan, 1, np.nan, 1, 2, 0])
    operator = mco.load(from_formula(tmp_path / "unequal", "(x != y) + where(x != 1, 2, 0) + (4 if x else 0)"))
    expected = (x != y) + np.where(x != 1, 2, 0) + np.where(x, 4, 0)
    np.testing.assert_array_equal(operator.numpy(x, y, backend=backend), expected)


def test_pi_and_a_leading_minus():
    assert "pi is a tensor input here" in run_cli("new", "free", "--formula", "sqrt(2 / pi) * x").stderr
    done = run_cli("new", "fixed", "--formula", "-x*sqrt(2/np.pi)*math.e")
    assert done.stderr == "" and "its inputs are x\n" in done.stdout
    np.testing.assert_allclose(mco.load("fixed").numpy(np.float32([2]), backend="pyfunc"), -4.3377504, rtol=1e-7)


def test_names_that_generated_names_could_meet(tmp_path):
    text = "count * count_ + count_grad * (s + 1) * (s + 2) + t3_value"
    folder = from_formula(tmp_path / "near", text, SCALE)
    inputs = np.float32([[2], [3], [16], [5], [1]])
    assert mco.load(folder).numpy(*inputs[:4]) == 6 + 77 + 5
    assert np.ravel(mco.load(folder / "near_grad").numpy(*inputs)).tolist() == [3, 2, 4.8125, 1]


def test_names_that_mean_something_in_cpp_or_yaml(tmp_path):
    folder = from_formula(tmp_path / "names", "float * on + Add - t0 * tile + y * no", [Attribute("no", "int", 2)])
    assert mco.load(folder).numpy(*np.float32([[2], [3], [4], [5], [6], [7]])) == 2 * 3 + 4 - 5 * 6 + 7 * 2
    assert Implementation(read_spec(folder)).gradient_operators["names_grad"].library("float32", "cpu")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a + b % 2", "not supported.*\n  a \\+ b % 2\n      \\^{5}$"),
        ("a + sigmiod(b)", "did you mean sigmoid"),
        ("__import__('os').getcwd() + a", "this function is not supported"),
        ("a.real", "not supported"),
        ("a + 'b'", "must be a real number"),
        ("a ** b", "an exponent must be"),
        ("a < b < 1", "one comparison at a time"),
        ("where(a, 1)", "where takes 3"),
        ("a +", "invalid syntax"),
        ("1 + 2", "has 0 inputs"),
        ("a + \u03b1", "must be a letter"),
        ("-" * 3000 + "a", "limit of 50 levels"),
        ("(" * 300 + "a" + ")" * 300, "nested"),
        ("a + " * 2000 + "a", "the limit is 4000"),
    ],
    ids=lambda text: text[:16],
)
def test_what_is_unsupported_is_pointed_at(text, message):
    with pytest.raises(ValueError, match=message):
        parse_formula(text, [])


@mco.elementwise
def leaky(x, bias, slope: float = 0.25):
    """It is read, and never called."""
    shifted = x + bias
    return shifted if shifted > 0 else shifted * slope


def test_a_function_becomes_a_differentiable_operator(mode):
    import mindspore as ms

    x = np.float32([-3, 1])
    assert leaky.numpy(x, x).tolist() == [-1.5, 2]
    assert ms.grad(leaky.cell(slope=0.5), 1)(ms.Tensor(x), ms.Tensor(x)).asnumpy().tolist() == [0.5, 1]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(x):\n    return x * outer", "outer is neither a parameter nor assigned"),
        ("def f(x):\n    print(x)\n    return x", "only assignments"),
        ("def f(x, s=2):\n    return x * s", "write s: float"),
        ("def f(x, y):\n    return x", "does not use y"),
        ("f = lambda x: x", "written with def"),
    ],
)
def test_wrong_functions(source, message):
    with pytest.raises(ValueError, match=message):
        parse_function(source)


@pytest.mark.parametrize(
    ("text", "is_staged"),
    [
        ("sigmoid(x * (s + 1) - y) * (s + 1) + y", True),  # a scalar in both stages, and x is spent in the first
        pytest.param("sigmoid(x - y) * (x - y) * sigmoid(s * y)", True, marks=pytest.mark.thorough),
        pytest.param("sigmoid(x - y) * (x - y) * s", False, marks=pytest.mark.thorough),
    ],
)
def test_a_sigmoid_whose_argument_nothing_else_needs_is_prepared(tmp_path, text, is_staged, backend):
    folder = from_formula(tmp_path / "staged", text, SCALE)
    assert ("void Prepare(" in (folder / "kernel.cpp").read_text()) == is_staged
    x, y = np.random.default_rng(0).standard_normal((2, 1000), np.float32)
    exact = eval(text, {"sigmoid": lambda a: 1 / (1 + np.exp(-a)), "x": x.astype(float), "y": y, "s": 0.5})
    np.testing.assert_allclose(mco.load(folder).numpy(x, y, 0.5, backend=backend), exact, atol=2e-6)
