"""SoCs are data in targets/. tests/operators/calls.cpp has what their calls do."""

import dataclasses
import json
import re
import runpy
import shutil

import numpy as np
import pytest
from support import (
    COSTLY_OPERATORS,
    FLOATS,
    OPERATORS,
    ROOT,
    VECTOR_OPERATORS,
    VECTOR_TEMPLATES,
    copy_of,
    edit,
    noise,
    run_and_compare,
    run_cli,
)

import ms_custom_ops as mco
from ms_custom_ops._base.targets import by_name, socs
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._spec import Case
from ms_custom_ops._spec.socs import Rules, choose_rules
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.recipes import operator_recipe
from ms_custom_ops._tools.ascend.toolkit import find_toolkit
from ms_custom_ops._tools.profile.report import profile

HEADERS = runpy.run_path(str(ROOT / "scripts/target_headers.py"))["headers"]()
KERNEL = ROOT / "tests/operators/socs.cpp"
# A comparison with what the compiler defines, or a SoC's name as an identifier or a string.
NAMING = re.compile(
    r"is_?(310|910)|(__CCE_AICORE__|__NPU_ARCH__)\s*[=!<>]|[=!]= (200|220|300|2002|2201|3002)\b"
    r"|SocVersion::ASCEND|[\"']ascend[39]10",
    re.IGNORECASE,
)
MAY_NAME = {
    "aicore_kernels/common/released.h",
    "op_impl/common/host_released.h",
    "ms_custom_ops/_base/targets.py",  # the default
    "cpu_runtime/cann/platform.cpp",  # CANN's spelling of each SocVersion
}


def test_the_headers_are_current():
    stale = [file.name for file, text in HEADERS.items() if file.read_text() != text]
    assert stale == [], "run: python scripts/target_headers.py"


def test_no_code_asks_for_a_soc_by_name():
    files = [
        file
        for folder in ("aicore_kernels", "op_impl", "cpu_runtime", "ms_custom_ops")
        for file in (ROOT / folder).glob("**/*")
        if file.suffix in (".h", ".cpp", ".py", ".in") and file not in HEADERS
    ]
    assert {str(file.relative_to(ROOT)) for file in files if NAMING.search(file.read_text())} == MAY_NAME


@pytest.mark.parametrize(
    ("spelling", "family", "cores", "ub_kib"),
    [
        ("Ascend910B2", "ascend910b", 48, 192),
        ("Ascend910B4-1", "ascend910b", 40, 192),
        ("ascend910_93", "ascend910_93", 48, 192),
        ("Ascend910_9362", "ascend910_93", 40, 192),
        ("Ascend910_9391", "ascend910_93", 48, 192),
        ("Ascend310P1", "ascend310p", 10, 256),
        ("Ascend310P3", "ascend310p", 8, 256),
        ("Ascend310B4", "ascend310b", 1, 248),
    ],
)
def test_the_vendors_spellings(spelling, family, cores, ub_kib):
    target = choose_rules(spelling).target
    assert (target.family, target.cores["vector"], target.memories["UB"]) == (family, cores, ub_kib * 1024)


def test_every_rate_has_a_source_and_a_call():
    for target in (each for each in socs().values() if each.rates):
        assert all(row["source"] for table in target.rates.values() for row in table.values())
        assert set(by_name(target.rates["vector"])) <= {*by_name(target.calls), "Cast"}


@pytest.mark.parametrize("words", ["check sigmoid --soc", "profile sigmoid --soc", "build --out p --target"])
def test_the_commands_refuse_an_unknown_soc(words):
    message = run_cli(*words.split(), "ascend950", status=2).stderr
    assert all(name in message for name in ("ascend950", "ascend910_93", "ascend310b4"))


