"""The commands' work from Python, what editors and type checkers see, the cache's upkeep, and shipping an operator."""

import inspect
import json
import os
import pickle
import pydoc
import re
import sys
import time
from pathlib import Path

import pytest
from support import ROOT, run_process, run_python, write_operator

import ms_custom_ops as mco
from ms_custom_ops._cli import doctor, main
from ms_custom_ops._toolchain.cache import Cache


@pytest.mark.thorough
def test_check_takes_a_dtype_and_a_soc(capsys):
    report = mco.check("sigmoid", "fp16", "ascend310p")
    assert "float16" in report and "float32" not in report.partition("\n\n")[0] and report.endswith("ascend310p")
    assert re.search(r"ran \d+ cases of sigmoid in float16", capsys.readouterr().err)
    assert isinstance(report, str) and repr(report) == report == pickle.loads(pickle.dumps(report))
    assert report._repr_html_().startswith("<pre>operator ")


def test_profile_returns_what_the_command_prints(capsys):
    report = mco.profile("sigmoid", "float32", shape=(64, 1000))
    assert report["least_bytes"] == 2 * 64 * 1000 * 4
    command = ["profile", "sigmoid", "--shape", "64x1000"]
    assert main(command) == 0 and capsys.readouterr().out == f"{report!r}\n"
    assert main([*command, "--json"]) == 0 and json.loads(capsys.readouterr().out) == json.loads(json.dumps(report))
    assert report._repr_html_().startswith("<pre>sigmoid, float32, 64x1000, for ascend910b\n")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: mco.check("sigmoid", "int8"), ValueError, "has no dtype 'int8'"),
        (lambda: mco.check("sigmoid", float), TypeError, "dtype must be a name"),
        (lambda: mco.check(len), TypeError, "a name such as 'sigmoid'"),
        (lambda: mco.profile("sigmoid", soc="ascend1"), ValueError, "ascend1"),
        (lambda: mco.profile("topk", shape=(8, 9)), ValueError, "lacks the key k"),
        (lambda: mco.profile("topk", shape=(8, 9), attributes={"k": 2, "dimm": 0}), ValueError, "did you mean dim"),
        (lambda: mco.profile("topk", attributes={"k": 2}), ValueError, "need shape"),
        (lambda: mco.Operator("folder"), TypeError, "comes from load"),
    ],
)
def test_wrong_calls(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_loaded_operator_has_its_signature_and_docstring(tmp_path):
    pool = mco.load(write_operator(tmp_path / "pool", "pool"))
    assert isinstance(pool, mco.Operator)
    assert str(inspect.signature(pool)) == "(x: 'Tensor', size: 'int' = 2, *, backend=None) -> 'Tensor'"
    assert inspect.getdoc(pool).startswith("The mean of each size x size window of x\n\npool(x, size=2) -> y\n")
    assert "x: T [batch, height, width, channels]" in pydoc.render_doc(pool)
    blend = inspect.signature(mco.load(ROOT / "tests/operators/interfaces/blend"))
    assert blend.parameters["bias"].default is None and blend.parameters["lambda_"].default == 2

    @mco.fuse
    def scaled(x, factor: float = 0.5):
        """Scales x.

        By half, unless told otherwise.
        """
        return x * factor

    assert list(inspect.signature(scaled).parameters) == ["x", "factor", "backend"]
    assert scaled.__doc__.startswith("Scales x.\n\nBy half, unless told otherwise.\n\nscaled(x, factor=0.5)")


@pytest.mark.thorough
def test_mypy_finds_misspellings():
    lines = [
        "import numpy as np, ms_custom_ops as mco, ms_custom_ops.numpy as mnp",
        "op: mco.Operator = mco.load('folder')",
        "mco.sigmoid(np.ones(1), backend='checked'), mco.TopK(backend='cpu'), mco.swap_cells(op.cell()).changed",
        "mco.sigmiod  # wrong",
        "mco.sigmoid()  # wrong",
        "mco.sigmoid(np.ones(1), backend='chekced')  # wrong",
        "mnp.sigmoid(np.ones(1), backend='chekced')  # wrong",
        "mco.SiLU(backend='chekced')  # wrong",
        "op(np.ones(1), backend='chekced')  # wrong",
    ]
    Path("user.py").write_text("\n".join(lines))
    options = ["--config-file", ROOT / "setup.cfg", "--follow-imports=silent", "--cache-dir=/dev/null"]
    output = run_process(sys.executable, "-m", "mypy", *options, "user.py", status=1, MYPYPATH=ROOT, PYTHONPATH=None)
    found = {int(line) for line in re.findall(r"user.py:(\d+): error", output.stdout)}
    assert found == {at for at, line in enumerate(lines, 1) if line.endswith("# wrong")}, output.stdout


def test_prune_removes_only_what_is_the_caches_and_unused(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MS_CUSTOM_OPS_CACHE", str(cache := tmp_path / "cache"))
    assert main(["prune"]) == 0 and not cache.exists()
    hashed, long_ago = "0123456789abcdef0123", time.time() - 40 * 24 * 3600
    old = [f"old-{hashed}.so", f"header-{hashed}.h.gch", f"fused-{hashed}/op.yaml"]
    for name in (*old, f"read-{hashed}.so", "notes.txt"):
        (cache / name).parent.mkdir(0o755, exist_ok=True)
        (cache / name).write_bytes(bytes(1000))
        os.utime(cache / name, (time.time() if name.startswith("read") else long_ago, long_ago))
    capsys.readouterr()
    assert doctor._cache()["bytes"] == 4000
    assert main(["prune", "--json"]) == 0 and json.loads(capsys.readouterr().out)["bytes_freed"] == 3000
    assert sorted(each.name for each in cache.glob("[!.]*")) == ["notes.txt", f"read-{hashed}.so"]
    (cache / "sigmoid-float32-cpu.so").touch()
    assert main(["prune", "--days", "0"]) == 2 and "exported models" in capsys.readouterr().err
    (cache / "sigmoid-float32-cpu.so").unlink()
    assert main(["prune", "--days", "0"]) == 0 and Cache().entries() == [] and (cache / "notes.txt").exists()


@pytest.mark.thorough
def test_the_manuals_pip_package_runs_where_it_is_installed(tmp_path):
    page = (ROOT / "docs/operators.md").read_text()
    assert main(["new", "gated", "--formula", "x * sigmoid(gate)", "--out", "source/my_ops"]) == 0
    for name, text in re.findall(r"^```(?:toml|py)\n# (pyproject.toml|my_ops/\S+)\n(.*?)^```", page, re.S | re.M):
        Path("source", name).write_text(text)
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    run_process(sys.executable, "-m", "pip", "install", *offline, "--target", "site", "./source")
    Path("source").rename("gone")
    shipped = {file.relative_to("site/my_ops/gated").as_posix() for file in Path("site/my_ops/gated").rglob("*.*")}
    assert {"gated_grad/kernel.cpp", "gated_grad/op.yaml"} <= shipped and not any("editor" in each for each in shipped)
    code = "import my_ops, numpy as np; print(my_ops.gated.numpy(np.float32([4]), np.float32([0])))"
    assert run_python(code, PYTHONPATH=f"{ROOT}{os.pathsep}{tmp_path / 'site'}").stdout == "[2.]\n"
