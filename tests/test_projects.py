"""CANN projects: somebody else's, and the ones that we write for a device. Nothing here runs on an NPU."""

import json
import os
import shutil

import numpy as np
import pytest
from support import ROOT, VECTOR_OPERATORS, assert_golden, cases_of, edit, noise, run_cli, write_operator

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._runtime.op_def import _tiling_source
from ms_custom_ops._spec.values import carrier_shape

PROJECT = ROOT / "tests/operators/project"
ONE_CASE = ["--dtype", "float32+int32", "--shape", "shift=1", "--attr", "shifts=false"]


def test_a_project_as_it_is(backend):
    operator, x = mco.load(PROJECT), noise((4, 64))
    np.testing.assert_array_equal(operator.numpy(x, np.int32([3]), shifts=True, backend=backend), x / 2 + 3)
    np.testing.assert_array_equal(operator.numpy(x, np.int64([3]), 2.0, False, backend=backend), x * 2)
    np.testing.assert_array_equal(x, noise((4, 64)))
    with pytest.raises(TypeError, match="shift has dtype int64, but must be int32, with x in float16"):
        operator.numpy(x.astype(np.float16), np.int64([3]), shifts=True)


def test_a_kernel_may_bring_its_own_copy_of_the_tiling_struct():
    derived, registers = "#include <stdint.h>\nstruct Plan {\nint length;\n};\n", b"REGISTER_TILING_DEFAULT(Plan);"
    assert _tiling_source(derived, registers) == derived
    assert _tiling_source(derived, b"struct alignas(8) Plan { int length; };" + registers) == "#include <stdint.h>\n"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("soc", "expected"),
    [("", 48_192_0), ("ascend310p", 8_256_1)],
)
def test_cpu_tiles_a_project_as_its_soc_would(soc, expected, tmp_path, monkeypatch):
    """Tiling passes on what it is told, as the digits of the shift: cores, KiB of Unified Buffer, and if a 310P."""
    told = """
        const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
        uint64_t ub_bytes;
        platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
        const bool is_310p = platform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND310P;
        const float shift = platform.GetCoreNumAiv() * 10000 + ub_bytes / 1024 * 10 + is_310p;"""
    tiling = shutil.copytree(PROJECT, tmp_path / "project") / "op_host/scale_tiling.cpp"
    edit(tiling, "const float shift = *context->GetInputTensor(1)->GetData<int32_t>();", told)
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", soc)
    operator = mco.load(tmp_path / "project")
    for threads, length in (("1", 16), ("3", 1 << 16)):
        monkeypatch.setenv("MS_CUSTOM_OPS_NUM_THREADS", threads)
        assert (operator.numpy(np.zeros(length, np.float32), np.int32([0]), shifts=True) == expected).all()


def test_a_project_as_a_cell(mode):
    import mindspore as ms

    x = noise((4, 64))
    y = mco.load(PROJECT, "ScaleInPlace").cell(shifts=True)(ms.Tensor(x), ms.Tensor([1], ms.int32))
    np.testing.assert_array_equal(y.asnumpy(), x / 2 + 1)


def test_check_and_profile_take_a_project(tmp_path):
    assert "give a shape" in run_cli("check", PROJECT, status=2).stderr
    assert "reports findings only" in run_cli("check", PROJECT, *ONE_CASE, "--shape", "64").stdout
    (tmp_path / "golden.py").write_text("def golden(x, shift, factor, shifts):\n    return x * factor\n")
    run_cli("check", PROJECT, *ONE_CASE, "--shape", "64", "--golden", "golden.py")
    assert "DataCopy rounds" in run_cli("check", PROJECT, *ONE_CASE, "--shape", "66", status=1).stdout
    edit(tmp_path / "golden.py", "x * factor", "x + factor")
    assert (
        "the golden has"
        in run_cli("check", PROJECT, *ONE_CASE, "--shape", "64", "--golden", "golden.py", status=1).stdout
    )
    assert json.loads(run_cli("profile", PROJECT, *ONE_CASE, "--shape", "64", "--json").stdout)["cores_used"] == 2


