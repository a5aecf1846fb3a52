"""What the tests share."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import ms_custom_ops.numpy as mnp
from ms_custom_ops._base.dtypes import name_of
from ms_custom_ops._language.folders import TEMPLATE_NAMES, template_files, write_folder
from ms_custom_ops._runtime.arrays import builtin_function
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._spec import builtin_folders
from ms_custom_ops._spec.arguments import chosen_dtypes, template_dtype
from ms_custom_ops._spec.flat import counts_in, nested
from ms_custom_ops._tools.verify.accuracy import measure
from ms_custom_ops._tools.verify.inputs import case_arguments, random_array

ROOT = Path(__file__).resolve().parents[1]
FLOATS = ("float32", "float16", "bfloat16")
OPERATORS = tuple(builtin_folders())
# Those that every SoC can run.
VECTOR_OPERATORS = tuple(name for name in OPERATORS if not builtin(name).spec.needed_calls)
VECTOR_TEMPLATES = tuple(name for name in TEMPLATE_NAMES if name != "matmul")
# These take long to compile and to check, so CI meets each of their dtypes in one place, and not in all.
COSTLY_OPERATORS = ("linear", "linear_backward", "moe_gating", "moe_gating_grad", "sample", "top_k_top_p")


def _marks(name, dtype):
    """Each is a library to compile, so those that only gradients call run in float32 alone among the everyday tests."""
    if dtype.startswith("float32"):
        return []
    if name in COSTLY_OPERATORS:
        return [pytest.mark.thorough, pytest.mark.exhaustive]
    return [] if name in mnp.__all__ else [pytest.mark.thorough]


# Each operator with each of its dtypes, for pytest.mark.parametrize(("name", "dtype"), VARIANTS).
VARIANTS = [
    pytest.param(name, dtype, marks=_marks(name, dtype))
    for name in OPERATORS
    for dtype in builtin(name).spec.usual_dtypes
]


def noise(shape, dtype="float32", values="random", seed=0):
    return random_array(np.random.default_rng(seed), shape, dtype, values)


def cases_of(name, dtype, values="random"):
    """The arguments of each case in a built-in operator's op.yaml, with None for an absent input."""
    spec, calls = builtin(name).spec, []
    for case in spec.cases:
        counts = counts_in(spec, case)
        arguments = case_arguments(builtin(name).flat(counts), case, chosen_dtypes(spec, [dtype])[0], values)
        calls.append((*nested(spec.inputs, counts, arguments), *arguments[sum(counts) :]))
    return calls


def flat_call(name, arguments):
    """The operator that has only the inputs that are given, and those inputs and the attributes."""
    flat, given = builtin(name).bound(arguments, {})
    return flat, given[: len(flat.spec.inputs)], given[len(flat.spec.inputs) :]


def write_operator(folder, template="elementwise"):
    """A new operator that is named after its folder."""
    write_folder(folder, template_files(folder.name, template))
    return folder


def copy_of_version_1(folder):
    """The vector add as the first release wrote it, with an InferShape of its own."""
    return shutil.copytree(ROOT / "tests/stored/add", folder)


def copy_of(name, folder):
    """A built-in operator whose kernel, and all headers of it, can be edited in `folder`/aicore_kernels."""
    for each in ("aicore_kernels", "op_impl"):
        shutil.copytree(ROOT / each, folder / each, dirs_exist_ok=True)
    return folder / "op_impl" / name


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def as_tuple(results):
    return tuple(results) if isinstance(results, (tuple, list)) else (results,)


def assert_golden(name, arguments, results):
    """Holds a built-in operator's results to op.yaml's tolerance, and returns the worst error in ULP."""
    flat, inputs, attributes = flat_call(name, arguments)
    spec, golden = flat.spec, flat.golden
    exact = golden.results(inputs, attributes)
    magnitudes = golden.magnitudes(inputs, attributes) or [None] * len(exact)
    dtype = template_dtype(spec, [name_of(inputs[at].dtype) for at in spec.tensor_places])
    assert len(as_tuple(results)) == len(exact)
    worst = 0.0
    for output, result, wanted, magnitude in zip(spec.outputs, as_tuple(results), exact, magnitudes):
        assert name_of(result.dtype) == output.dtype(dtype)
        accuracy = measure(result, wanted, spec.tolerance(output, dtype), magnitude)
        call = [getattr(each, "shape", each) for each in arguments]
        assert accuracy.failure is None, f"{name}{call} in {dtype}: {output.name} {accuracy.failure}"
        worst = max(worst, accuracy.ulp_beyond_absolute)
    return worst


def run_and_compare(name, arguments, backend="cpu"):
    """Calls a built-in operator on arrays. `arguments` are all its inputs and attributes."""
    return assert_golden(name, arguments, builtin_function(name)(arguments, None, backend))


def run_process(*command, cwd=None, status=0, **environment):
    """A variable set to None is removed. Pass status=None to accept any."""
    merged = {**os.environ, "PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'tests'}", **environment}
    done = subprocess.run(
        [str(word) for word in command],
        env={key: str(value) for key, value in merged.items() if value is not None},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert status is None or done.returncode == status, f"status {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def run_python(code, **options):
    return run_process(sys.executable, "-c", textwrap.dedent(code), **options)


def run_cli(*words, **options):
    return run_process(sys.executable, "-m", "ms_custom_ops", *words, **options)
