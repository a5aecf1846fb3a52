"""torch.ops.ms_custom_ops"""

import numpy as np
import pytest
from scale_lines import ACCIDENT, ADVICE, BY_A_LARGE_PRODUCT, COLUMNS, RIGHT, ROWS, example, with_gradient
from support import FLOATS, noise, run_python

import ms_custom_ops as mco

pytestmark = pytest.mark.thorough
torch = pytest.importorskip("torch")
register = pytest.importorskip("ms_custom_ops.torch").register
OPS, silu = torch.ops.ms_custom_ops, torch.nn.functional.silu

RIVALS = {
    "sigmoid": (1, (), torch.sigmoid),
    "silu": (1, (), silu),
    "fused_silu": (2, (), lambda x, residual: silu(x) + residual),
    "swiglu": (2, (), lambda gate, up: silu(gate) * up),
    "add_rms_norm": (3, (0.5,), lambda x, r, w, eps: (torch.nn.functional.rms_norm(x + r, w.shape, w, eps), x + r)),
    "topk": (1, (3, 0, False), torch.topk),
}


def arguments(name, dtype="float32", rows=5):
    count, scalars, _ = RIVALS[name]
    shapes = [(rows, 33), (rows, 33), (33,)][:count]
    tensors = (torch.tensor(noise(shape, seed=at), dtype=getattr(torch, dtype)) for at, shape in enumerate(shapes))
    return (*(each.requires_grad_() for each in tensors), *scalars)


def total(results):
    return sum(
        (each**2).sum() for each in (results if isinstance(results, tuple) else [results]) if each.is_floating_point()
    )


@pytest.mark.parametrize("name", RIVALS)
@pytest.mark.parametrize("dtype", FLOATS)
def test_opcheck(name, dtype):
    assert set(torch.library.opcheck(getattr(OPS, name), arguments(name, dtype)).values()) == {"SUCCESS"}


@pytest.mark.parametrize("name", RIVALS)
def test_results_and_gradients_under_compile(name):
    compiled = torch.compile(lambda *given: total(getattr(OPS, name)(*given)), fullgraph=True)
    given = arguments(name)
    tensors = given[: RIVALS[name][0]]
    ours, theirs = compiled(*given), total(tuple(r) if isinstance(r := RIVALS[name][2](*given), tuple) else r)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        torch.autograd.grad(ours, tensors), torch.autograd.grad(theirs, tensors), rtol=1e-4, atol=1e-4
    )


def test_one_graph_serves_every_shape_and_k():
    graphs = []
    compiled = torch.compile(
        lambda x, k: OPS.topk(OPS.fused_silu(x, x + 1), k)[0] * 2,
        fullgraph=True,
        dynamic=True,
        backend=lambda graph, _: graphs.append(graph) or graph.forward,
    )
    for rows, length, k in [(4, 50, 3), (9, 20, 20), (7, 7, 5)]:
        x = torch.tensor(noise((rows, length)))
        torch.testing.assert_close(compiled(x, k), torch.topk(silu(x) + x + 1, k)[0] * 2)
    assert len(graphs) == 1


def test_sizes_that_depend_on_data():
    with torch._dynamo.config.patch(capture_scalar_outputs=True, capture_dynamic_output_shape_ops=True):
        both = torch.compile(
            lambda x, k: (OPS.topk(x, k.item())[0], OPS.sigmoid(x[x > 0])), fullgraph=True, backend="eager"
        )
        assert [len(each) for each in both(torch.arange(-5.0, 30), torch.tensor(3))] == [3, 29]


def test_a_result_may_be_changed_in_place():
    x = torch.zeros(3, requires_grad=True)
    OPS.fused_silu(x, x).mul_(2).sum().backward()
    assert x.grad.tolist() == [3, 3, 3]
    with pytest.raises(NotImplementedError, match="forward-mode"):
        torch.func.jvp(OPS.sigmoid, (torch.zeros(2),), (torch.ones(2),))


def test_schemas_and_refusals():
    assert str(OPS.topk.default._schema).endswith(
        "(Tensor x, SymInt k, int? dim=None, bool largest=True, bool sorted=True) -> (Tensor, Tensor)"
    )
    x = torch.tensor(noise((4, 6)))
    assert torch.equal(OPS.topk(x.T, k=2, largest=False)[0], torch.topk(x.T, 2, largest=False)[0])
    with pytest.raises(ValueError, match="k = 7 is larger"):
        OPS.topk(x, 7)
    with pytest.raises(TypeError, match="float64"):
        OPS.sigmoid(x.double())