@pytest.mark.thorough
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "soc",
    [
        pytest.param("ascend910_93", marks=pytest.mark.exhaustive),
        "ascend310p",
        pytest.param("ascend310b", marks=pytest.mark.exhaustive),
    ],
)
def test_the_written_project_passes_the_goldens(soc, monkeypatch):
    """From the files that CANN would get; the 910B has a simulated card.

    Each operator runs in float16, and the three main ones in float32."""
    run_cli("build", "--target", soc, "--sources-only", "--out", "project")
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", soc)
    for name in ["topk"] if soc == "ascend910_93" else VECTOR_OPERATORS:  # the A3 compiles the 910B's code
        operator = mco.load("project", builtin(name).spec.type)
        dtypes = [each.partition("+")[0] for each in operator._implementation.spec.dtypes]
        assert dtypes == ["float32", "float16", "bfloat16"][: 2 if "310p" in soc else 3]
        for dtype in ("float16", "float32")[: 2 if name in ("topk", "sigmoid", "fused_silu") else 1]:
            for arguments in cases_of(name, dtype, "finite" if "310" in soc else "special"):
                carried = (
                    [*arguments[:1], np.empty(carrier_shape(arguments[1]), np.int8), *arguments[2:]]
                    if name in ("topk", "moe_gating")
                    else arguments
                )
                assert_golden(name, arguments, operator.numpy(*carried, backend="checked"))


@pytest.mark.thorough
def test_a_users_operator_is_written_with_its_gradient(tmp_path):
    run_cli("new", "scaled", "--formula", "x * s", "--attr", "s:float=1e-3")
    done = run_cli(
        "build",
        "scaled",
        write_operator(tmp_path / "mean", "pool"),
        "--target",
        "ascend910b3",
        "--sources-only",
        "--out",
        "p",
        "--json",
    )
    assert list(json.loads(done.stdout)["operators"]) == ["ScaledCustom", "ScaledGradCustom", "MeanCustom"]
    with pytest.raises(ValueError, match="give the name of one of its operators"):
        mco.load("p")
    run_cli("build", "scaled", "--target", "ascend910b", "--sources-only", "--out", "p")
    assert mco.load("p").numpy(np.float32([1000])) == np.float32(1000) * np.float32(1e-3)


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("mine")
    assert "did not write it" in run_cli("build", "--target", "ascend910b", "--out", ".", status=2).stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_saturation_on_the_310p(monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", "ascend310p")
    largest = np.finfo(np.float32).max
    values, indices = mnp.topk(np.float32([largest, np.inf, np.nan, -1, 1]), 4, backend="checked")
    # A value may or may not come back saturated.
    assert (np.nan_to_num(values).tolist(), indices.tolist()) == ([largest, largest, 1, 0], [0, 1, 4, 2])


def test_without_cann_it_says_where_it_looked(tmp_path):
    done = run_cli(
        "build", "sigmoid", "--target", "ascend310p", "--out", "project", ASCEND_HOME_PATH=tmp_path, status=1
    )
    assert f"looked for compiler/tikcpp/ascendc_kernel_cmake in {tmp_path}" in done.stderr


STAND_IN_CMAKE = """#!/bin/sh
echo "$@" >> calls
[ "$4" = package ] || exit 0
echo 'p=${2#*=}/vendors/ms_custom_ops/op_api; mkdir -p $p/lib; touch $p/lib/libcust_opapi.so' > $2/custom_opp_x.run
"""


def test_the_build_steps_with_a_stand_in_for_the_toolkit(tmp_path):
    for folder in ("cann/compiler/tikcpp/ascendc_kernel_cmake", "bin", "project/build_out"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "cann/compiler/version.info").write_text("Version=8.2.0\n")
    (tmp_path / "bin/cmake").write_text(STAND_IN_CMAKE)
    (tmp_path / "bin/cmake").chmod(0o755)
    environment = {"ASCEND_HOME_PATH": tmp_path / "cann", "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    done = run_cli("build", "sigmoid", "--target", "ascend910b", "--out", "project", **environment)
    assert "libcust_opapi.so" in done.stdout and "set_env.bash" in done.stderr
    assert [line.split()[3] for line in (tmp_path / "calls").read_text().splitlines()[1:]] == ["binary", "package"]
    assert "CANN is version 8.2.0, and the projects are written for 8.5, 9.0" in run_cli("doctor", **environment).stdout
