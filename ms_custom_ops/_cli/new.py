"""Write a new operator's folder, from a template, a formula, a numpy function or an msopgen description."""

from __future__ import annotations

import argparse
import contextlib
import runpy
import shlex
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from ms_custom_ops._base.home import expand_home
from ms_custom_ops._base.targets import DEFAULT_SOC
from ms_custom_ops._cli.cases import scalar_value
from ms_custom_ops._cli.common import print_json
from ms_custom_ops._language.decorator import function_files
from ms_custom_ops._language.folders import TEMPLATE_NAMES, Files, formula_files, template_files, write_folder
from ms_custom_ops._language.msopgen import described_files
from ms_custom_ops._language.parser import doubts, parse_formula
from ms_custom_ops._spec import Attribute, builtin_folders, read_spec
from ms_custom_ops._spec.values import attribute_value
from ms_custom_ops._tools import editor

_OPTIONS = ("--attr", "--from", "--out", "--json", "--template")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="of the operator and of its folder")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--template", choices=TEMPLATE_NAMES, help="by default, elementwise")
    source.add_argument("--formula", help='an elementwise Python expression, such as "(a + b) * scale"')
    source.add_argument(
        "--from",
        dest="function",
        metavar="FILE.py:FUNCTION|FILE.json",
        help="a numpy function, whose file is run, or what msopgen takes",
    )
    parser.add_argument(
        "--attr",
        action="append",
        default=[],
        metavar="NAME:TYPE[=DEFAULT]",
        help="a name in the formula that is a float, int or bool, and no tensor; may be repeated",
    )
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to put the folder")


def with_formula_attached(words: Sequence[str]) -> list[str]:
    """argparse would take a formula such as -x*x for an option."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] == ["--formula"] and word.partition("=")[0] not in _OPTIONS:
            attached[-1] = f"--formula={word}"
        else:
            attached.append(word)
    return attached


def run(arguments: argparse.Namespace) -> int:
    if arguments.formula is not None:
        formula = parse_formula(arguments.formula, [_attribute(text) for text in arguments.attr])
        files = formula_files(arguments.name, formula)
        sys.stderr.writelines(f"warning: {doubt}\n" for doubt in doubts(formula))
    elif arguments.attr:
        raise ValueError("--attr goes with --formula")
    elif (arguments.function or "").lower().endswith(".json"):
        files, notes = described_files(arguments.name, expand_home(arguments.function))
        notes.append("the description has no arithmetic, so write golden.py and kernel.cpp")
        sys.stderr.writelines(f"note: {note}\n" for note in notes)
    elif arguments.function is not None:
        files = _files_from(arguments.name, arguments.function)
    else:
        files = template_files(arguments.name, arguments.template or "elementwise")
    folder = expand_home(arguments.out) / arguments.name
    try:
        write_folder(folder, {path: _with_schema(Path(path), text) for path, text in files.items()})
    except FileExistsError as error:
        raise ValueError(str(error)) from None
    specs = [read_spec(each) for each in editor.operator_folders(folder)]
    editor.set_up(folder.resolve(), specs, soc=DEFAULT_SOC)
    if arguments.json:
        print_json({"folder": folder.resolve(), "files": sorted(files)})
    else:
        print(*(f"wrote {folder / path}" for path in sorted(files)), sep="\n")
        print("set up clangd, and the schema of op.yaml")
        print(f"its inputs are {', '.join(each.name for each in specs[0].inputs)}")
        print("next: ms-custom-ops check", shlex.quote("./" * (str(folder) in builtin_folders()) + str(folder)))
    return 0


def _with_schema(path: Path, text: str) -> str:
    return f"{editor.schema_comment(path)}\n{text}" if path.name == "op.yaml" else text


def _files_from(name: str, reference: str) -> Files:
    path, _, function = reference.rpartition(":")
    if not (path and function.isidentifier()):
        raise ValueError(f"--from is {reference!r}, but must be FILE.py:FUNCTION or FILE.json")
    file = expand_home(path)
    if not file.is_file():
        raise ValueError(f"--from names {file}, which is not a file")
    sys.path.insert(0, str(file.resolve().parent))  # as for a script
    try:
        with contextlib.redirect_stdout(sys.stderr):
            names = runpy.run_path(str(file), run_name="fused")
            if function not in names:
                raise ValueError(f"{file} defines no {function}")
            return function_files(name, names[function])
    except ValueError:
        raise
    except Exception as error:  # the author's code may fail in any way
        lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(file)]
        raise ValueError(
            f"{file}{''.join(f':{line}' for line in lines[-1:])}: {type(error).__name__}: {error}"
        ) from None


def _attribute(text: str) -> Attribute:
    declaration, has_default, default = text.partition("=")
    name, _, type_ = (part.strip() for part in declaration.partition(":"))
    if type_ not in ("float", "int", "bool"):
        raise ValueError(f"--attr is {text!r}, but must be NAME:float, NAME:int or NAME:bool, with =DEFAULT or without")
    value = (
        attribute_value("--attr", Attribute(name, type_, None), scalar_value(default.strip())) if has_default else None
    )
    return Attribute(name, type_, value)