@mco.elementwise
def gated(x, y, scale: float = 2.0):
    return x * np.tanh(y) * scale


def test_a_users_operator():
    operator = register(gated)
    x, y = arguments("swiglu")
    torch.library.opcheck(operator, (x, y))
    gradients = [torch.autograd.grad(each.sum(), (x, y)) for each in (OPS.gated(x, y, scale=3), x * y.tanh() * 3)]
    torch.testing.assert_close(*gradients, rtol=1e-5, atol=1e-5)
    with pytest.raises(ValueError, match="is taken"):
        register(gated, "topk")


@pytest.mark.parametrize("later", ["", "import mindspore; mindspore.ops.ones(2).asnumpy()"])
def test_no_mindspore_and_no_copies(later):
    run_python(f"""
        import sys, tracemalloc, ms_custom_ops.torch, torch
        x = torch.zeros(10**6)
        torch.ops.ms_custom_ops.sigmoid(x)
        assert "mindspore" not in sys.modules
        {later}
        tracemalloc.start()
        y = torch.ops.ms_custom_ops.sigmoid(x)
        assert x.nbytes <= tracemalloc.get_traced_memory()[1] < 1.1 * x.nbytes and (y == 0.5).all()
    """)


def scale_lines(folder, formulas):
    return register(mco.load(with_gradient(folder / "op", formulas)), f"scale_lines_{abs(hash(folder))}")


def gradients_of(operator, form, x, v, dy):
    x, v = (torch.tensor(each, requires_grad=True) for each in (x, v))
    return torch.autograd.grad(operator(x, v, form, 2.0), (x, v), torch.tensor(dy), allow_unused=True)


def symbolic(operator):
    return torch.compile(lambda x, v, form, _: operator(x, v, form, 2.0), dynamic=True, backend="aot_eager")


@pytest.mark.parametrize("form", RIGHT)
def test_formulas_add_axes_and_sum_over_them(form, tmp_path):
    operator = scale_lines(tmp_path, RIGHT[form])
    for function, columns in (operator, 4), (operator, 5), (symbolic(operator), 5):
        inputs, expected = example(form, 4, columns)
        torch.testing.assert_close(gradients_of(function, form, *inputs), tuple(map(torch.tensor, expected)))


def test_an_accidental_broadcast_is_refused(tmp_path):
    operator, (inputs, _) = scale_lines(tmp_path, ACCIDENT), example(ROWS, 4, 4)
    with pytest.raises(ValueError, match=ADVICE):
        gradients_of(operator, ROWS, *inputs)
    with pytest.raises(torch._dynamo.exc.BackendCompilerFailed, match=ADVICE):
        gradients_of(symbolic(operator), ROWS, *inputs)
    assert gradients_of(operator, COLUMNS, *inputs)[1] is None


def test_16_bit_arithmetic_is_rounded_once(tmp_path):
    inputs = map(np.float16, ([[1, 2]], [0.5], [[1000, -300]]))
    dx, _ = gradients_of(scale_lines(tmp_path, BY_A_LARGE_PRODUCT), ROWS, *inputs)
    assert dx.dtype == torch.float16 and dx.tolist() == [[500, -150]]


def test_linear_and_its_gradients_under_compile():
    def ours(x, weight, bias, residual):
        return total(OPS.linear(OPS.linear(x, weight, bias, residual, "silu"), weight.T))

    def theirs(x, weight, bias, residual):
        return total((silu(torch.nn.functional.linear(x, weight, bias)) + residual) @ weight)

    shapes = (2, 5, 33), (7, 33), (7,), (2, 5, 7)
    given = [torch.tensor(noise(shape, seed=at) / 8, requires_grad=True) for at, shape in enumerate(shapes)]
    assert set(torch.library.opcheck(OPS.linear, (*given, "silu")).values()) == {"SUCCESS"}
    results = torch.compile(ours, fullgraph=True, backend="aot_eager")(*given), theirs(*given)
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(each, given) for each in results), rtol=1e-4, atol=1e-4)
