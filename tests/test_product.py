"""The CPU runtime's matrix product, in each layout and on each instruction set. Its sums are exact here."""

import itertools

import numpy as np
import pytest
from support import ROOT

import ms_custom_ops as mco
from ms_custom_ops._base.dtypes import numpy_dtype, round_to
from ms_custom_ops._toolchain import isa

pytestmark = pytest.mark.thorough
ELEMENTS = {"float32": "float", "float16": "half", "bfloat16": "bfloat16_t", "int8": "int8_t"}
SHAPES = [(1, 1, 1), (3, 5, 0), (2, 7, 33), (8, 200, 530), (11, 20, 1025), (33, 17, 2), (270, 45, 515), (20, 1550, 9)]
# linear's own tests have the floats on the best instruction set.
USUAL = {(isa.runnable()[0].name, "int8"), ("avx2", "bfloat16"), ("portable", "float16")}


def padded(matrix, dtype, filler):
    """With elements between and after the rows, which must not count."""
    wider = np.pad(np.ascontiguousarray(matrix), ((0, 1), (0, 3)), constant_values=filler)
    return wider.astype(dtype) if "int" in dtype else round_to(wider, numpy_dtype(dtype))


@pytest.mark.parametrize(
    ("instruction_set", "dtype"),
    [
        pytest.param(*pair, marks=[] if pair in USUAL else [pytest.mark.exhaustive])
        for pair in itertools.product((each.name for each in isa.runnable()), ELEMENTS)
    ],
)
def test_product(instruction_set, dtype, monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_ISA", instruction_set)
    random, (largest, filler, sums) = (
        np.random.default_rng(0),
        (127, 99, "int32") if dtype == "int8" else (9, np.nan, "float32"),
    )
    for (m, n, k), *flags in itertools.product(SHAPES, *[(False, True)] * 3):
        a, b, c = (
            random.integers(-largest - 1, largest + 1, shape).astype(float) for shape in ((m, k), (k, n), (m, n))
        )
        arrays = (
            padded(c, sums, 7),
            padded(a.T if flags[0] else a, dtype, filler),
            padded(b.T if flags[1] else b, dtype, filler),
        )
        sizes = np.uint64([m, n, k, *(each.shape[1] for each in arrays), *flags])
        mco.launch(
            ROOT / "tests/operators/product.cpp",
            "product",
            *arrays,
            sizes,
            blocks=1,
            backend="cpu",
            defines={"ELEMENT": ELEMENTS[dtype]},
        )
        np.testing.assert_array_equal(arrays[0], padded(a @ b + c * flags[2], sums, 7), f"{m, n, k} {flags}")
