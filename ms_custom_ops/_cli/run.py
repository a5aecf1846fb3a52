"""Run a C++ or Python program on a simulated card."""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from ms_custom_ops._base.backends import COMPILED_BACKENDS
from ms_custom_ops._base.home import expand_home
from ms_custom_ops._cli.common import add_source_arguments, builtins_for, find_specs, read_options
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._runtime.project import find_spec
from ms_custom_ops._runtime.project_files import is_project, types_in
from ms_custom_ops._spec import Spec, builtin_folders
from ms_custom_ops._spec.socs import choose_rules
from ms_custom_ops._spec.source_options import NO_OPTIONS, SourceOptions
from ms_custom_ops._tools.card.card import Card

_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="C++ files, one with a main; or one Python file")
    parser.add_argument(
        "--op",
        action="append",
        default=[],
        metavar="NAME|FOLDER",
        help="give the card this operator, or a project's, instead of the built-in ones; may be repeated",
    )
    add_source_arguments(parser)
    parser.add_argument("--soc", help="the card's SoC")
    parser.add_argument("--backend", choices=COMPILED_BACKENDS, default="checked", help="what runs the kernels")
    parser.epilog = "What follows -- goes to the program. The exit status is the program's, or 1 after a finding."


def run(arguments: argparse.Namespace) -> int:
    files, options = list(dict.fromkeys(map(_existing, arguments.files))), read_options(arguments)
    is_python = _is_python(files)
    if is_python and not arguments.op and options != NO_OPTIONS:
        raise ValueError("-I, -D and --waive are for C++ files and for what --op names, and there are neither")
    specs = _operators(arguments.op, options, arguments.soc)
    rules = choose_rules(arguments.soc, spec=specs[0])
    dtypes = {spec: [each for each in spec.dtypes if rules.has_types_of(spec, each)] for spec in specs}
    card = Card(dtypes, rules, arguments.backend)
    print(f"ms-custom-ops: the card is simulated ({rules.soc}, {arguments.backend}), on this CPU", file=sys.stderr)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # which ends the program too
    if is_python:
        outcome = card.run_python(files[0], arguments.program_arguments)
    else:
        outcome = card.run_cpp(files, options, arguments.program_arguments)
    if outcome.status < 0:
        print(f"ms-custom-ops: the program ended with '{signal.strsignal(-outcome.status)}'", file=sys.stderr)
    if outcome.has_findings:
        return 1
    return 128 - outcome.status if outcome.status < 0 else outcome.status


def split_off_arguments(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Ours, and the program's. argparse would take those for more files."""
    at = words.index("--") if words[:1] == ["run"] and "--" in words else len(words)
    return list(words[:at]), list(words[at + 1 :])


def _existing(name: str) -> Path:
    file = expand_home(name).resolve()
    if not file.is_file():
        raise ValueError(f"{name} is not a file; the program's own arguments go after --")
    return file


def _is_python(files: Sequence[Path]) -> bool:
    """A script such as pytest has no suffix."""
    for file in files:
        if file.suffix == ".py" or (not file.suffix and _is_script(file)):
            if len(files) > 1:
                raise ValueError(f"{file.name} is Python, and so goes alone; its own arguments go after --")
            return True
        if file.suffix not in _CPP_SUFFIXES:
            raise ValueError(f"{file.name} is neither Python (.py) nor a C++ source ({', '.join(_CPP_SUFFIXES)})")
    return False


def _is_script(file: Path) -> bool:
    with file.open("rb") as stream:
        start = stream.read(4096)
    return start.startswith(b"#!") and b"python" in start


def _operators(names: Sequence[str], options: SourceOptions, soc: str | None) -> list[Spec]:
    """All of a project's, and those that gradients call."""
    chosen = [] if names else find_specs(builtins_for(choose_rules(soc)))
    for name in names:
        folder = expand_home(name)
        is_bare = name not in builtin_folders() and is_project(folder) and not (folder / "op.yaml").exists()
        types = types_in(folder) if is_bare else ()
        chosen += [find_spec(name, each, options) for each in types] or [find_spec(name, None, options)]
    by_type: dict[str, Spec] = {}
    for spec in (each for named in chosen for each in Implementation(named).with_gradients()):
        if by_type.setdefault(spec.type, spec).kernel != spec.kernel:
            raise ValueError(f"{by_type[spec.type].folder} and {spec.folder} both have the type {spec.type}")
    return list(by_type.values())
