"""The checked backend, and the check command."""

import json
import re
import shlex
import shutil
import sys

import numpy as np
import pytest
from support import ROOT, copy_of, edit, noise, run_cli, run_process, write_operator

import ms_custom_ops as mco

KERNEL = ROOT / "tests/operators/faults/kernel.cpp"
LINES = list(enumerate(KERNEL.read_text().splitlines(), 1))
CASES = {match[1]: number for number, line in LINES if (match := re.search(r"case __LINE__: \{  // (.*)", line))}
FAULTS = mco.load(KERNEL.parent)


def run_case(title, bad):
    return FAULTS.numpy(noise((256,)), CASES[title], bad, 2 if "two blocks" in title else 1, backend="checked")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("title", CASES)
def test_planted_fault(title, monkeypatch):
    number, kind = next((at, line.partition("// <- ")[2]) for at, line in LINES[CASES[title] :] if "// <- " in line)
    if "strict mode" in title:
        run_case(title, bad=True)  # the vendor's compiler would add the wait
        monkeypatch.setenv("MS_CUSTOM_OPS_STRICT", "1")
    if "310P" in title:
        monkeypatch.setenv("MS_CUSTOM_OPS_SOC", "ascend310p")
    header = title.partition("found in ")[2]
    place, beneath = f"{re.escape(str(KERNEL))}:{number}", rf".*\n  in our helper .*/{header}:\d+$" if header else ""
    if kind == "warning":
        expectation = pytest.warns(RuntimeWarning, match=f"^{place}: warning: ")
    else:
        expectation = pytest.raises(mco.KernelError, match=rf"^{place}: {kind}: .*\[block \d\]{beneath}")
    with expectation:
        run_case(title, bad=True)
    run_case(title, bad=False)


def test_a_race_names_both_sides_and_the_fix():
    line = CASES["copy in then vector"]
    with pytest.raises(mco.KernelError) as caught:
        run_case("copy in then vector", bad=True)
    assert str(caught.value).endswith(
        f"race: Abs (vector pipe) reads UB bytes 0..256 that DataCopy at line {line + 1} (MTE2) may still be writing "
        "[block 0]. Pass the tensor through EnQue/DeQue, or set and wait for HardEvent::MTE2_V."
    )


def test_a_finding_leaves_a_graph_with_its_message(mode):
    import mindspore as ms

    cell = FAULTS.cell("checked", line=CASES["vector operand"], bad=True, blocks=1)
    with pytest.raises(RuntimeError, match=r"kernel\.cpp:\d+: unaligned"):
        cell(ms.Tensor(noise((256,)))).asnumpy()


@pytest.mark.parametrize(("dtype", "factor"), [("float32", "quotient"), ("float16", "inverse")])
def test_sigmoid_fails_without_its_newton_step(tmp_path, dtype, factor):
    folder = copy_of("sigmoid", tmp_path)
    logistic = tmp_path / "aicore_kernels/common/logistic.h"
    edit(logistic, f"FusedMulAdd(y, {factor}, quotient, count);", "Muls(y, quotient, 1.0f, count);")
    done = run_cli("check", folder, "--dtype", dtype, "--shape", "1000", "--backend", "checked", status=1)
    assert "ULP, and the limit is" in done.stdout


def test_a_crash_in_host_code_is_a_finding(tmp_path):
    folder = write_operator(tmp_path / "add")
    edit(
        folder / "host.cpp",
        "return host::PlanElements",
        "context->SetBlockDim(*context->GetAttrs()->GetInt(0));\nreturn host::PlanElements",
    )
    done = run_cli("check", folder, "--dtype", "float32", "--shape", "8", "--backend", "checked", status=1)
    assert "crash: TilingFunc ends with" in done.stdout


def test_undocumented_behaviour_is_a_warning(tmp_path):
    operator = mco.load(write_operator(tmp_path / "ordered", "sort"))
    with pytest.warns(RuntimeWarning, match=r"kernel\.cpp:\d+ \(records\.h:\d+\): warning: Sort got NaN"):
        operator.numpy(np.array([1, np.nan], np.float32), backend="checked")


@pytest.mark.thorough
def test_check_finds_the_smallest_failing_shape(tmp_path):
    """The fault shows only in rows of more than 100."""
    folder = write_operator(tmp_path / "softmax", "row")
    edit(folder / "kernel.cpp", "{x, y}", "{x, y, plan.length > 100 ? 1.01f : 1.0f}")
    edit(folder / "kernel.cpp", "x, y;", "x, y;\n  float factor;")
    edit(folder / "kernel.cpp", "tile.Store(", "Muls(powers, powers, factor, tile.count);\n    tile.Store(")
    edit(folder / "op.yaml", "float32, float16, bfloat16]", "float32]")
    edit(folder / "op.yaml", "  float16: {ulp: 0.5}\n  bfloat16: {ulp: 0.5}\n", "")
    [row] = json.loads(run_cli("check", folder, "--json", status=1).stdout)["rows"]
    length = int(re.search(r"shape 1x(\d+),", row["failure"]["case"])[1])
    assert 100 < length < 110
    assert row["failure"]["message"] in run_cli(*shlex.split(row["failure"]["command"])[1:], status=1).stdout
    with pytest.raises(AssertionError, match="to repeat it: ms-custom-ops check"):
        mco.check(folder)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("topk --shape 3x4", "give --attr k=VALUE"),
        ("topk --shape 3x4 --attr k=5", "k = 5 is larger"),
        ("topk --shape 3x4 --attr k=two", "k must be an integer"),
        ("sigmoid --shape 3by4", "sizes with x between"),
        ("sigmoid --shape 99999x99999", "more than the limit"),
        ("sigmoid --soc ascend310p --dtype bf16", "has no bfloat16"),
    ],
)
def test_wrong_calls_of_check(words, message):
    assert (
        message in run_cli("check", *words.split(), *["--dtype", "float32"] * ("dtype" not in words), status=2).stderr
    )


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_in_a_kernel():
    """As docs/checks.md shows it."""
    commands = ["set breakpoint pending on", "break logistic.h:LogisticOfPower", "run", "print count", "backtrace"]
    check = ["-m", "ms_custom_ops", "check", "sigmoid", "--dtype", "float32", "--shape", "100", "--backend", "checked"]
    output = run_process(
        "gdb", "-batch", *(f"-ex={each}" for each in commands), "--args", sys.executable, *check
    ).stdout
    assert "sigmoid.cpp" in output and "= 128" in output
