"""Cube cores: their calls against numpy, and the faults that checked finds on them."""

import itertools
import json
import re
import struct

import ml_dtypes
import numpy as np
import pytest
from support import ROOT, run_cli

import ms_custom_ops as mco
from ms_custom_ops._toolchain.launches import without_launches

FOLDER = ROOT / "tests/operators/cube"
TYPES = {"half": np.float16, "bfloat16": ml_dtypes.bfloat16, "float": np.float32, "int8": np.int8, "int4": np.int8}
RESULTS = (None, np.float16, ml_dtypes.bfloat16, np.int8)
LOADS = ("fractals", "squares", "windows")
QUANT = ("NoQuant", "F322F16", "F322BF16", "DEQF16", "VDEQF16", "QF322B8_PRE", "VQF322B8_PRE", "REQ8", "VREQ8")
SIGNED = 1 << 46


def whole_numbers(*shape, seed=0):
    """Their products are exact in every type, and in any order."""
    return np.random.default_rng([seed, *shape]).integers(-8, 8, shape)


def stored(matrix, type_):
    """With room for the copies that round up."""
    elements = np.ascontiguousarray(matrix).astype(TYPES[type_]).ravel()
    if type_ == "int4":
        elements = (elements[::2] & 15) | (elements[1::2] << 4)
    return np.concatenate([elements.view(np.uint8), np.zeros(512, np.uint8)])


def raw_product(backend, type_, a, b, *, loads="fractals", transposed=(False, True), bias=None, result=None, **more):
    (m, k), n = more.get("unfolded", a.shape), b.shape[1]
    sum_type = np.int32 if "int" in type_ else np.float32
    c = np.zeros((m, n), result or sum_type)
    scales = np.resize(np.array(more.get("scales", 0), np.uint64), n + 4)
    fields = (list(TYPES).index(type_), RESULTS.index(result), LOADS.index(loads), m, n, k, *transposed)
    fields += (bias is not None, more.get("relu", 0), QUANT.index(more.get("quant", "NoQuant")), more.get("as_nz", 0))
    plan = struct.pack("16iQ", *fields, more.get("adds_again", 0), *more.get("image", (0, 0, 0)), scales[0])
    factors = (stored(each.T if turned else each, type_) for each, turned in zip((a, b), transposed))
    biases = np.resize(np.array(0 if bias is None else bias, sum_type), n + 16)
    arguments = (*factors, biases.view(np.uint8), scales, c.view(np.uint8), np.frombuffer(plan, np.uint8).copy())
    mco.launch(FOLDER / "raw.cpp", "product", *arguments, blocks=1, backend=backend)
    return c


@pytest.mark.parametrize(
    ("type_", "loads"),
    [
        *itertools.product(("half", "bfloat16"), LOADS),
        ("float", "windows"),
        ("int8", "squares"),
        ("int4", "squares"),
    ],
)
def test_every_way_to_load_gives_the_product(type_, loads, backend):
    for m, n, k in (30, 40, 70), (2, 2, 2), (64, 128, 96):
        a, b, bias = whole_numbers(m, k), whole_numbers(k, n, seed=1), whole_numbers(n)
        for transposed in itertools.product((False, type_ != "int4"), (False, True)):
            c = raw_product(backend, type_, a, b, loads=loads, transposed=transposed, bias=bias)
            np.testing.assert_array_equal(c, a @ b + bias, f"{m} x {n} x {k}, {transposed}")


@pytest.mark.parametrize("type_", TYPES)
def test_one_row_is_read_as_a_vector_and_sums_add_up(type_, backend):
    a, b = whole_numbers(1, 100), whole_numbers(100, 40)
    np.testing.assert_array_equal(raw_product(backend, type_, a, b, adds_again=True), 2 * a @ b)


@pytest.mark.parametrize("type_", ["half", "float", "int8"])
def test_the_3d_load_unfolds_a_convolution(type_, backend):
    """3 x 3 taps, with a stride of 2 across and a dilation of 2 down."""
    block = 32 // np.dtype(TYPES[type_]).itemsize
    image, weights = whole_numbers(7, 9, 2 * block), whole_numbers(2, 3, 3, block, 24)
    padded = np.pad(image, ((1, 1), (1, 1), (0, 0)))
    taps = np.lib.stride_tricks.sliding_window_view(padded, (5, 3), (0, 1))[:, ::2, :, ::2]
    expected = np.einsum("yxbchw,bhwcn->yxn", taps.reshape(5, 5, 2, block, 3, 3), weights).reshape(25, 24)
    c = raw_product(backend, type_, image, weights.reshape(-1, 24), unfolded=(25, 18 * block), image=(3, 7, 9))
    np.testing.assert_array_equal(c, expected)


