"""Random functions on random shapes agree with numpy, and their gradients with finite differences."""

import inspect
import runpy

import numpy as np
import pytest
from random_functions import FORMS, random_arguments, random_function
from support import as_tuple

import ms_custom_ops as mco


def is_float(value):
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"


def exactly(function, arguments):
    return as_tuple(function(**{name: x.astype(float) if is_float(x) else x for name, x in arguments.items()}))


def assert_agrees(tmp_path, seed, backends, lengths, form_count=4, call_count=12):
    (tmp_path / f"f{seed}.py").write_text(source := random_function(seed, form_count))
    function = runpy.run_path(str(tmp_path / f"f{seed}.py"))["f"]
    operator, names = mco.fuse(function), list(inspect.signature(function).parameters)
    gradient = mco.load(operator._implementation.spec.folder / "f_grad")
    generator = np.random.default_rng(seed)
    for call in range(call_count):
        arguments = random_arguments(names, 100 * seed + call, lengths)
        described = f"{source}{ {name: getattr(each, 'shape', each) for name, each in arguments.items()} }"
        expected = exactly(function, arguments)
        weights = [np.asarray(generator.standard_normal(np.shape(each)), np.float32) for each in expected]
        inputs = [each for name, each in arguments.items() if name not in ("s", "flag")]
        floats = [name for name in names if name in "xwrb"]
        for backend in backends:
            for result, wanted in zip(as_tuple(operator.numpy(**arguments, backend=backend)), expected):
                assert result.shape == np.shape(wanted), described
                np.testing.assert_allclose(result, wanted, 1e-4, 1e-4 * np.abs(wanted).max() + 1e-6, err_msg=described)
            attributes = list(arguments.values())[len(inputs) :]
            slopes = as_tuple(gradient.numpy(*inputs, *weights, *attributes, backend=backend))
            for name, slope in ((name, each) for name, each in zip(floats, slopes) if arguments[name] is not None):
                assert slope.shape == arguments[name].shape, described
                direction = generator.standard_normal(slope.shape)
                moved = [{**arguments, name: np.asarray(arguments[name] + step * direction)} for step in (1e-8, -1e-8)]
                changes = zip(*(exactly(function, each) for each in moved), weights)
                difference = sum(np.sum((a - b) * weight) for a, b, weight in changes) / 2e-8
                bound = 2e-4 * np.linalg.norm(slope * direction) + 1e-4
                assert abs(np.sum(slope * direction) - difference) < bound, f"{name} on {backend}\n{described}"


def test_derived_gradients(tmp_path):
    """The gradient's golden has its kernel's steps, and needs no compiler."""
    for seed in range(2 * len(FORMS)):
        assert_agrees(tmp_path, seed, ["pyfunc"], [1, 2, 7], call_count=4)


@pytest.mark.thorough
def test_kernels(tmp_path):
    assert_agrees(tmp_path, 16, ["checked"], [1, 7, 64, 130], form_count=7)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(seed, marks=pytest.mark.thorough if seed in (17, 19) else pytest.mark.exhaustive)
        for seed in range(21)
    ],
)
def test_kernels_on_both_backends_and_long_rows(tmp_path, seed, monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", ("ascend910b", "ascend310b", "ascend310p")[seed % 3])
    assert_agrees(tmp_path, seed, ["checked", "cpu"], [1, 3, 16, 65, 200, 1100, 9001], call_count=30)
