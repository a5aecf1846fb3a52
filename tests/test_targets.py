"""The kernels on each instruction set, with each compiler, and under the sanitizers. All compile without a warning."""

import os
import platform
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import OPERATORS, ROOT, assert_golden, cases_of, flat_call, run_process

from ms_custom_ops._base.dtypes import numpy_dtype
from ms_custom_ops._runtime.call import Call
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._runtime.library import make_request
from ms_custom_ops._spec.values import carrier_shape
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.builder import build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.recipes import operator_recipe

pytestmark = pytest.mark.thorough

BEST = isa.runnable()[0].name
QEMU = "qemu-aarch64 -L /usr/aarch64-linux-gnu" * (platform.machine() != "aarch64")
# Between them these have each dtype, and every part of the SIMD layer and of aicore_kernels/common.
SAMPLE = [("topk", "float32"), ("topk", "bfloat16"), ("sigmoid", "float32"), ("fused_silu", "float16")]
SAMPLE += [("swiglu", "bfloat16"), ("add_rms_norm", "float16")]
PRODUCT = [("linear_backward", "bfloat16")]  # it has each layout; test_product.py has the other instruction sets
SAMPLING = [("top_k_top_p", "bfloat16+int32")]  # it has each pass of common/thresholds.h
GRADIENTS = [name for name in OPERATORS if name.endswith(("_grad", "_backward"))]
EVERY_OPERATOR = [*((name, "float32") for name in GRADIENTS), ("topk", "int16"), *SAMPLE]
TARGETS = {
    **{
        each.name: ("g++", each.name, "", "cpu", EVERY_OPERATOR if each.name == BEST else SAMPLE)
        for each in isa.runnable()
    },
    "aarch64": ("aarch64-linux-gnu-g++", "neon", QEMU, "cpu", SAMPLE + PRODUCT + SAMPLING),
    "aarch64 checked": ("aarch64-linux-gnu-g++", "neon", QEMU, "checked", SAMPLE[3:4]),
    "clang": ("clang++", BEST, "", "cpu", SAMPLE + SAMPLING),
    "clang checked": ("clang++", BEST, "", "checked", SAMPLE[:1]),
    "g++ checked": ("g++", BEST, "", "checked", SAMPLE[:1]),
    "address and undefined": (
        "g++ -fsanitize=address,undefined -fno-sanitize-recover=all",
        BEST,
        "",
        "cpu",
        SAMPLE[1::2],
    ),
    # Without randomised addresses, which newer kernels spread further than older sanitizers allow.
    "thread": ("g++ -fsanitize=thread", BEST, f"setarch {platform.machine()} -R", "cpu", SAMPLE[:1]),
}


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")


@pytest.mark.parametrize("target", TARGETS)
def test_target(target, tmp_path, monkeypatch):
    compiler, instruction_set, runner, backend, variants = TARGETS[target]
    require(compiler.split()[0], *runner.split()[:1])
    command = f"{compiler} -Wall -Wextra -Werror"
    run_process(
        *shlex.split(command), "-std=c++17", ROOT / "tests/operators/driver.cpp", "-pthread", "-ldl", "-o", "driver"
    )
    cache = Cache(Path(os.environ["MS_CUSTOM_OPS_CACHE"], target))
    [chosen] = [each for each in isa.INSTRUCTION_SETS if each.name == instruction_set]
    monkeypatch.setenv("CXX", command)
    libraries = build([operator_recipe(builtin(name).spec, dtype, backend, chosen) for name, dtype in variants], cache)
    for (name, dtype), library in zip(variants, libraries):
        calls = [each for each in cases_of(name, dtype, "special") if each[0].size < 250_000]
        outputs = [write_call(tmp_path / f"call{at}", name, dtype, call) for at, call in enumerate(calls)]
        files = [tmp_path / f"call{at}" for at in range(len(calls))]
        run_process(
            *runner.split(), "./driver", library, *files, MS_CUSTOM_OPS_NUM_THREADS=3, ASAN_OPTIONS="detect_leaks=0"
        )
        for call, file, arrays in zip(calls, files, outputs):
            data = file.read_bytes()
            for array in reversed(arrays):
                array[...] = np.frombuffer(data[len(data) - array.nbytes :], array.dtype).reshape(array.shape)
                data = data[: len(data) - array.nbytes]
            assert_golden(name, call, arrays)
            assert name != "sigmoid" or (arrays[0][call[0] == 0] == 0.5).all()


@pytest.mark.skipif(platform.machine() != "x86_64" or BEST == "avx512", reason="it is run above, or cannot be built")
def test_avx512_at_least_compiles(monkeypatch):
    monkeypatch.setenv("CXX", "g++ -Wall -Wextra -Werror")
    recipes = [
        operator_recipe(builtin(name).spec, dtype, "cpu", isa.INSTRUCTION_SETS[0]) for name, dtype in SAMPLE[1::2]
    ]
    assert all(each.is_file() for each in build(recipes, Cache(Path(os.environ["MS_CUSTOM_OPS_CACHE"], BEST))))


def write_call(file, name, dtype, arguments):
    """Returns arrays for the results."""
    flat, inputs, attributes = flat_call(name, arguments)
    spec, exact = flat.spec, flat.golden.results(inputs, attributes)
    outputs = [np.zeros(result.shape, numpy_dtype(each.dtype(dtype))) for each, result in zip(spec.outputs, exact)]
    tensors = [np.empty(carrier_shape(each), np.int8) if isinstance(each, int) else each for each in inputs]
    pieces = [
        bytes(make_request([each.shape for each in tensors], Call(flat, "cpu", dtype, (), attributes).words)),
        *(each.tobytes() for each in tensors + outputs),
    ]
    file.write_bytes(b"".join(len(piece).to_bytes(8, "little") + piece for piece in pieces))
    return outputs
