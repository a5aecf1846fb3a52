"""What `check` passes, what it fails, and what it says."""

import dataclasses
import json

import numpy as np
import pytest
from support import edit, run_cli, write_operator
from test_authoring import from_formula

import ms_custom_ops as mco
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._spec import Attribute, Case, Tolerance
from ms_custom_ops._tools.verify.accuracy import measure
from ms_custom_ops._tools.verify.attributes import variations
from ms_custom_ops._tools.verify.rounding import Rounded

GELU = "0.5 * x * (1 + tanh(sqrt(2 / np.pi) * (x + 0.044715 * x**3)))"


def check(folder, *options, dtype="float32", backend="checked", status=0):
    return run_cli("check", folder, "--dtype", dtype, "--backend", backend, *options, status=status).stdout


def without_gradient(folder):
    """Which saves compiling its operator."""
    edit(folder / "op.yaml", "gradient:\n", "")
    lines = (folder / "op.yaml").read_text().splitlines(keepends=True)
    (folder / "op.yaml").write_text("".join(line for line in lines if "_grad(" not in line))
    return folder


def test_a_gradient_is_held_to_finite_differences(tmp_path):
    folder = write_operator(tmp_path / "add")
    report = check(folder)
    assert "the gradient of a, b agrees with finite differences" in report
    assert "Not checked:\n  add: float16, bfloat16\n  add: the cpu backend" in report
    edit(folder / "op.yaml", "{a: dy, b: dy}", "{a: dy * 42, b: -dy}")
    assert "the gradient of a" in check(folder, status=1)
    edit(folder / "op.yaml", "gradient: {a: dy * 42, b: -dy}", "")
    assert json.loads(check(folder, "--json"))["rows"][0]["gradient"] == "none"


@pytest.mark.thorough
@pytest.mark.parametrize("ignored", ["tiling.neg", "tiling.scale"])
def test_an_ignored_attribute_fails(tmp_path, ignored):
    attributes = [Attribute("neg", "bool", False), Attribute("scale", "float", 1.0)]
    folder = without_gradient(from_formula(tmp_path / "flip", "where(neg, -x, x) * scale", attributes))
    edit(folder / "host.cpp", "  return host::Plan", f"  {ignored} = {int('scale' in ignored)};\n  return host::Plan")
    assert f"--attr {ignored.removeprefix('tiling.')}=" in check(folder, status=1)


@pytest.mark.parametrize("default", [0.0, 0.75, 1.0, 20.0, -3.0])
def test_a_float_attribute_is_tried_on_both_sides_of_one(default):
    spec = dataclasses.replace(builtin("sigmoid").spec, attributes=(Attribute("s", "float", default),))
    tried = [
        case.values["s"] * (-1 if default < 0 else 1)
        for case in variations(spec, Case({"x": (3,)}, {}), lambda _: True)
    ]
    assert 0 < min(tried) < 1 < max(tried)


def test_a_gradient_that_overflows_everywhere_fails(tmp_path):
    edit(write_operator(tmp_path / "add") / "op.yaml", "{a: dy,", "{a: dy * 1e30 * 1e30,")
    assert "the gradient of a is" in check("add", "--shape", "3x4", status=1)


def test_a_gradient_kernel_that_is_wrong_on_one_side_of_a_branch_fails(tmp_path):
    folder = from_formula(tmp_path / "leaky", "where(x > 0, x, slope * x)", [Attribute("slope", "float", 0.1)])
    edit(folder / "leaky_grad/kernel.cpp", "plan.slope", "0.0f")
    report = check(folder, "--shape", "8x64", status=1)
    assert "the gradient of x is" in report and "leaky_grad: its own cases" in report


def test_a_followed_float_is_tried_with_the_other_sign(tmp_path):
    folder = without_gradient(from_formula(tmp_path / "scaled", "x * scale", [Attribute("scale", "float", 1.0)]))
    edit(folder / "kernel.cpp", "plan.scale", "max(plan.scale, -plan.scale)")
    assert "--attr scale=-" in check(folder, status=1)


def test_one_wrong_element_among_repeated_pieces_is_found(tmp_path):
    folder = without_gradient(from_formula(tmp_path / "double", "x * 2"))
    spoil = "if (get_block_idx() + 1 == get_block_num()) y[4 * 300007 - 1] ^= 1;"
    edit(folder / "kernel.cpp", "plan.elements, x, y);", f"plan.elements, x, y);\n  {spoil}")
    assert "at [300006]" in check(folder, "--shape", "300007", backend="cpu", status=1)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_golden_that_is_not_utf8_is_named(tmp_path, encoding):
    golden = write_operator(tmp_path / "add") / "golden.py"
    golden.write_bytes(golden.read_text().replace("a + b", "\u52a0\u6cd5", 1).encode(encoding))
    with pytest.raises(ValueError, match=r"golden\.py: line 1 is not UTF-8"):
        mco.load(golden.parent).numpy(np.float32([1]), np.float32([1]), backend="pyfunc")


def test_one_and_a_half_percent_fails_in_bfloat16(tmp_path):
    folder = without_gradient(from_formula(tmp_path / "gelu", GELU))
    check(folder, dtype="bfloat16")
    edit(folder / "kernel.cpp", "0.5f", "0.5075f")
    assert "out of tolerance" in check(folder, dtype="bfloat16", status=1)


def test_either_side_of_a_branch_is_right(tmp_path):
    check(from_formula(tmp_path / "branch", "maximum(tanh(a), b)"))


def test_softmax_has_to_be_stable(tmp_path):
    folder = write_operator(tmp_path / "softmax", "row")
    edit(folder / "kernel.cpp", "Sub(powers, powers, largest, tile.count);", "")
    check(folder, "--shape", "9", "--values", "random", status=1)


