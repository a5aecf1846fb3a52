"""Makes a program of C++ files. The compiler reads copies, in which each direct launch is plain C++."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ms_custom_ops._base.errors import BuildError
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._spec.source_options import SourceOptions
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.compiler import configured_flags
from ms_custom_ops._toolchain.cube import entries_flag, uses_cube
from ms_custom_ops._toolchain.launches import as_file, with_launches_as_calls
from ms_custom_ops._toolchain.recipes import (
    BACKEND_FLAGS,
    COMPILE_FLAGS,
    LINK_FLAGS,
    Recipe,
    Unit,
    cube_recipe,
    for_cube_cores,
    waivers_flag,
)
from ms_custom_ops._toolchain.sources import code_of, included_files, text_of
from ms_custom_ops._tools.card.libraries import CARD, INCLUDE_FOLDERS

_LAUNCH_HEADER = re.compile(rb'#\s*include\s*["<]aclrtlaunch_(\w+)\.h')
_DEVICE_CODE = re.compile(rb"\b(__global__|__aicore__|kernel_operator\.h|tikicpulib\.h)")
_PROGRAM_FLAGS = ("-pie", "-pthread", "-Wl,-rpath,$ORIGIN", "-Wl,--no-as-needed")


def program_recipe(
    files: Sequence[Path], options: SourceOptions, rules: Rules, backend: str, scratch: Path, aclnn: Recipe
) -> Recipe:
    """`scratch` is for the copies, and its folder `include` has the operators' headers."""
    own_folders = tuple(dict.fromkeys((*options.include_dirs, *(file.parent for file in files))))
    read = {file: [file, *included_files(file, own_folders)] for file in files}
    code = {file: b"\n".join(map(code_of, each)) for file, each in read.items()}
    endings = dict.fromkeys(files, b"")
    for name in sorted({name for each in code.values() for name in _LAUNCH_HEADER.findall(each)}):
        endings[_file_of_kernel(name, code)] += b"\n\nMCO_DEFINE_LAUNCH(%s)\n" % name
        header = scratch / f"include/aclrtlaunch_{name.decode()}.h"
        header.write_bytes(b"#pragma once\nMCO_DECLARE_LAUNCH(%s)\n" % name)

    def copy_of(path: Path) -> Path:
        return scratch / "sources" / path.relative_to("/")

    for folder in own_folders:
        copy_of(folder).mkdir(parents=True, exist_ok=True)
    for file in {file for each in read.values() for file in each}:
        copy_of(file).parent.mkdir(parents=True, exist_ok=True)
        copy_of(file).write_bytes(as_file(file, with_launches_as_calls(text_of(file))) + endings.get(file, b""))

    runtime, *vendors_names = INCLUDE_FOLDERS
    folders = (runtime, scratch / "include", *map(copy_of, own_folders), *vendors_names)
    host_flags = (
        *COMPILE_FLAGS,
        "-std=c++2a",
        "-xc++",
        "-O1",
        "-gdwarf-4",
        "-g1",
        *configured_flags(),
        *options.macro_flags,
    )
    host_flags += (waivers_flag(options.waivers, backend == "checked"),)
    architecture = (f"-D{name}={value}" for name, value in rules.target.macros.items())
    device_flags = (*host_flags, *BACKEND_FLAGS[backend], *architecture, *isa.chosen().flags)
    units = []
    for file in files:
        # The device's compiler knows its keywords without any header.
        first = CARD / ("include/cpu_debug_launch.h" if _DEVICE_CODE.search(code[file]) else "launch.h")
        units.append(Unit((first, copy_of(file)), folders, device_flags if first.parent != CARD else host_flags))
    label, libraries = ", ".join(file.name for file in files), aclnn
    if any(map(uses_cube, code.values())):
        libraries = cube_recipe(backend, isa.chosen(), libraries)
        if rules.target.cube_macros:
            kernels = [unit for unit in units if unit.flags == device_flags]
            joining = Unit((CARD / "program/cube_side.cpp",), folders, (*device_flags, entries_flag([*code.values()])))
            cube_units = tuple(for_cube_cores(unit, rules.target) for unit in (*kernels, joining))
            link_flags = (*LINK_FLAGS, *configured_flags())
            libraries = Recipe(f"{label} for cube cores", "cube-program", cube_units, link_flags, libraries)
    return Recipe(label, "program", tuple(units), (*_PROGRAM_FLAGS, *configured_flags()), libraries)


def _file_of_kernel(name: bytes, code: dict[Path, bytes]) -> Path:
    definition = re.compile(rb"__global__[^;{}]*\b%s\s*\([^;{}]*\{" % name)
    for file, text in code.items():
        if definition.search(text):
            return file
    raise BuildError(
        f"aclrtlaunch_{name.decode()}.h is included, but none of the files defines a __global__ function of that name; "
        "give the kernel's file too"
    )
