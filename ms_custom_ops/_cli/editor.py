"""Set up clangd and the schema of op.yaml, for the operators and CANN projects in a folder."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ms_custom_ops._base.errors import BuildError
from ms_custom_ops._base.home import expand_home
from ms_custom_ops._base.targets import socs
from ms_custom_ops._cli.common import add_source_arguments, print_json, read_options
from ms_custom_ops._runtime.project import find_operator
from ms_custom_ops._runtime.project_files import types_in
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.source_options import SourceOptions
from ms_custom_ops._tools import editor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="by default, the current one")
    add_source_arguments(parser)
    parser.add_argument("--dtype", help="what DTYPE_X means in the editor; by default, each operator's first")
    parser.add_argument("--soc", type=str.lower, choices=socs(), metavar="SOC", help="whose macros are defined")
    parser.epilog = "Run it again after moving the folder, adding a file or changing the inputs in op.yaml."


def run(arguments: argparse.Namespace) -> int:
    root = expand_home(arguments.folder).resolve()
    if not root.is_dir():
        raise ValueError(f"{root} is not a folder")
    if not (folders := editor.operator_folders(root)):
        raise ValueError(f"{root} holds no operator, which is a folder with an op.yaml, or with op_host and op_kernel")
    specs, problems = _read(folders, read_options(arguments))
    files = editor.set_up(root, specs, arguments.dtype, arguments.soc) if specs else []
    steps = _steps_left(root, specs) if specs else []
    sys.stderr.writelines(f"ms-custom-ops: left out: {problem}\n" for problem in problems)
    if arguments.json:
        print_json({"folder": root, "files": files, "steps_left": steps, "problems": problems})
    elif specs:
        print(f"clangd knows {len(files)} files in {root}", *steps, sep="\n")
    return 1 if problems else 0


def _read(folders: list[Path], options: SourceOptions) -> tuple[list[Spec], list[str]]:
    """One that cannot be read does not hold up the others."""
    specs, problems = [], []
    for folder in folders:
        names: list[str | None] = [*types_in(folder)]
        for name in names or [None]:
            try:
                specs.append(find_operator(folder, name, options=options))
            except (ValueError, BuildError) as error:
                problems.append(str(error))
    return specs, problems


def _steps_left(root: Path, specs: list[Spec]) -> list[str]:
    """The user's own files are never changed."""
    steps = [
        f"{each.kernel} lies outside; set up a folder that holds it too"
        for each in specs
        if not each.kernel.is_relative_to(root)
    ]
    if editor.FOLDER.encode() not in (root / ".clangd").read_bytes():
        steps.append(f"add to {root / '.clangd'}: {editor.CLANGD_SETTING}")
    for file in dict.fromkeys(each.folder / "op.yaml" for each in specs):
        if file.is_relative_to(root) and file.is_file() and b"$schema" not in file.read_bytes():
            steps.append(f"add to {file}: {editor.schema_comment(file.relative_to(root))}")
    return steps
