"""The check of a gradient against finite differences."""

import re

import pytest
from scale_lines import ACCIDENT, ADVICE, COLUMNS, RIGHT, ROWS, shape_of_v, with_gradient
from support import OPERATORS, edit, write_operator

from ms_custom_ops._language.folders import formula_files, write_folder
from ms_custom_ops._language.parser import parse_formula
from ms_custom_ops._runtime.implementation import Implementation, builtin
from ms_custom_ops._spec import Case, read_spec
from ms_custom_ops._tools.verify.gradients import check_gradient


def report_on(folder, dtype="float32", backend="cpu", cases=None):
    operator = Implementation(read_spec(folder))
    return check_gradient(operator, dtype, backend, cases or operator.spec.cases)


def square_cases(form):
    shapes = {"x": (64, 64), "v": shape_of_v(form, 64, 64)}
    return [Case(shapes, {"form": form}), Case(shapes, {"form": form, "factor": 1.5})]


def from_formula(folder, text):
    write_folder(folder, formula_files(folder.name, parse_formula(text, ())))
    return folder


@pytest.mark.parametrize("name", [name for name in OPERATORS if builtin(name).spec.gradient])
@pytest.mark.parametrize("dtype", ["float32", pytest.param("float16", marks=pytest.mark.thorough)])
def test_the_built_in_operators_pass(name, dtype):
    report = check_gradient(builtin(name), dtype, "cpu", builtin(name).spec.cases)
    assert report.failure is None and report.checked
    assert report.without == (("bias",) if name == "moe_gating" else ())  # which only chooses
    assert 0 <= report.worst_error < (1e-4 if dtype == "float32" else 0.05)


@pytest.mark.parametrize("form", RIGHT)
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_right_formulas_pass(form, dtype, tmp_path):
    report = report_on(with_gradient(tmp_path / "op", RIGHT[form]), dtype, cases=square_cases(form))
    assert (report.failure, report.checked, report.case_count) == (None, ("x", "v"), 2)


@pytest.mark.parametrize(
    ("formulas", "name"),
    [
        ("{x: dy * v * factor * 1.01}", "x"),
        ("{x: dy * v * factor * 0.999}", "x"),
        ("{x: dy * v}", "x"),
        ("{x: dy * factor}", "x"),
        ("{x: dy * v * factor, v: 'sum_to(v, dy * y)'}", "v"),
        ("{x: dy * v * factor / 0}", "x"),
    ],
)
def test_wrong_formulas_fail_at_sizes_that_differ(formulas, name, tmp_path):
    message, case = report_on(with_gradient(tmp_path / "op", formulas), cases=square_cases(COLUMNS)).failure
    assert message.startswith(f"the gradient of {name} is ") and "finite differences" in message
    assert len(set(case.shapes["x"])) == 2


def test_an_accidental_broadcast_fails(tmp_path):
    message, _ = report_on(with_gradient(tmp_path / "op", ACCIDENT), cases=square_cases(ROWS)).failure
    assert re.search(ADVICE, message)


def test_it_says_what_has_no_gradient(tmp_path):
    report = report_on(with_gradient(tmp_path / "op", "{x: dy * v * factor}"), cases=square_cases(COLUMNS))
    assert (report.checked, report.without, report.unchecked) == (("x",), ("v",), None)
    report = report_on(write_operator(tmp_path / "sorter", "sort"))
    assert (report.checked, report.without, report.unchecked) == ((), ("x",), "it has no gradient")


# On pyfunc, goldens stand in for the kernels, and nothing is compiled.
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize("cast", ["np.float64", "np.float32"])
def test_add_with_a_golden_of_either_precision(dtype, cast, tmp_path):
    folder = write_operator(tmp_path / "add")
    (folder / "golden.py").write_text(f"import numpy as np\ndef golden(a, b):\n    return {cast}(a) + {cast}(b)\n")
    report = report_on(folder, dtype, "pyfunc")
    assert (report.failure, report.checked) == (None, ("a", "b"))
    edit(folder / "op.yaml", "{a: dy, b: dy}", "{a: dy * 42, b: -dy}")
    assert "the gradient of a" in report_on(folder, dtype, "pyfunc").failure[0]


def test_a_gradients_own_golden_is_no_witness(tmp_path):
    folder = from_formula(tmp_path / "f", "x * x + 3 * x")
    (folder / "f_grad/golden.py").write_text("def golden(x, dy):\n    return 2 * x * dy\n")
    assert "the gradient of x" in report_on(folder, backend="pyfunc").failure[0]


@pytest.mark.parametrize(
    "formula",
    [
        "maximum(a, b) + minimum(a, b) * abs(a)",
        "log(a) * sqrt(b) + where(a > b, 1, a)",
        "1 / (a - b) + a / a",
        "(a + exp(b * b)) - exp(b * b)",
        "maximum(minimum(sqrt(tanh(a)) + exp(a) + where(abs(a) >= -b, b, a), c) - where(a != 0, 0, b), a)",
    ],
)
@pytest.mark.parametrize(
    ("backend", "dtype"), [("pyfunc", "bfloat16"), pytest.param("cpu", "float32", marks=pytest.mark.thorough)]
)
def test_kinks_poles_and_cancellation_raise_no_alarm(formula, backend, dtype, tmp_path):
    report = report_on(from_formula(tmp_path / "f", formula), dtype, backend)
    assert report.failure is None and "a" in report.checked


def test_a_function_without_values_is_reported_as_unchecked(tmp_path):
    report = report_on(from_formula(tmp_path / "f", "sqrt(-exp(x))"), backend="pyfunc")
    assert report.failure is None and not report.checked and re.match(r"(\d+) of \1 points", report.unchecked)
