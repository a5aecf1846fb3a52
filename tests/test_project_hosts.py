"""What host code uses of CANN. The project's tiling function tests the utilities each time that it runs."""

import shutil

import numpy as np
import pytest
from support import ROOT, edit

import ms_custom_ops as mco

PROJECT = ROOT / "tests/operators/project_keyed"
X = np.zeros(9, np.int16)


@pytest.fixture(scope="module")
def report():
    operator = mco.load(PROJECT, include_dirs=[PROJECT / "shared/include"])
    return lambda flag, tiles, other=X[:1]: operator.numpy(X, other, flag, tiles, backend="cpu").tolist()


def test_a_key_chooses_the_instance_of_a_template(report):
    """A key has 1 bit for the flag, 8 for a type's number, and 4 for the place among 1, 2, 5, 6, 300 and 100."""
    assert report(False, 5) == [0, 2, 5, 2, 1 << 1 | 2 << 9, 11, 12, 13, 1]
    assert report(False, 6) == [0, 2, 6, 2, 1 << 1 | 3 << 9, 11, 12, 13, 0]
    assert report(True, 100) == [2, 8, 100, 2, 1 | 9 << 1 | 5 << 9, 11, 12, 13, 0]


def test_a_key_without_an_instance_is_explained(report):
    with pytest.raises(ValueError, match="no ASCENDC_TPL_ARGS_SEL has FLAG = 1, WIDE = 9, TILES = 5"):
        report(True, 5)
    with pytest.raises(ValueError, match=r"ASCENDC_TPL_ARGS_DECL lacks a value, .* TILES = 3"):
        report(True, 3)
    with pytest.raises(mco.KernelError, match="the tiling key 7 stands for none"):
        report(True, -7)


def test_what_is_logged_explains_a_refusal(report, capfd, monkeypatch):
    with pytest.raises(ValueError, match="TilingFunc refused") as refusal:
        report(False, 0)
    lines = str(refusal.value).splitlines()[1:]
    assert lines[0].startswith("report_key_tiling.cpp:")
    assert [line.split(": ", 1)[1] if ".cpp:" in line else line for line in lines] == [
        "first 1",
        "x has the dtype DT_INT16, but should have 100%",
        "second text",
        "E2: key = value",
        "third",
        "fourth",
        "context->GetInputShape(2) is null",
    ]
    assert "hidden" not in capfd.readouterr().err
    monkeypatch.setenv("ASCEND_GLOBAL_LOG_LEVEL", "0")
    with pytest.raises(ValueError, match="first 1"):
        report(False, 0)
    assert "hidden 0" in capfd.readouterr().err
    with pytest.raises(ValueError, match="InferShape refused these arguments\nthe sizes 9 and 2 do not broadcast"):
        report(False, 5, X[:2])


def test_shape_inference_that_needs_values_is_refused_by_name(report):
    with pytest.raises(mco.KernelError, match="shape inference reads the values of other, which is not supported"):
        report(False, 5, np.zeros((), np.int16))


def test_all_that_is_missing_is_listed_at_once(tmp_path):
    (tmp_path / "k.cpp").write_text(
        '#include "one.h"\n#include <../deep/two.h>\nvoid k(int* x) { Kind y; y.Go(); '
        + "".join(f"Call{at}(x);" for at in range(30))
        + "}"
    )
    with pytest.raises(mco.BuildError) as failure:
        mco.launch("k.cpp", "k", X.copy(), blocks=1)
    assert "it includes one.h, ../deep/two.h, which is in no folder given with -I" in str(failure.value)
    assert f"it uses Kind, {', '.join(f'Call{at}' for at in range(30))}, which" in str(failure.value)


@pytest.mark.thorough
def test_a_missing_header_is_not_blamed_on_the_names_that_it_would_bring(tmp_path):
    (tmp_path / "k.cpp").write_text('#include "theirs.h"\n__global__ __aicore__ void k(GM_ADDR x) {}')
    with pytest.raises(mco.BuildError, match=r"it includes theirs\.h, which is in no folder [^;]*; the C\+\+ compiler"):
        mco.launch("k.cpp", "k", X.copy(), blocks=1)


@pytest.mark.thorough
def test_failing_host_code_does_not_hide_what_the_kernel_lacks(tmp_path):
    project = shutil.copytree(ROOT / "tests/operators/project", tmp_path / "project")
    edit(project / "op_host/scale_definition.cpp", "AutoContiguous", "NotInTheDefinition")
    edit(project / "op_host/scale_tiling.cpp", "SetBlockDim", "NotInTiling")
    edit(
        project / "op_kernel/scale_in_place.cpp", "  TPipe pipe;", "#if TILING_KEY_VAR\n#endif\nTPipe pipe; NotHere();"
    )
    with pytest.raises(
        mco.BuildError, match="it uses NotInTheDefinition, NotInTiling, NotHere, TILING_KEY_VAR in #if, wh"
    ):
        mco.load(project)
