"""An operator's folder of version 2 that a user may have stored. Never write tests/stored again: add to it."""

import pickle

import numpy as np
import pytest
from support import ROOT

import ms_custom_ops as mco


@pytest.mark.parametrize("backend", ["checked", "pyfunc"])
def test_version_2_still_loads_and_runs(backend):
    scatter_rows = mco.load(ROOT / "tests/stored/scatter_rows").numpy
    table, rows = np.ones((3, 2), np.float32), list(np.float32([[1, -2], [3, 4], [5, 6]]))
    updated, hits, positive = scatter_rows(table, rows, np.int32([2, 2, 0]), lambda_=2, skipped=[2], backend=backend)
    assert updated is table and table.tolist() == [[1, 1], [1, 1], [9, 5]]
    assert hits.tolist() == [0, 0, 2] and (positive[0][0], positive[2].tolist()) == (1, [5, 6])
    scatter_rows(table, rows[1:2], np.int32([1]), np.float32([10, 100]), mode="replace", backend=backend)
    assert table.tolist() == [[1, 1], [30, 400], [9, 5]]
    with pytest.raises(ValueError, match=r"positions has shape \(1,\), but must have \[len\(rows\)\]"):
        scatter_rows(table, rows, np.int32([1]), backend=backend)


@pytest.mark.parametrize("backend", [pytest.param("checked", marks=pytest.mark.thorough), "pyfunc"])
def test_fused_operators_still_load_and_run(backend):
    folder, x = ROOT / "tests/stored/fused", np.float32([[0, 4], [40, 2]])
    norm, gradient = mco.load(folder / "layer_norm").numpy, mco.load(folder / "layer_norm/layer_norm_grad").numpy
    assert norm(x, x[1], x[0], eps=0, backend=backend).tolist() == [[-40, 6], [40, 2]]
    assert gradient(x, x[1], None, x, eps=0, backend=backend)[1].tolist() == [40, 2]
    assert pickle.loads((folder / "glu.pickle").read_bytes()).numpy(x, backend="pyfunc").tolist() == [[0], [80]]


@pytest.mark.parametrize("backend", [pytest.param("checked", marks=pytest.mark.thorough), "pyfunc"])
def test_a_matrix_product_still_loads_and_runs(backend):
    product, a = mco.load(ROOT / "tests/stored/product").numpy, np.float16([[1, 2], [3, 4]])
    assert product(a, a, backend=backend).tolist() == [[7, 10], [15, 22]]


def test_the_cells_of_linear_and_sampling_still_open():
    import mindspore as ms

    linear, gating, sample, silu, top = pickle.loads(
        (ROOT / "tests/stored/linear-and-sampling-cells.pickle").read_bytes()
    )
    x = ms.Tensor([[-200, 0, 40, 30]], ms.float32)
    assert linear(x, ms.Tensor(np.eye(4, dtype=np.float32))).tolist() == silu(x).tolist() == [[0, 0, 40, 30]]
    assert [each.tolist() for each in gating(ms.Tensor([[-9.0, -9, -1, 0]]), 1)] == [[[1]], [[3]]]
    assert sample(x, ms.Tensor([0.5])).tolist() == [2]
    assert top(x, 2).tolist() == [[-np.inf, -np.inf, 40, 30]]