@pytest.mark.parametrize("name", ["ascend910", "cpu", "../targets/ascend910b"])
def test_the_variable_refuses_an_unknown_soc(name, monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", name)
    with pytest.raises(ValueError, match=f"MS_CUSTOM_OPS_SOC is '{name}', but must be one of ascend910b, .*ascend310b"):
        run_and_compare("sigmoid", [noise((8,))], "checked")


def test_socs_share_the_runtime_and_the_host_code():
    first, second = (
        operator_recipe(builtin("topk").spec, "float16", "checked", isa.chosen(), Rules(soc))
        for soc in ("ascend910b", "ascend310b")
    )
    assert first.file_name != second.file_name and first.runtime.file_name == second.runtime.file_name
    shared = [[unit.digest() for unit in each.units if unit.is_shared] for each in (first, second)]
    assert shared[0] == shared[1] != []


@pytest.mark.parametrize(
    ("declared", "asked", "chosen", "note"),
    [
        ((), None, "ascend910b", None),
        (("ascend310p", "ascend910b"), None, "ascend910b", None),
        (("ascend910b",), "ascend910b3", "ascend910b3", None),
        (("ascend910", "ascend310b", "ascend310p"), None, "ascend310b", "so it ran under the rules of ascend310b"),
        (("ascend310b",), "ascend910b", "ascend910b", "declares ascend310b, and not ascend910b"),
        (("ascend950",), None, "ascend910b", "ascend950, for which there are no rules here"),
    ],
)
def test_a_project_gets_a_soc_that_it_declares(declared, asked, chosen, note):
    spec = dataclasses.replace(builtin("sigmoid").spec, socs=declared)
    rules = choose_rules(asked, spec=spec)
    assert rules.soc == chosen
    assert [note in each for each in rules.notes_on(spec)] == ([True] if note else [])


@pytest.mark.thorough
def test_a_project_for_the_310b_is_checked_profiled_and_tiled_for_it(tmp_path):
    project = shutil.copytree(ROOT / "tests/operators/project", tmp_path / "project")
    edit(project / "op_host/scale_definition.cpp", '"ascend910b"', '"ascend310b"')
    cores = "platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv()"
    edit(project / "op_host/scale_tiling.cpp", "*context->GetInputTensor(1)->GetData<int32_t>()", cores)
    case = ["--dtype", "float32+int32", "--shape", "shift=1", "--shape", "64", "--attr", "shifts=false"]
    report = run_cli("check", project, *case).stdout
    assert "declares ascend310b, so it ran under" in report and report.endswith("rules of ascend310b\n")
    assert json.loads(run_cli("profile", project, *case, "--json").stdout)["soc"] == "ascend310b"
    assert (mco.load(project).numpy(np.zeros(64, np.float32), np.int32([0]), shifts=True) == 1).all()


@pytest.mark.thorough
def test_profile_has_a_time_only_where_rates_are_published():
    def report(soc):
        return profile(builtin("sigmoid").spec, Case({"x": (512, 4096)}, {}), "float16", Rules(soc)).report

    a3, board = report("ascend910_9362"), report("ascend310b")
    assert a3["cores_used"] == 40 and a3["estimated_us"] > 512 * 4096 * 4 / 1.8e6
    assert (board["cores_used"], board["estimated_us"], board["bytes_moved"]) == (1, None, 512 * 4096 * 4)


def test_set_simd_num_blocks(tmp_path):
    folder = copy_of("sigmoid", tmp_path)
    plan = "host::PlanElements(context, *context->GetTilingData<ElementwiseTiling>())"
    edit(folder / "op.yaml", "host: elementwise", "host: ../common/elementwise.cpp")
    edit(tmp_path / "op_impl/common/elementwise.cpp", plan, f"{plan}, context->SetSimdNumBlocks(3)")
    with pytest.raises(mco.KernelError, match=r"nothing writes elements 6144\.\.10240"):  # three shares of five
        mco.load(folder).numpy(noise((5, 2048), "float16"), backend="checked")


@pytest.mark.thorough
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("dtype", FLOATS)
def test_topk_on_the_310b(dtype, monkeypatch):
    """Each number of merge passes, with runs left over; merges in the workspace, with ties; lanes; and columns."""
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", "ascend310b")
    cases = [((length,), length, 0) for length in (32, 96, 160, 544, 2048, 11000)]
    for shape, k, dim in [*cases, ((30000,), 5000, 0), ((70, 12), 3, 1), ((700, 20), 9, 0)]:
        for x in (noise(shape, dtype), np.round(noise(shape) * 2).astype(noise((1,), dtype).dtype)):
            run_and_compare("topk", [x, k, dim, True, True], "checked")


@pytest.mark.thorough
def test_topk_reads_no_panel_into_the_next_cores_workspace(monkeypatch):
    """This panel and its results take 13 times 512 bytes exactly, and its last row ends inside a block."""
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", "ascend310p")
    run_and_compare("topk", [noise((2, 41, 32), "float16"), 21, 1, False, True], "checked")


def test_tanh_without_the_library(monkeypatch):
    monkeypatch.setenv("MS_CUSTOM_OPS_SOC", "ascend310b")
    sizes = np.concatenate([np.geomspace(1e-37, 3e38, 1024), np.linspace(0, 12, 3072)])
    x = np.concatenate([sizes, -sizes]).astype(np.float32)
    y = np.zeros_like(x)
    mco.launch(KERNEL, "hyperbolic_tangent", x, y, len(x), blocks=1, backend="checked")
    exact = np.tanh(x.astype(np.float64))
    assert (np.abs(y - exact) / np.spacing(np.abs(exact).astype(np.float32))).max() < 4  # what check allows


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("soc", "dtype", "operators"),
    [
        # Only the 310B compiles code of its own. The others differ from their families in cores.
        ("ascend310b", "float16", [name for name in VECTOR_OPERATORS if name not in COSTLY_OPERATORS]),
        ("ascend310b", "float32", ["topk", "add_rms_norm"]),
        ("ascend310b", "bfloat16", ["topk", "sigmoid"]),
        ("ascend910_9362", "float16", ["topk", "add_rms_norm"]),
        ("ascend310p1", "float16", ["topk", "add_rms_norm", "sample"]),
        pytest.param(
            "ascend310p1",
            "float16",
            [name for name in VECTOR_OPERATORS if name not in COSTLY_OPERATORS],
            marks=pytest.mark.exhaustive,
        ),
        *(
            pytest.param(
                soc,
                dtype,
                [name for name in VECTOR_OPERATORS if name in COSTLY_OPERATORS],
                marks=pytest.mark.exhaustive,
            )
            for soc, dtype in (("ascend310b", "float16"), ("ascend310p1", "float16"), ("ascend310p1", "float32"))
        ),
        *(pytest.param("ascend310b", each, VECTOR_OPERATORS, marks=pytest.mark.exhaustive) for each in FLOATS[::2]),
        pytest.param("ascend910_9362", "float16", OPERATORS, marks=pytest.mark.exhaustive),
    ],
)
def test_operators_pass_check(soc, dtype, operators):
    assert "Findings" not in run_cli("check", *operators, "--soc", soc, "--backend", "checked", "--dtype", dtype).stdout


