"""What goes into each library. There is one for each operator and dtype, and they share one with the runtime."""

from __future__ import annotations

import functools
import hashlib
import os
import platform
from dataclasses import dataclass
from pathlib import Path

from ms_custom_ops import _paths
from ms_custom_ops._dtypes import DTYPES
from ms_custom_ops._socs import Rules, choose_rules
from ms_custom_ops._spec import Spec
from ms_custom_ops._toolchain.compiler import configured_flags
from ms_custom_ops._toolchain.isa import InstructionSet
from ms_custom_ops._toolchain.sources import digest_sources

_COMPILE_FLAGS = (
    "-std=c++17",
    "-fPIC",
    "-fvisibility=hidden",
    "-ffp-contract=off",  # a Mul and then an Add round twice on the device too
    "-fno-strict-aliasing",  # ReinterpretCast views one buffer as several types
    "-fwrapv",  # integer vector instructions wrap around
    "-fno-math-errno",
    "-D_GLIBCXX_USE_CXX11_ABI=0",  # MindSpore's strings
)
_BACKEND_FLAGS = {"cpu": ("-O2",), "checked": ("-O1", "-g", "-DMCO_CHECKED")}
# MindSpore closes a library with its graph, while the pool's threads are still in it.
LINK_FLAGS = ("-shared", "-pthread", "-Wl,-z,nodelete", "-Wl,-rpath,$ORIGIN")

_RUNTIME_FOLDERS = (_paths.RUNTIME, _paths.RUNTIME / "include")
_LAUNCH_SOURCES = ("call", "c_interface", "fiber", "finding", "mindspore", "pool", "scheduler")


@dataclass(frozen=True)
class Unit:
    """One run of the compiler, over the sources as if they were one file."""

    sources: tuple[Path, ...]
    include_folders: tuple[Path, ...]
    flags: tuple[str, ...]

    def arguments(self) -> list[str]:
        *earlier, last = self.sources
        includes = [word for source in earlier for word in ("-include", str(source))]
        return [*self.flags, *(f"-I{folder}" for folder in self.include_folders), *includes, str(last)]


@dataclass(frozen=True)
class Recipe:
    label: str  # for people
    stem: str
    units: tuple[Unit, ...]
    link_flags: tuple[str, ...]
    runtime: Recipe | None = None

    @functools.cached_property
    def file_name(self) -> str:
        return self.current_file_name()

    def current_file_name(self) -> str:
        """Named by all that goes into it, but not by the compiler: a machine without one can find it too."""
        linked = self.runtime.file_name if self.runtime else ""
        digest = hashlib.sha256(repr((platform.machine(), self.link_flags, linked)).encode())
        for unit in self.units:
            digest.update(repr(unit.flags).encode())
            digest.update(digest_sources(unit.sources, unit.include_folders))
        return f"{self.stem}-{digest.hexdigest()[:20]}.so"


def runtime_recipe(backend: str) -> Recipe:
    # Few units, since most of the time goes on the standard library's headers.
    sources = tuple(_paths.RUNTIME / f"launch/{name}.cpp" for name in (*_LAUNCH_SOURCES, backend))
    groups = [sources, tuple(sorted(_paths.RUNTIME.glob("checks/*.cpp")))][: 2 if backend == "checked" else 1]
    units = tuple(Unit(group, _RUNTIME_FOLDERS, (*_COMPILE_FLAGS, "-O2", *configured_flags())) for group in groups)
    return Recipe(f"the {backend} runtime", f"libmco_runtime-{backend}", units, (*LINK_FLAGS, *configured_flags()))


def operator_recipe(spec: Spec, dtype: str, backend: str, isa: InstructionSet, rules: Rules | None = None) -> Recipe:
    """`rules` are for the checked backend, and by default come from the environment."""
    is_checked = backend == "checked"
    rules = (rules or choose_rules()) if is_checked else Rules()
    own = (spec.kernel.parent, spec.host.parent, spec.folder)
    # The twins come first, and so take the place of the device's files of the same names.
    twins = () if is_checked else (_paths.RUNTIME / "twins",)
    folders = tuple(dict.fromkeys((*twins, *_RUNTIME_FOLDERS, *own, _paths.KERNELS, _paths.OPERATORS)))
    flags = (*_COMPILE_FLAGS, *_BACKEND_FLAGS[backend], *_macros(spec, dtype), *_rule_macros(rules))
    if is_checked:  # findings name the files, so a copy of them elsewhere needs its own library
        flags += (f"-DMCO_LOCATION={hashlib.sha256(os.fsencode(repr(folders))).hexdigest()[:16]}",)
    variant = f"checked_{rules.soc}{'_strict' * rules.strict}" if is_checked else backend
    kernel = Unit(
        (spec.kernel, _paths.RUNTIME / "entry/kernel.cpp"), folders, (*flags, *isa.flags, *configured_flags())
    )
    host = Unit(
        (spec.host, _paths.RUNTIME / "entry/host.cpp"), folders, (*flags, *isa.guard_flags, *configured_flags())
    )
    return Recipe(
        f"{spec.name} ({dtype}, {variant.replace('_', ' ')}, {isa.name})",
        f"{spec.name}-{dtype}-{variant}-{isa.name}",
        (kernel, host),
        (*LINK_FLAGS, *configured_flags()),
        runtime_recipe(backend),
    )


def aot_function(spec: Spec) -> str:
    """The function that ops.Custom is told to call."""
    return f"Run{spec.type}"


def _rule_macros(rules: Rules) -> list[str]:
    architecture = 200 if rules.is_310p else 220
    return [f'-DMCO_SOC="{rules.soc}"', f"-DMCO_STRICT={int(rules.strict)}", f"-D__CCE_AICORE__={architecture}"]


def _macros(spec: Spec, dtype: str) -> list[str]:
    """All that C++ learns from op.yaml. The names in it are identifiers, which the spec's reader has seen to."""
    types = {parameter.name: DTYPES[parameter.dtype(dtype)] for parameter in spec.inputs + spec.outputs}
    macros = {
        "MCO_NAME": f'"{spec.name}"',
        "MCO_KERNEL_ENTRY": spec.entry,
        "MCO_AOT_FUNCTION": aot_function(spec),
        "MCO_INPUT_COUNT": len(spec.inputs),
        "MCO_OUTPUT_COUNT": len(spec.outputs),
        "MCO_ATTRIBUTE_COUNT": len(spec.attributes),
        "MCO_PARAMETERS": ",".join(f'{{"{name}",ge::{type_.host_type}}}' for name, type_ in types.items()),
        **{f"DTYPE_{name.upper()}": type_.kernel_type for name, type_ in types.items()},
    }
    return [f"-D{name}={value}" for name, value in macros.items()]
