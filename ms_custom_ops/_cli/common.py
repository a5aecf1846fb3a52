"""What the commands share."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ms_custom_ops._base.tables import table_text
from ms_custom_ops._runtime.implementation import builtin
from ms_custom_ops._runtime.project import find_spec
from ms_custom_ops._spec import Spec, builtin_folders
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._spec.source_options import NO_OPTIONS, SourceOptions, source_options


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-I",
        dest="include_dirs",
        action="append",
        default=[],
        metavar="DIR",
        help="look for headers here too; may be repeated",
    )
    parser.add_argument(
        "-D",
        dest="defines",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="define a macro; may be repeated",
    )
    parser.add_argument(
        "--waive",
        action="append",
        default=[],
        metavar="'FILE:LINE: KIND: REASON'",
        help="accept the findings of this kind at this line; may be repeated",
    )


def read_options(arguments: argparse.Namespace) -> SourceOptions:
    return source_options(arguments.include_dirs, arguments.defines, arguments.waive)


def find_specs(names: Sequence[str], options: SourceOptions = NO_OPTIONS) -> list[Spec]:
    """With no names, every built-in operator."""
    return [find_spec(name, None, options) for name in names or builtin_folders()]


def builtins_for(rules: Rules) -> list[str]:
    """The built-in operators that the SoC can run. It says which it leaves out."""
    lacking = {name: rules.lacking_calls(builtin(name).spec) for name in builtin_folders()}
    for name in filter(lacking.get, lacking):
        print(f"{name} is left out: it needs {lacking[name][0]}, which {rules.soc} lacks", file=sys.stderr)
    return [name for name, calls in lacking.items() if not calls]


def file_to_write(given: Path | None) -> Path | None:
    """Refuses it before the command takes its time. A shell leaves the ~ in --plot=~/a.png."""
    file = given and Path(os.path.expanduser(given))
    if file and (file.is_dir() or not file.parent.is_dir()):
        reason = "it is a folder" if file.is_dir() else f"there is no folder {file.parent}"
        raise ValueError(f"{file} cannot be written: {reason}")
    return file


def print_json(report: Any) -> None:
    print(json.dumps(report, indent=2, default=str))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    print(table_text(rows))
