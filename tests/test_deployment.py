"""Cells that are copied, stored and exported, and the package as it is installed."""

import copy
import pickle
import shutil
import sys

import mindspore as ms
import numpy as np
import pytest
from networks import Network, arrays
from support import ROOT, noise, run_cli, run_process, run_python, write_operator

import ms_custom_ops as mco

X = noise((8, 16))
STORED = ROOT / "tests/stored"


def test_copies_and_checkpoints(mode):
    network = Network()
    network.gain.set_data(network.gain * 2)
    expected = network(ms.Tensor(X)).asnumpy()
    ms.save_checkpoint(network, "network.ckpt")
    ms.load_checkpoint("network.ckpt", restored := Network())
    for other in (copy.deepcopy(network), restored):
        np.testing.assert_array_equal(other(ms.Tensor(X)).asnumpy(), expected)


@mco.elementwise
def scaled(a, b, scale: float = 2.0):
    return (a + b) * scale


def test_pickles_open_in_another_process(tmp_path):
    cells = [mco.FusedSiLU(), mco.load(write_operator(tmp_path / "add")).cell(), scaled.cell(scale=3.0)]
    expected = [arrays(cell(ms.Tensor(X), ms.Tensor(X)))[0] for cell in cells]
    (tmp_path / "cells").write_bytes(pickle.dumps((cells, X, expected)))
    run_python("""
        import pickle
        cells, x, expected = pickle.load(open("cells", "rb"))
        import mindspore as ms
        ms.set_context(mode=ms.GRAPH_MODE)
        for cell, y in zip(cells, expected):
            assert (cell(ms.Tensor(x), ms.Tensor(x)).asnumpy() == y).all()
    """)


def test_what_the_first_release_stored_still_opens():
    """Never write tests/stored again: add to it."""
    x = ms.Tensor([[1, -3, 2]], ms.float32)
    topk, sigmoid, silu, swiglu, norm, formula = pickle.loads((STORED / "cells-0.1.pickle").read_bytes())
    assert topk(x, 2)[1].asnumpy().tolist() == [[1, 0]]
    assert (sigmoid.backend, norm.eps) == ("pyfunc", 0.25)
    np.testing.assert_allclose((silu(x, x) - x) * x, swiglu(x, x), rtol=1e-5)
    assert formula(x, x).asnumpy().tolist() == [[6, -18, 12]]
    for name, expected in {"add": X + X, "softmax": np.exp(X) / np.exp(X).sum(1, keepdims=True)}.items():
        operator = mco.load(STORED / name)
        np.testing.assert_allclose(operator.numpy(*[X] * (2 if name == "add" else 1)), expected, rtol=1e-5)


@pytest.mark.thorough
def test_an_export_runs_without_the_package_a_cache_or_a_compiler(tmp_path):
    libraries = tmp_path / "my libraries"
    run_cli(
        "build", "topk", "sigmoid", "fused_silu", "swiglu", "add_rms_norm", "--dtype", "float32", "--out", libraries
    )
    np.save("x.npy", X)
    export = """
        import mindspore as ms, networks, numpy as np
        ms.set_context(mode=ms.GRAPH_MODE)
        network = networks.Network()
        np.save("y.npy", network(ms.Tensor(np.load("x.npy"))).asnumpy())
        ms.export(network, ms.Tensor(shape=[None, 16], dtype=ms.float32), file_name="model", file_format="MINDIR")
    """
    run_python(export, MS_CUSTOM_OPS_CACHE=libraries, CXX="no-such-compiler")
    for hashed in libraries.glob("*-float32-cpu-*.so"):  # as after an upgrade
        hashed.unlink()
    run_python("""
        import sys, mindspore as ms, numpy as np
        ms.set_context(mode=ms.GRAPH_MODE)
        y = ms.nn.GraphCell(ms.load("model.mindir"))(ms.Tensor(np.load("x.npy")[:5]))
        np.testing.assert_allclose(y.asnumpy(), np.load("y.npy")[:5], rtol=1e-5)
        assert "ms_custom_ops" not in sys.modules
    """)


@pytest.mark.thorough
@pytest.mark.parametrize("first", ["mindspore", "ms_custom_ops.numpy"])
def test_import_order_and_dataset_workers(first):
    run_python(f"""
        import {first}
        import ms_custom_ops.numpy as mnp, numpy as np
        x = np.linspace(-9, 9, 200_000, dtype=np.float32)
        expected = mnp.sigmoid(x)
        import mindspore as ms, ms_custom_ops as mco
        class Source:
            def __len__(self): return 6
            def __getitem__(self, at): return mnp.sigmoid(x)
        dataset = ms.dataset.GeneratorDataset(Source(), ["y"], num_parallel_workers=2, python_multiprocessing=True)
        rows = dataset.create_tuple_iterator(num_epochs=1, output_numpy=True)
        assert [(y == expected).all() for y, in rows] == [True] * 6
        assert (mco.sigmoid(ms.Tensor(x)).asnumpy() == expected).all()
    """)


def test_the_demo():
    assert "topk" in run_process(sys.executable, ROOT / "examples/demo.py").stdout.lower()


@pytest.mark.thorough
def test_a_wheel_works_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    run_process(
        sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source, PYTHONPATH=None
    )
    assert [each.name for each in site.iterdir() if each.name != "bin" and "info" not in each.name] == ["ms_custom_ops"]
    command = (sys.executable, site / "bin/ms-custom-ops")
    assert str(site) in run_process(*command, "list", "--json", PYTHONPATH=site).stdout
    run_process(*command, "new", "mine", "--formula", "a * b", PYTHONPATH=site)
    run_process(*command, "new", "rows", "--template", "row", PYTHONPATH=site)
    run_process(*command, "check", "rows", "mine", "--dtype", "float16", "--shape", "3x70", PYTHONPATH=site)
    run_process(*command, "build", "--target", "ascend910b", "--sources-only", "--out", "project", PYTHONPATH=site)
    assert (tmp_path / "project/op_host/CMakeLists.txt").is_file()
