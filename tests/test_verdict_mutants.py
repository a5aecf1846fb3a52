"""Operators with a wrong constant, a dropped term, an ignored attribute or a wrong gradient have to fail `check`."""

import collections
import itertools
from unittest import mock

import pytest
import yaml
from support import COSTLY_OPERATORS, ROOT, VECTOR_OPERATORS, VECTOR_TEMPLATES, copy_of, edit, write_operator
from verdict_mutants import Planter, inputs_without_a_slope

from benchmarks.random_formulas import random_formula
from ms_custom_ops._spec import read_spec
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._toolchain import isa, recipes
from ms_custom_ops._toolchain.builder import build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.sources import included_files
from ms_custom_ops._tools.verify import cases, checking
from ms_custom_ops._tools.verify.trial import Trial
from ms_custom_ops._tools.verify.verdict import Verdict

pytestmark = [pytest.mark.thorough, pytest.mark.exhaustive]

# silu is a part of fused_silu.
SUBJECTS = [name for name in VECTOR_OPERATORS if name not in (*COSTLY_OPERATORS, "silu")]
KERNELS = (*(f"{name}.cpp" for name in SUBJECTS), "common/logistic.h", "rms_norm/*.h", "topk/*.h")


def plant(root):
    """Returns the operators' folders, and the mutants by their numbers."""
    planter, formulas, generated = Planter(root), {root / f"f{seed}": random_formula(seed) for seed in range(20)}, []
    for folder, formula in formulas.items():
        planter.write_formula(folder, formula)
        generated += [folder, folder / f"{folder.name}_grad"]
        for each in generated[-2:]:
            edit(each / "op.yaml", "[300007]", "[30011]")  # for time
        planter.in_kernel(folder / "kernel.cpp", most=5)
        planter.in_kernel(generated[-1] / "kernel.cpp", most=2)
        planter.in_host(folder)
    templates = [write_operator(root / f"{name.replace('-', '_')}_template", name) for name in VECTOR_TEMPLATES]
    for folder in templates:
        planter.in_kernel(folder / "kernel.cpp")
    built_in = [copy_of(name, root) for name in SUBJECTS]
    for file in sorted(file for pattern in KERNELS for file in (root / "aicore_kernels").glob(pattern)):
        planter.in_kernel(file)
    for folder in built_in + templates:
        planter.in_host(folder)
    for folder in built_in + templates:
        planter.in_gradient(folder)
    for folder, formula in formulas.items():
        planter.in_gradient(folder, most=2, constant=inputs_without_a_slope(formula))
    return built_in + templates + generated, planter.mutants


def compile_quickly(monkeypatch, folders):
    """In one build, which precompiles the runtime's header, and with no debugging information."""
    monkeypatch.setitem(recipes.BACKEND_FLAGS, "checked", (*recipes.BACKEND_FLAGS["checked"], "-g0"))
    monkeypatch.setattr(checking, "explain", lambda *_: None)
    monkeypatch.setattr(checking.Trial, "widened", lambda self, fault, given: fault)
    monkeypatch.setattr(recipes, "_HOST_FLAGS", ("-O0",))
    specs = map(read_spec, folders)
    build([recipes.operator_recipe(each, each.dtypes[0], "checked", isa.chosen()) for each in specs], Cache())


def verdict_on(folder, dtype):
    verdict = Verdict(Rules().soc, strict=False)
    spec = read_spec(folder)
    checking.judge(spec, checking.Scope(Rules(), chosen_dtypes(spec, [dtype])[:1], backends=["checked"]), verdict)
    return verdict


# The verdict has two halves. A mutant meets only the one that it is meant for, which gives it fewer chances to fail.
def on_results(folder, dtype):
    with mock.patch.object(checking, "_check_gradient", return_value=None):
        return verdict_on(folder, dtype)


def on_gradient(folder, dtype):
    with mock.patch.object(Trial, "run", return_value=None):
        return verdict_on(folder, dtype)


def is_caught(mutant, folder, dtype):
    if mutant.is_in_gradient:
        document = (folder / "op.yaml").read_text()
        (folder / "op.yaml").write_text(mutant.document or document)
        [row] = on_gradient(folder, dtype).rows
        (folder / "op.yaml").write_text(document)
        return row.gradient == "FAILED"
    try:
        return not on_results(folder, dtype).passed
    except ValueError:  # with its default in place of the attribute, the host code refuses a case of op.yaml
        if mutant.kind != "ignored attribute":
            raise
        return True


def files_of(folder):
    spec = read_spec(folder)
    return {folder / "op.yaml", *spec.hosts, spec.kernel, *included_files(spec.kernel, recipes.own_folders(spec))}


def test_check_catches_mistakes_of_meaning(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(Trial, "_shrunk", lambda _, fault: fault)
    monkeypatch.setattr(checking, "_own_gradients", lambda *_: [])  # each is a subject in its own right
    monkeypatch.setattr(cases, "_ELEMENT_BUDGET", 1 << 16)  # for time; fewer cases cannot catch more
    folders, mutants = plant(tmp_path)
    compile_quickly(monkeypatch, folders)
    alive, tried = dict(enumerate(mutants)), set()
    for run, (dtype, folder) in enumerate(itertools.product(("float32", "float16"), folders), 1):
        files = files_of(folder)
        own = {at: mutant for at, mutant in alive.items() if mutant.file in files}
        if dtype != "float32" and own.keys() <= tried:  # it is for the code that float32 does not reach
            continue
        monkeypatch.setenv("MUTANT", str(-run))
        capfd.readouterr()
        unmutated = [on_results(folder, dtype)]
        reached = set(map(int, capfd.readouterr().out.split()))
        unmutated.append(on_gradient(folder, dtype))
        assert all(each.passed for each in unmutated), "\n".join(map(str, unmutated))
        for at in (at for at, mutant in own.items() if mutant.is_in_gradient or at in reached):
            monkeypatch.setenv("MUTANT", str(at))
            tried.add(at)
            if is_caught(own[at], folder, dtype):
                del alive[at]
    planted, survived = (collections.Counter(each.kind for each in group) for group in (mutants, alive.values()))
    survivors = sorted(each.name for each in alive.values())
    with capfd.disabled():
        print("", *(f"{kind}: {count - survived[kind]} of {count} caught" for kind, count in planted.items()), sep="\n")
    reasons = yaml.safe_load((ROOT / "tests/surviving_verdict_mutants.yaml").read_text())
    assert survivors == sorted(itertools.chain(*reasons.values()))
    assert len(mutants) > 400 and len(survivors) <= 0.05 * len(mutants)