@pytest.mark.parametrize("relu", [False, True])
@pytest.mark.parametrize("quant", QUANT)
def test_fixpipe_converts_in_both_layouts(quant, relu, backend):
    type_ = "int8" if "DEQ" in quant or "REQ" in quant else "half"
    result = {"F322F16": np.float16, "F322BF16": ml_dtypes.bfloat16, "NoQuant": None}.get(
        quant, np.float16 if "DEQ" in quant else np.int8
    )
    a, b = whole_numbers(20, 300), whole_numbers(300, 64)
    factors = np.linspace(0.1, 0.9, 64, dtype=np.float32)[: 64 if quant[0] == "V" else 1]
    scales = factors.view(np.uint32).astype(np.uint64) | (-3 % 512) << 37 | SIGNED
    sums = np.maximum(a @ b, 0) if relu else a @ b
    if QUANT.index(quant) >= QUANT.index("DEQF16"):
        sums = sums.astype(np.float32) * (factors.view(np.uint32) >> 13 << 13).view(np.float32)
    expected = np.clip(np.rint(sums) - 3, -128, 127) if result == np.int8 else sums.astype(result or np.float32)
    options = {"result": result, "quant": quant, "relu": relu, "scales": scales}
    np.testing.assert_array_equal(raw_product(backend, type_, a, b, **options), expected)
    strips = raw_product(backend, type_, a, b, as_nz=True, **options).reshape(-1, 20, 32 if result == np.int8 else 16)
    np.testing.assert_array_equal(np.hstack(strips), expected)


PRODUCTS = mco.load(FOLDER / "matmul")
WAYS = ("all at once", "tile by tile", "through the UB", "without waiting", "split along k")


@pytest.mark.parametrize("way", WAYS)
def test_the_matmul_api_with_its_own_tiling(way, backend):
    random = np.random.default_rng(WAYS.index(way))
    for _ in range(12):
        m, n, k = random.integers(1, 300, 3)
        n += -n % 8 * (way in WAYS[2:4])  # the kernel copies a tile's rows out as whole blocks
        a, b, bias = whole_numbers(m, k), whole_numbers(k, n, seed=1), whole_numbers(n)
        turn_a, turn_b, has_bias = random.integers(0, 2, 3).astype(bool).tolist()
        cores = 8 if way == "split along k" else int(random.integers(1, 49))
        base = int(random.choice([16, 64] if way in WAYS[2:4] else [-1, 32]))
        factors = (np.array(each.T if turned else each, np.float16) for each, turned in ((a, turn_a), (b, turn_b)))
        settings = (WAYS.index(way), turn_a, turn_b, has_bias, cores, base)
        c = PRODUCTS.numpy(*factors, bias.astype(np.float32), *settings, backend=backend)
        np.testing.assert_array_equal(c, a @ b + bias * has_bias, f"{m} x {n} x {k}, {settings}")


FORMS = ("NZ", "from the UB", "HF32", "one scale", "scales on the cube core")
A, B = whole_numbers(40, 96), whole_numbers(96, 64)