@pytest.mark.thorough
def test_a_variance_has_to_be_stable(tmp_path):
    folder = write_operator(tmp_path / "norm", "layer-norm")
    squares, mean = "Mul(work, centred, centred, tile.count);", "rows[kMean]"
    edit(folder / "moments.h", squares, "Add(work, work, centred, tile.count); Mul(work, work, work, tile.count);")
    less_squared_mean = f"Mul({mean}, {mean}, {mean}, rows.count); Sub(scale, scale, {mean}, rows.count);"
    edit(folder / "moments.h", "Adds(scale, scale, eps", f"{less_squared_mean} Adds(scale, scale, eps")
    check(folder, "--shape", "2x65", "--values", "random")
    assert "out of tolerance" in check(folder, "--shape", "3x65", "--values", "random", status=1)


def test_a_changed_input_fails_on_any_backend(tmp_path):
    folder = write_operator(tmp_path / "add")
    edit(folder / "kernel.cpp", "plan, a, b, y);", "plan, a, b, y);\n  a[0] ^= 1;")
    assert "changed its input a" in check(folder, "--shape", "9", backend="cpu", status=1)


def test_the_worst_error_is_the_true_one(tmp_path):
    folder = write_operator(tmp_path / "add")
    edit(folder / "op.yaml", "float32: {ulp: 0.5}", "float32: {absolute: 0.01}")
    edit(folder / "golden.py", "+ b", "+ b + 0.004")
    report = json.loads(check(folder, "--shape", "99", "--values", "random", "--json"))
    assert report["rows"][0]["worst_ulp"]["checked"] > 1000
    assert report["rows"][0]["share_of_bound"] == pytest.approx(0.4, abs=1e-3)
    assert "errors of up to 0.004 pass by the absolute bound" in report["notes"][0]


def test_integers_have_tolerances(tmp_path):
    folder = write_operator(tmp_path / "sort", "sort")
    edit(folder / "golden.py", ", indices  #", ", indices + 1  #")
    assert "indices is" in check(folder, "--shape", "2x9", status=1)
    edit(folder / "op.yaml", "cases:", "tolerance: {int32: {absolute: 1}}\ncases:")
    check(folder, "--shape", "2x9")


@pytest.mark.parametrize(
    ("got", "wanted", "dtype", "passes"),
    [
        (127, 126, "int8", True),
        (127, -128, "int8", False),
        (0, 255, "uint8", False),
        (2**62, 2**62 + 2, "int64", False),
    ],
)
def test_integers_neither_wrap_nor_round(got, wanted, dtype, passes):
    accuracy = measure(np.array([got], dtype), np.array([wanted]), Tolerance(absolute=1))
    assert (accuracy.failure is None) == passes and accuracy.worst_ulp == abs(got - wanted)


def test_prepare_may_return_a_list(tmp_path):
    folder = write_operator(tmp_path / "add")
    with (folder / "golden.py").open("a") as golden:
        golden.write("\n\ndef prepare(a, b):\n    return [a, b]\n")
    check(folder, "--shape", "9")


def test_a_case_past_the_limit_is_refused_before_anything_is_compiled(tmp_path, monkeypatch):
    folder = write_operator(tmp_path / "add")
    edit(folder / "op.yaml", "[3, 65]", "[30000, 30000]")
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(ValueError, match=r"a has shape \(30000, 30000\), which is more than the limit"):
        mco.check(folder)


def test_an_output_past_the_limit_is_refused(tmp_path):
    write_operator(tmp_path / "pick", "index-row")
    done = run_cli("check", "pick", "--dtype", "float32", "--shape", "x=2x30000", "--shape", "indices=30000", status=2)
    assert "y has shape (30000, 30000), which is more than the limit" in done.stderr


@pytest.mark.parametrize(
    "golden",
    [
        lambda a, b: np.log(1 + np.exp(a)) * b - a * b,
        lambda a, b: np.where(a * 0.1 * 10 > a, a, b) / (a + b),
        lambda a, b: np.sqrt(np.abs(np.tanh(a) - 1)) + np.minimum(a / 3, b * b),
        lambda a, b: np.exp(a - a.max(-1, keepdims=True)).sum(-1) - (b * b).mean(-1),
    ],
)
def test_the_bound_of_rounding_holds_numpys_float32_and_is_tight(golden):
    a, b = np.random.default_rng(0).standard_normal((2, 300, 40), np.float32) * 4
    with np.errstate(all="ignore"):
        rounded, in_float32 = golden(Rounded(a), Rounded(b)), golden(a, b)
    errors = np.abs(in_float32 - rounded.value)
    assert in_float32.dtype == np.float32 and (errors <= rounded.slack).all()
    assert (errors / rounded.slack).max() > 0.02


def test_a_step_that_cannot_be_followed_is_named():
    with pytest.raises(ValueError, match=r"computed_in, which cannot follow np\.arctan"):
        np.arctan(Rounded(np.ones(3)))


@pytest.mark.thorough
def test_a_large_case_is_compared_in_pieces_with_nothing_missed(tmp_path):
    folder = write_operator(tmp_path / "add")
    spoil = "if (get_block_idx() + 1 == get_block_num()) y[4 * 7000000 - 1] ^= 1;"
    edit(folder / "kernel.cpp", "plan, a, b, y);", f"plan, a, b, y);\n  {spoil}")
    report = check(folder, "--shape", "7000x1000", backend="cpu", status=1)
    assert "at [6999, 999]" in report and "1 of 7000000 elements" in report