@pytest.mark.thorough
@pytest.mark.parametrize("template", VECTOR_TEMPLATES)
@pytest.mark.parametrize("dtypes", [["--dtype", "float16"], pytest.param([], marks=pytest.mark.exhaustive)])
def test_every_template_passes_check_on_the_310b(template, dtypes):
    run_cli("new", "mine", "--template", template)
    assert "Findings" not in run_cli("check", "mine", "--soc", "ascend310b", "--backend", "checked", *dtypes).stdout


@pytest.mark.parametrize(("soc", "family"), [("Ascend910_9362", "ascend910_93"), ("Ascend310B4", "ascend310b")])
def test_a_project_is_written_for_the_family(soc, family, tmp_path):
    run_cli("build", "sigmoid", "--target", soc, "--sources-only", "--out", "project")
    assert f"ASCEND_COMPUTE_UNIT {family} " in (tmp_path / "project/CMakeLists.txt").read_text()
    assert f'AddConfig("{family}"' in (tmp_path / "project/op_host/sigmoid_custom.cpp").read_text()


@pytest.mark.parametrize(
    ("file", "text", "version", "is_known"),
    [
        ("compiler/version.info", "Version=8.5.0\n", "8.5.0", True),
        ("compiler/version.info", "Version=9.0.0\n", "9.0.0", True),
        ("aarch64-linux/ascend_toolkit_install.info", "innerversion=V1\nversion=9.1.0\n", "9.1.0", True),
        ("compiler/version.info", "Version=8.2.RC1\n", "8.2.RC1", False),
        ("compiler/version.info", "", "unknown", False),
    ],
)
def test_the_versions_of_cann(file, text, version, is_known, tmp_path, monkeypatch):
    (tmp_path / "compiler/tikcpp/ascendc_kernel_cmake").mkdir(parents=True)
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(text)
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    toolkit = find_toolkit()
    assert (toolkit.version, toolkit.caveat is None) == (version, is_known)


def test_a_second_build_starts_afresh_and_is_told_where_the_toolkit_is(tmp_path, monkeypatch):
    toolkit, stale = tmp_path / "cann", tmp_path / "project/build_out/ops-info.json"
    for folder in (toolkit / "compiler/tikcpp/ascendc_kernel_cmake", stale.parent, tmp_path / "bin"):
        folder.mkdir(parents=True)
    stale.touch()
    (tmp_path / "bin/cmake").write_text('#!/bin/sh\necho "told $ASCEND_HOME_PATH"; exit 1\n')
    (tmp_path / "bin/cmake").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    words = ["build", "sigmoid", "--target", "ascend910b", "--out", "project"]
    done = run_cli(*words, status=1, ASCEND_HOME_PATH=None, ASCEND_TOOLKIT_HOME=toolkit)
    assert f"told {toolkit}" in done.stderr and not stale.exists()
