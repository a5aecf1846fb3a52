"""The folders show what may use what. docs/architecture.md lists them in this order."""

import ast

from support import ROOT

from ms_custom_ops._base.paths import KERNELS, OPERATORS, RUNTIME
from ms_custom_ops._toolchain.sources import included_files

PACKAGE = ROOT / "ms_custom_ops"
PYTHON_LAYERS = [
    "_base",
    "_spec",
    "_toolchain",
    "_runtime",
    "_mindspore",
    "_torch",
    "_api",
    "_language",
    "_tools",
    "_cli",
]
CPP_LAYERS = [
    "base",
    "simd",
    "compute",
    "machine",
    "checks",
    "ascendc/basic",
    "ascendc/cube",
    "ascendc/library",
    "cann",
    "include",
    "backends",
    "entry",
    "card",
]


def imported(file):
    """The part of the package that each import names, wherever in the file it stands."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            names = [f"{node.module}.{each.name}" for each in node.names]
        else:
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("ms_custom_ops."))


def test_only_the_public_modules_lie_at_the_top():
    assert sorted(file.name for file in PACKAGE.glob("*.py")) == ["__init__.py", "__main__.py", "numpy.py", "torch.py"]
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} == set(PYTHON_LAYERS)


def test_python_uses_only_the_layers_before_it():
    upward = [
        f"{file.relative_to(ROOT)} imports {name}"
        for at, layer in enumerate(PYTHON_LAYERS)
        for file in (PACKAGE / layer).glob("**/*.py")
        for name in imported(file)
        if name not in (*PYTHON_LAYERS[: at + 1], "__version__")
    ]
    assert upward == []


def cpp_files(folder):
    return sorted(file for file in folder.glob("**/*") if file.suffix in (".h", ".cpp"))


def test_the_runtime_lies_in_its_layers():
    assert cpp_files(RUNTIME) == sorted(file for layer in CPP_LAYERS for file in cpp_files(RUNTIME / layer))


def test_the_runtime_uses_only_the_layers_before_it_and_no_operator():
    folders = [RUNTIME, RUNTIME / "include", KERNELS, OPERATORS, ROOT]
    upward = [
        f"{file.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
        for at, layer in enumerate(CPP_LAYERS)
        for file in cpp_files(RUNTIME / layer)
        for header in included_files(file, folders)
        if not any(header.is_relative_to(RUNTIME / each) for each in CPP_LAYERS[: at + 1])
    ]
    assert upward == []


def test_device_and_host_code_know_the_runtime_only_by_the_vendors_names():
    """With include/ off the path, those names pass for the system's. Whatever else is found would not be in CANN."""
    twins = cpp_files(KERNELS / "cpu_twins")
    foreign = [
        f"{file.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
        for file in {*cpp_files(KERNELS), *cpp_files(OPERATORS)} - set(twins)
        for header in included_files(file, [KERNELS, OPERATORS, RUNTIME, ROOT])
        if header.is_relative_to(RUNTIME) or header in twins
    ]
    assert foreign == []
