"""The seven operators of examples/fused.py: on each SoC, and in each framework against PyTorch's own operators."""

import pytest
from support import ROOT, run_cli, run_python

from examples import fused

NAMES = ("bias_gelu", "layer_norm", "masked_softmax", "cross_entropy", "rotary", "glu", "quantize")


def names(*in_ci):
    return [
        pytest.param(each, marks=pytest.mark.thorough if each in in_ci else pytest.mark.exhaustive) for each in NAMES
    ]


def folder_of(name):
    return getattr(fused, name)._implementation.spec.folder


@pytest.mark.parametrize("name", names("quantize"))
def test_check_in_one_dtype(name):
    run_cli("check", folder_of(name), "--dtype", "float16", "--backend", "checked")


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("soc", ["ascend910b", "ascend310p", "ascend310b"])
def test_check(name, soc):
    """The cpu backend is the same for each."""
    backend = [] if soc == "ascend910b" else ["--backend", "checked"]
    report = run_cli("check", folder_of(name), "--soc", soc, *backend).stdout
    assert ("agrees with finite differences" in report) == (name != "quantize")


@pytest.mark.parametrize("name", names("layer_norm", "cross_entropy"))
def test_in_mindspore(name, mode):
    from fused_examples import assert_as_in_torch, in_mindspore

    assert_as_in_torch(name, in_mindspore(getattr(fused, name)))


@pytest.mark.parametrize("name", names("layer_norm", "cross_entropy"))
def test_in_pytorch(name):
    import torch
    from fused_examples import assert_as_in_torch, in_torch

    from ms_custom_ops.torch import register

    operator = register(getattr(fused, name), f"fused_{name}")
    for function in (operator, torch.compile(operator, backend="aot_eager", fullgraph=True, dynamic=True)):
        assert_as_in_torch(name, in_torch(function, name))


@pytest.mark.exhaustive
def test_packaged_and_on_the_simulated_card():
    run_cli("build", *map(folder_of, NAMES), "--target", "ascend910b", "--sources-only", "--out", "project")
    assert "passed" in run_cli("run", ROOT / "tests/card/fused_on_ascend.py", "--op", "project", "--", *NAMES).stdout


@pytest.mark.exhaustive
def test_an_export_runs_without_the_package(tmp_path):
    run_cli("build", folder_of("glu"), "--dtype", "float32", "--out", "libraries")
    export = """
        import mindspore as ms
        from examples.fused import glu
        ms.set_context(mode=ms.GRAPH_MODE)
        ms.export(glu.cell(), ms.Tensor(shape=[None, 2], dtype=ms.float32), file_name="model", file_format="MINDIR")
    """
    run_python(export, MS_CUSTOM_OPS_CACHE=tmp_path / "libraries", CXX="no-such-compiler")
    run_python("""
        import sys, mindspore as ms
        ms.set_context(mode=ms.GRAPH_MODE)
        y = ms.nn.GraphCell(ms.load("model.mindir"))(ms.Tensor([[0, 5], [40, 2]], ms.float32))
        assert y.asnumpy().tolist() == [[0], [80]] and "ms_custom_ops" not in sys.modules
    """)
