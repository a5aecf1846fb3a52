"""However MindSpore traces or caches a call, it runs with its own scalars. tracing_grid.py has the programs."""

import sys

import mindspore as ms
import numpy as np
import pytest
from networks import arrays
from support import ROOT, edit, noise, run_process, write_operator

import ms_custom_ops as mco

TRANSFORMS = ("plain", "grad-jit", "jit-grad", "vmap-jit", "jit-vmap", "grad-jit-recompute", "grad-recompute-jit")
WITHOUT_JIT = ("plain", "grad-jit", "vmap-jit", "grad-jit-recompute")  # the other orders are the same programs
GRID = {
    "eager": WITHOUT_JIT,
    "graph": WITHOUT_JIT,
    "ast": TRANSFORMS,
    "bytecode": (*TRANSFORMS, "grad-jit-break", "jit-break-grad"),
    "trace": TRANSFORMS,
}
# What MindSpore 2.10 cannot do with its own operators either, and how that ends.
BEYOND_MINDSPORE = {
    ("bytecode", "jit-vmap", "apart"): "mismatch",  # the second function runs the first one's graph
    ("trace", "plain", "passed"): "RuntimeError",  # scalars as a trace's arguments
    ("trace", "grad-jit", "passed"): "RuntimeError",
    ("trace", "jit-grad", "together"): "Not equal",  # the gradient is wrong
    ("trace", "jit-grad", "apart"): "Not equal",
    ("trace", "vmap-jit", "together"): "TraceGraph",  # vmap refuses a traced function
    ("trace", "vmap-jit", "apart"): "TraceGraph",
}


def run_grid(folder, capture, transform, cases):
    marked = write_operator(folder / "marked")
    edit(marked / "golden.py", "np.float64) + b", "np.float64) + b + 100")
    return run_process(sys.executable, ROOT / "tests/tracing_grid.py", marked, capture, transform, *cases).stdout


def assert_right(folder, capture, transform, cases):
    assert run_grid(folder, capture, transform, cases).splitlines() == [f"{case} ok" for case in cases]


def test_a_sample_of_the_grid(tmp_path):
    assert_right(tmp_path, "ast", "jit-vmap", ["cells/together"])


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("capture", "transform", "caller"),
    [
        # CI runs every other program, through functions and cells in turn. That has each capture and each transform.
        pytest.param(capture, transform, caller, marks=[pytest.mark.exhaustive] * ((row + column) % 4 != 2 * turn))
        for row, capture in enumerate(GRID)
        for column, transform in enumerate(GRID[capture])
        for turn, caller in enumerate(["cells", "functions"])
    ],
)
def test_the_grid(capture, transform, caller, tmp_path):
    layouts = [each for each in ("together", "apart") if (capture, transform, each) not in BEYOND_MINDSPORE]
    if not layouts:
        pytest.skip("MindSpore cannot do this with its own operators")
    assert_right(tmp_path, capture, transform, [f"{caller}/{each}" for each in layouts])


@pytest.mark.thorough
@pytest.mark.parametrize("capture", ["eager", "graph", "ast", "bytecode"])
@pytest.mark.parametrize("transform", [pytest.param("plain", marks=pytest.mark.exhaustive), "grad-jit"])
def test_scalars_as_arguments(capture, transform, tmp_path):
    assert_right(tmp_path, capture, transform, ["functions/passed"])


@pytest.mark.thorough
@pytest.mark.exhaustive
@pytest.mark.parametrize(("capture", "transform", "layout"), BEYOND_MINDSPORE)
def test_what_the_grid_leaves_out_fails_without_us(capture, transform, layout, tmp_path):
    output = run_grid(tmp_path, capture, transform, [f"mindspore/{layout}"])
    assert BEYOND_MINDSPORE[capture, transform, layout] in output


def test_bytecode_capture_makes_one_graph(tmp_path):
    """In a new process, in which the call itself is what first imports our MindSpore code."""
    write_operator(tmp_path / "add")
    (tmp_path / "script.py").write_text("""if True:
        import mindspore as ms, ms_custom_ops as mco
        add = mco.load("add")

        @ms.jit(capture_mode="bytecode", fullgraph=True)
        def ends(x):
            return ms.ops.sum(add(x, b=x)) + mco.topk(x, 2)[0] + 10 * mco.topk(x, 2, largest=False)[0]

        y, gradient = ms.value_and_grad(ends)(ms.Tensor([1, 5, 3, 4], ms.float32))
        assert (y.tolist(), gradient.tolist()) == ([41, 60], [14, 5, 14, 5])
    """)
    run_process(sys.executable, "script.py")


@mco.elementwise
def product(a, b, scale: float = 1.0):
    return a * b * scale


@mco.elementwise
def total(a, b, scale: float = 1.0):
    return (a + b) * scale


def test_transforms_take_a_loaded_operator(mode):
    a, b = noise((2, 3, 5))
    tensors, ones = (ms.Tensor(a), ms.Tensor(b)), np.ones_like(a)
    for operator, y, gradients in ((product, a * b, (b, a)), (total, a + b, (ones, ones))):
        np.testing.assert_allclose(arrays(ms.grad(operator, (0, 1))(*tensors)), gradients)
        np.testing.assert_allclose(arrays(ms.value_and_grad(operator)(*tensors)), (y, gradients[0]))
        np.testing.assert_allclose(arrays(ms.vjp(operator, *tensors)[1](ms.Tensor(ones))), gradients)
        np.testing.assert_allclose(ms.vmap(operator)(*tensors).asnumpy(), y)
        np.testing.assert_allclose(ms.jit(operator)(*tensors).asnumpy(), y)
    for scale in (2.0, -4.0):
        np.testing.assert_allclose(ms.grad(product)(*tensors, scale).asnumpy(), b * scale)
