"""The build, and its cache under faults."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ROOT, edit, run_cli, run_process, run_python, write_operator

import ms_custom_ops as mco
import ms_custom_ops.numpy as mnp
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.objects import Objects
from ms_custom_ops._toolchain.recipes import operator_recipe

X = np.arange(5, dtype=np.float32)
USE = "import ms_custom_ops.numpy as mnp, numpy as np; assert mnp.sigmoid(np.zeros(3, 'f4')).sum() == 1.5"


@pytest.fixture
def cache(tmp_path):
    """With float32 sigmoid and its runtime."""
    run_cli("build", "sigmoid", "--dtype", "float32", "--out", tmp_path / "cache")
    return tmp_path / "cache"


def library_in(cache):
    [library] = cache.glob("sigmoid-float32-cpu-*.so")
    return library


def test_a_cached_library_needs_no_compiler_and_no_writing(cache):
    before = sorted(cache.iterdir())
    assert run_python(USE, MS_CUSTOM_OPS_CACHE=cache, PATH="", CXX=None).stderr == ""
    assert sorted(cache.iterdir()) == before
    library_in(cache).unlink()
    assert "no C++ compiler was found" in run_python(USE, MS_CUSTOM_OPS_CACHE=cache, PATH="", CXX=None, status=1).stderr


@pytest.mark.thorough
def test_eight_cold_processes_compile_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda _: run_python(USE, MS_CUSTOM_OPS_CACHE=tmp_path / "cold"), range(8)))
    [line] = "".join(run.stderr for run in runs).splitlines()
    assert "compiling sigmoid" in line


def test_a_build_neither_waits_for_another_library_nor_takes_its_scratch(cache):
    library_in(cache).unlink()
    with Cache(cache).writing([]) as scratch:
        assert "compiling" in run_python(USE, MS_CUSTOM_OPS_CACHE=cache).stderr
        assert scratch.is_dir()
    assert not list(cache.glob(".mco-build-*"))


def test_separate_builds_come_to_share_a_precompiled_header(tmp_path):
    """The stand-in writes its arguments into its output."""
    (tmp_path / "compiler").write_text('for last; do :; done; [ "$1" = --version ] || echo "$@" > "$last"')
    unit = operator_recipe(builtin("sigmoid").spec, "float32", "cpu", isa.chosen()).units[0]
    cache, uses_it = Cache(tmp_path / "cache"), []
    for _ in range(4):
        with cache.writing([]) as scratch, ThreadPoolExecutor(1) as pool:
            objects = Objects([shutil.which("sh"), str(tmp_path / "compiler")], cache, scratch, pool)
            uses_it.append(f"-include {cache.folder}/header-" in objects.start([unit])[unit].result().path.read_text())
    assert uses_it == [False, False, True, True]


@pytest.mark.thorough
@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: data[:999] + b"?" + data[1000:]]
)
def test_a_damaged_library_is_rebuilt(cache, damage):
    library_in(cache).write_bytes(damage(library_in(cache).read_bytes()))
    assert "compiling" in run_python(USE, MS_CUSTOM_OPS_CACHE=cache).stderr


def test_a_killed_build_leaves_nothing_behind(cache):
    library_in(cache).unlink()
    environment = {**os.environ, "MS_CUSTOM_OPS_CACHE": str(cache), "PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, "-c", USE], env=environment, start_new_session=True) as build:
        while not list(cache.glob(".mco-build-*/*")) and build.poll() is None:
            time.sleep(0.01)
        os.killpg(build.pid, signal.SIGKILL)
    assert "compiling" in run_python(USE, MS_CUSTOM_OPS_CACHE=cache).stderr
    assert not list(cache.glob(".mco-build-*"))


def test_a_full_disk(cache):
    library_in(cache).unlink()
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)); "
    assert "ms_custom_ops.BuildError" in run_python(limit + USE, MS_CUSTOM_OPS_CACHE=cache, status=1).stderr
    run_python(USE, MS_CUSTOM_OPS_CACHE=cache)


def test_a_cache_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MS_CUSTOM_OPS_CACHE", str(tmp_path / "file/cache"))
    with pytest.raises(mco.BuildError, match=r"cannot be written.*MS_CUSTOM_OPS_CACHE"):
        mnp.sigmoid(X)


@pytest.mark.parametrize("target", [lambda cache: cache, library_in], ids=["folder", "library"])
@pytest.mark.parametrize("permissions", [0o775, 0o757])
def test_what_others_can_write_is_not_loaded(cache, target, permissions, monkeypatch):
    target(cache).chmod(permissions)
    monkeypatch.setenv("MS_CUSTOM_OPS_CACHE", str(cache))
    with pytest.raises(mco.BuildError, match="can be written by other users"):
        mnp.sigmoid(X)


@pytest.mark.skipif(len(isa.runnable()) < 2, reason="this processor has one instruction set")
def test_processors_share_a_cache_and_no_library(cache):
    assert "portable" in run_python(USE, MS_CUSTOM_OPS_CACHE=cache, MS_CUSTOM_OPS_ISA="portable").stderr
    assert run_python(USE, MS_CUSTOM_OPS_CACHE=cache).stderr == ""


@pytest.mark.thorough
def test_awkward_paths(cache, tmp_path):
    place = tmp_path / "a b:c, \u7b97\u5b50 $x 'y'"
    folder = write_operator(place / "add")
    shutil.move(cache, place / "cache")
    code = f"""
        import mindspore as ms, ms_custom_ops as mco
        ms.set_context(mode=ms.GRAPH_MODE)
        assert mco.load({str(folder)!r}).cell()(ms.Tensor([1.0]), ms.Tensor([2.0])).asnumpy() == 3
    """
    run_python(code, MS_CUSTOM_OPS_CACHE=place / "cache")


def test_an_edited_header_is_compiled_again(tmp_path):
    folder = write_operator(tmp_path / "combine")
    edit(folder / "kernel.cpp", "Add(", "COMBINE(")
    edit(folder / "kernel.cpp", "namespace kernels {", '#include "outer.h"\nnamespace kernels {')
    (folder / "outer.h").write_text("#include <inner.h>\n")
    for instruction, expected in (("Add", X + X), ("Mul", X * X)):
        (folder / "inner.h").write_text(f"#define COMBINE {instruction}\n")
        np.testing.assert_array_equal(mco.load(folder).numpy(X, X), expected)


@pytest.mark.parametrize(("call", "name"), [("Conv2D(", "Conv2D"), ("AscendC::Gemm(", "Gemm")])
def test_an_unsupported_name_is_named(tmp_path, call, name):
    edit(write_operator(tmp_path / "cube") / "kernel.cpp", "Add(", call)
    with pytest.raises(mco.BuildError, match=rf"it uses {name}, which is misspelt, or not in the Ascend C"):
        mco.load(tmp_path / "cube").numpy(X, X)


def test_build_list_and_doctor():
    built = json.loads(run_process(sys.executable, ROOT / "build.py", "sigmoid", "--json").stdout)["libraries"]
    assert [each["dtype"] for each in built if os.path.isfile(each["path"])] == ["float32", "float16", "bfloat16"]
    assert "topk(x, k, dim=-1, largest=True, sorted=True) -> values, indices" in run_cli("list").stdout
    backends = json.loads(run_cli("doctor", "--json").stdout)["backends"]
    assert backends["cpu"]["available"] and "Ascend device" in backends["ascend"]["reason"]


def test_what_the_locale_cannot_spell_is_escaped(tmp_path):
    edit(write_operator(tmp_path / "add") / "op.yaml", "summary: ", "summary: 加 ")
    assert r"\u52a0 " in run_cli("list", tmp_path / "add", PYTHONIOENCODING="ascii").stdout


def test_wrong_calls_exit_with_2_and_failures_with_1(tmp_path):
    assert "neither a folder nor a built-in" in run_cli("build", "sigmiod", status=2).stderr
    assert "no dtype 'float64'" in run_cli("build", "sigmoid", "--dtype", "float64", status=2).stderr
    assert run_cli("check", "sigmoid", "--backend", "ascend", status=1).stderr.startswith("ms-custom-ops: sigmoid: the")
    for command in ("build", "doctor"):
        done = run_cli(command, CXX="no-such-compiler", MS_CUSTOM_OPS_CACHE=tmp_path, status=1)
        assert "no-such-compiler" in done.stdout + done.stderr
