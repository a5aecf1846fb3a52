"""What an editor needs: how each file is compiled, for clangd, and the schema of op.yaml."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ms_custom_ops._base import paths
from ms_custom_ops._runtime.project_files import is_project
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._spec.schema import SCHEMA
from ms_custom_ops._spec.socs import choose_rules
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.api_headers import api_header_flags
from ms_custom_ops._toolchain.compiler import folders_in
from ms_custom_ops._toolchain.recipes import Unit, operator_recipe
from ms_custom_ops._toolchain.sources import included_files

FOLDER = ".editor"  # it has this machine's paths, and so is not for version control
CLANGD_SETTING = f"CompileFlags: {{CompilationDatabase: {FOLDER}}}"
_SCHEMA_FILE = "op.schema.json"
_DEEPEST = 3  # of an operator in the folder


def operator_folders(root: Path) -> list[Path]:
    """Itself, and those below it."""
    below = (each for depth in range(1, _DEEPEST + 1) for each in sorted(root.glob("/".join(["[!.]*"] * depth))))
    return [each for each in (root, *below) if os.path.isfile(each / "op.yaml") or is_project(each)]


def schema_comment(file: Path) -> str:
    """The line by which an op.yaml finds its schema. `file` is relative to the folder that was set up."""
    return f"# yaml-language-server: $schema={'../' * (len(file.parts) - 1)}{FOLDER}/{_SCHEMA_FILE}"


def set_up(root: Path, specs: Sequence[Spec], dtype: str | None = None, soc: str | None = None) -> list[Path]:
    """Returns the files that clangd now knows. A .clangd that exists stays as it is."""
    own = root / FOLDER
    units = [(spec, unit) for spec in specs for unit in _units(spec, dtype, soc)]
    own.mkdir(exist_ok=True)
    commands: dict[Path, list[str]] = {}
    for spec, unit in units:
        for file, flags in _commands(unit, own / f"{spec.name}.h"):
            if file.is_relative_to(root):
                commands.setdefault(file, ["clang++", *flags, "-x", "c++-header" if _is_header(file) else "c++"])
    database = [
        {"directory": str(root), "file": str(file), "arguments": [*words, str(file)]}
        for file, words in commands.items()
    ]
    (own / "compile_commands.json").write_text(json.dumps(database, indent=2), "utf-8")
    (own / _SCHEMA_FILE).write_text(json.dumps(SCHEMA, indent=2), "utf-8")
    (own / ".gitignore").write_text("*\n", "utf-8")
    if not os.path.lexists(root / ".clangd"):
        (root / ".clangd").write_text(f"# `ms-custom-ops editor` writes {FOLDER}.\n{CLANGD_SETTING}\n", "utf-8")
    return list(commands)


def _units(spec: Spec, dtype: str | None, soc: str | None) -> tuple[Unit, ...]:
    """Those of the checked backend, which has the device's headers and a SoC's macros."""
    chosen = chosen_dtypes(spec, [dtype] if dtype else None)[0]
    return operator_recipe(spec, chosen, "checked", isa.chosen(), choose_rules(soc, False, spec)).units


def _commands(unit: Unit, written: Path) -> Iterator[tuple[Path, list[str]]]:
    """For the operator's sources in a unit, and the headers that they include. `written` is a file to fill."""
    folders = (*folders_in(unit.flags), *unit.include_folders)
    flags = [flag for flag in unit.flags if flag.startswith(("-std", "-D")) and flag != "-DMCO_CHECKED"]
    flags += [f"-I{folder}" for folder in folders]
    flags += api_header_flags(unit.sources, unit.include_folders, written.with_name("include"))
    if unit.written and unit.written_place == 0:
        written.write_text(unit.written, "utf-8")
        flags += ["-include", str(written)]
    for source in unit.sources:
        if source.is_relative_to(paths.RUNTIME):
            flags += ["-include", str(source)]  # for the sources after it
            continue
        yield source, list(flags)
        # A header may count on what its source has included before it.
        leading = ["-include", str(unit.header.sources[0])] if unit.header else []
        yield from ((header, [*flags, *leading]) for header in included_files(source, folders))


def _is_header(file: Path) -> bool:
    return file.suffix not in (".cpp", ".cc")