def in_strips(matrix, width):
    """The NZ format, whose rows are whole fractals."""
    return np.ascontiguousarray(np.hsplit(np.pad(matrix, ((0, -len(matrix) % 16), (0, 0))), matrix.shape[1] // width))


def product_in_form(form, backend, a, b, c, scales=(0,)):
    scales = np.array(scales, np.float32).view(np.uint32).astype(np.uint64)
    arrays = (each.view(np.uint8) for each in (a, b, scales, c))  # so that one library serves all types
    mco.launch(FOLDER / "forms.cpp", "forms", *arrays, FORMS.index(form), blocks=1, backend=backend)
    return c


def test_matmul_in_the_nz_format(backend):
    a, b = (in_strips(each, 16).astype(ml_dtypes.bfloat16) for each in (A, B))
    c = product_in_form("NZ", backend, a, b, np.zeros((4, 48, 16), np.float32))
    np.testing.assert_array_equal(c, in_strips(A @ B, 16))


def test_matmul_takes_a_local_tensor_and_not_the_vector_cores_atomic_mode(backend):
    c = product_in_form("from the UB", backend, np.float16(A), np.float16(B), np.ones((40, 64), np.float32))
    np.testing.assert_array_equal(c, 2 * A @ B)


def test_hf32_drops_the_low_bits_of_the_factors(backend):
    a, b = np.float32(A * (1 + 2**-14)), np.float32(B * (1 - 2**-15))
    np.testing.assert_array_equal(product_in_form("HF32", backend, a, b, np.zeros((40, 64), np.float32)), A @ B)


def test_matmul_scales_integers(backend):
    c = product_in_form(
        "one scale", backend, np.int8(A), np.int8(in_strips(B, 32)), np.zeros((40, 64), np.int8), [0.375]
    )
    np.testing.assert_array_equal(c, np.clip(np.rint(A @ B * 0.375), -128, 127))
    scales, c = np.arange(1, 65) / 64, np.zeros((40, 64), np.float16)
    product_in_form("scales on the cube core", backend, np.int8(A), np.int8(in_strips(B.T, 32)), c, scales)
    np.testing.assert_array_equal(c, np.float16(A @ B * scales))


@pytest.mark.thorough
def test_a_program_launches_a_mixed_kernel():
    assert run_cli("run", FOLDER / "mixed.asc").stdout == f"{16 * 3 * 3 + 1} {16 * 3 * 3 + 2}\n"


def test_a_kernel_may_define_its_qualifier_as_the_devices_compiler_does(tmp_path):
    (file := tmp_path / "kernel.cpp").write_text('#define __aicore__ [aicore]\n#include "kernel_operator.h"\n')
    assert without_launches(file).endswith(b'\n#define __aicore__\n#include "kernel_operator.h"\n')


def test_tiling_refuses_a_base_block_that_does_not_fit():
    factor = np.zeros((512, 512), np.float16)
    with pytest.raises(ValueError, match="TilingFunc refused"):
        PRODUCTS.numpy(factor, factor, np.zeros(512, np.float32), 0, False, False, False, 1, 256)


def test_a_profile_has_the_cube_and_vector_cores_of_a_block(tmp_path):
    shapes = ("--shape", "a=512x1024", "--shape", "b=1024x512", "--shape", "bias=512")
    settings = {
        "way": 2,
        "a_is_transposed": False,
        "b_is_transposed": False,
        "has_bias": False,
        "cores": 2,
        "base": 128,
    }
    words = [f"--attr={name}={value}".lower() for name, value in settings.items()]
    done = run_cli("profile", FOLDER / "matmul", *shapes, *words, "--json", "--trace", tmp_path / "trace.json")
    report = json.loads(done.stdout)
    steps = 512 * 512 * 1024 // 16**3  # a cycle each, on one of 24 cores at 1800 MHz
    assert report["instructions"]["cube"] == 4 * 4 * 8
    assert report["estimated_share_of_cube_peak"] == pytest.approx(steps / (24 * 1800 * report["estimated_us"]))
    copied = 4 * 4 * (128 + 128) * 1024 * 2  # at 84 bytes a cycle from L2, and 32 from memory
    assert copied / 84 < report["estimated_us"] * 1800 < copied / 32
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    names = [event["args"]["name"] for event in events if event["name"] == "process_name"]
    assert names == [f"core 0, {kind} (estimate)" for kind in ("cube", "vector 0", "vector 1")]


@pytest.mark.thorough
def test_another_soc_refuses_the_cube_unit_by_name(monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", "ascend310p")
    factor = np.zeros((16, 16), np.float16)
    with pytest.raises(mco.KernelError, match="unsupported: the Cube unit of ascend310p is not supported"):
        PRODUCTS.numpy(factor, factor, np.zeros(16, np.float32), 0, False, False, False, 1, -1, backend="checked")


KERNEL = FOLDER / "faults/kernel.cpp"
LINES = list(enumerate(KERNEL.read_text().splitlines(), 1))
CASES = {match[1]: number for number, line in LINES if (match := re.search(r"case __LINE__: \{  // (.*)", line))}
FAULTS = mco.load(KERNEL.parent)


def run_case(title, bad):
    blocks = 2 if "two blocks" in title else 25 if "25 blocks" in title else 1
    kernel_type = 1 if "with one vector core" in title else 2 if "cube cores only" in title else 0
    x = whole_numbers(32, 32).astype(np.float16)
    return FAULTS.numpy(x, CASES[title], bad, blocks, kernel_type, backend="checked")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("title", CASES)
def test_planted_fault(title):
    number, finding = next((at, line.partition("// <- ")[2]) for at, line in LINES[CASES[title] :] if "// <- " in line)
    kind, _, words = finding.partition(": ")
    pattern = f"^{re.escape(str(KERNEL))}:{number}: {kind}: .*{re.escape(words)}"
    expectation, error = (pytest.warns, RuntimeWarning) if kind == "warning" else (pytest.raises, mco.KernelError)
    with expectation(error, match=pattern):
        run_case(title, bad=True)
    run_case(title, bad=False)


def test_a_cube_half_of_raw_instructions_is_refused_and_not_left_out(tmp_path):
    (tmp_path / "raw.cpp").write_text("""#include "kernel_operator.h"
extern "C" __global__ __aicore__ void raw(GM_ADDR x) {
#ifdef __DAV_C220_CUBE__
  mad(x, x, x, 16, 16, 16);
#endif
}""")
    with pytest.raises(mco.BuildError, match="mad"):
        mco.launch(tmp_path / "raw.cpp", "raw", np.zeros(8, np.float32), blocks=1, backend="checked")
