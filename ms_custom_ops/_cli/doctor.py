"""Report versions, the compiler, the instruction set, the cache, and which backends can run."""

from __future__ import annotations

import argparse
import os
import platform
from typing import Any

import numpy as np

from ms_custom_ops import __version__
from ms_custom_ops._base.backends import BACKENDS, COMPILED_BACKENDS, choose_backend, is_card_simulated, obstacle
from ms_custom_ops._base.errors import BuildError
from ms_custom_ops._base.targets import socs
from ms_custom_ops._base.versions import installed_obstacle, mindspore_version
from ms_custom_ops._base.wording import counted
from ms_custom_ops._cli.common import find_specs, print_json, print_table
from ms_custom_ops._runtime.package import require_package
from ms_custom_ops._spec.socs import choose_rules
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.compiler import find_compiler, run_compiler
from ms_custom_ops._toolchain.recipes import operator_recipe
from ms_custom_ops._tools.ascend.toolkit import find_toolkit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It exits with 1 if the backend that calls would use cannot run."


def run(arguments: argparse.Namespace) -> int:
    compiler = _compiler()
    report: dict[str, Any] = {
        "versions": _versions(),
        "compiler": compiler,
        "instruction_set": _instruction_set(),
        "cann": _cann(),
        "socs": list(socs()),
        "cache": _cache(),
        "backends": {backend: _backend(backend, compiler["problem"]) for backend in BACKENDS},
    }
    report["problems"] = _problems(report)
    print_json(report) if arguments.json else _print(report)
    return 1 if report["problems"] else 0


def _versions() -> dict[str, str | None]:
    return {
        "ms_custom_ops": __version__,
        "python": platform.python_version(),
        "mindspore": mindspore_version(),
        "numpy": np.__version__,
    }


def _compiler() -> dict[str, str | None]:
    try:
        command = find_compiler()
        version = run_compiler([*command, "--version"]).partition("\n")[0]
    except BuildError as error:
        return {"command": None, "version": None, "problem": str(error)}
    return {"command": " ".join(command), "version": version, "problem": None}


def _cann() -> dict[str, Any]:
    try:
        toolkit = find_toolkit()
    except BuildError as error:
        return {"folder": None, "version": None, "problem": str(error)}
    return {"folder": toolkit.folder, "version": toolkit.version, "problem": toolkit.caveat}


def _instruction_set() -> dict[str, Any]:
    try:
        name = isa.chosen().name
    except ValueError:  # the backends say why
        name = None
    return {"chosen": name, "runnable": [each.name for each in isa.runnable()]}


def _cache() -> dict[str, Any]:
    folder = Cache().folder
    entries = Cache().entries()
    libraries, size = sum(each.path.suffix == ".so" for each in entries), sum(each.byte_count for each in entries)
    existing = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    writable = existing.is_dir() and os.access(existing, os.W_OK)
    return {"folder": folder, "writable": writable, "libraries": libraries, "bytes": size}


def _backend(backend: str, compiler_problem: str | None) -> dict[str, Any]:
    if reason := obstacle(backend):
        return {"available": False, "reason": reason}
    if backend == "ascend":
        try:
            for spec in find_specs([]):
                require_package(spec, choose_rules().soc)
        except (RuntimeError, ValueError) as error:
            return {"available": False, "reason": str(error)}
        device = "a simulated card" if is_card_simulated() else "a device"
        return {"available": True, "reason": f"there is {device}, and a package with every built-in operator"}
    if backend not in COMPILED_BACKENDS:
        return {"available": True, "reason": "it runs the numpy goldens, and needs no compiler"}
    try:
        cached = [
            Cache().holds(operator_recipe(spec, dtype, backend, isa.chosen()).file_name)
            for spec in find_specs([])
            for dtype in spec.usual_dtypes
        ]
    except (BuildError, ValueError) as error:
        return {"available": False, "reason": str(error)}
    if all(cached):
        return {"available": True, "reason": "every built-in operator is in the cache"}
    state = f"{sum(cached)} of {len(cached)} built-in libraries are in the cache"
    problem = compiler_problem or (None if _cache()["writable"] else "the cache cannot be written")
    return {"available": not problem, "reason": f"{state}, and {problem or 'the others compile on first use'}"}


def _problems(report: dict[str, Any]) -> list[str]:
    problems = [installed_obstacle()]
    try:
        backend = choose_backend(None)
        problems.append(None if report["backends"][backend]["available"] else f"the {backend} backend cannot run")
    except ValueError as error:
        problems.append(str(error))
    return [problem for problem in problems if problem]


def _print(report: dict[str, Any]) -> None:
    compiler, sets, cache = report["compiler"], report["instruction_set"], report["cache"]
    cann, advice = report["cann"], "`prune` frees what is unused" if cache["writable"] else "read-only"
    size = f"{counted(cache['libraries'], 'library', 'libraries')}, {cache['bytes'] / 1e6:.1f} MB in all"
    print_table(
        [
            *((name, version or "not installed") for name, version in report["versions"].items()),
            ("compiler", compiler["problem"] or f"{compiler['command']}: {compiler['version']}"),
            ("CANN", cann["problem"] or f"{cann['folder']}: version {cann['version']}"),
            ("SoCs", ", ".join(name for name, each in socs().items() if name == each.family) + ", and their variants"),
            ("instruction set", f"{sets['chosen']} (this processor runs {', '.join(sets['runnable'])})"),
            ("cache", f"{cache['folder']} ({size}; {advice})"),
            *(
                (f"backend {name}", f"{'can' if state['available'] else 'cannot'} run: {state['reason']}")
                for name, state in report["backends"].items()
            ),
            *(("problem", problem) for problem in report["problems"]),
        ]
    )
