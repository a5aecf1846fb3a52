"""Compile operators into the cache, and print where the libraries are."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from ms_custom_ops._base.backends import COMPILED_BACKENDS
from ms_custom_ops._base.dtypes import canonical_name
from ms_custom_ops._base.home import expand_home
from ms_custom_ops._base.targets import socs
from ms_custom_ops._cli.common import (
    add_source_arguments,
    builtins_for,
    find_specs,
    print_json,
    print_table,
    read_options,
)
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._spec.socs import Rules, choose_rules
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.builder import CountingProgress, build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.deployment import deploy
from ms_custom_ops._toolchain.recipes import operator_recipe
from ms_custom_ops._tools.ascend.project import write_project
from ms_custom_ops._tools.ascend.toolkit import build_and_install, find_toolkit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("operators", nargs="*", metavar="NAME|FOLDER", help="by default, every built-in operator")
    add_source_arguments(parser)
    parser.add_argument("--dtype", action="append", help="only this dtype; may be repeated")
    parser.add_argument("--backend", choices=COMPILED_BACKENDS, default="cpu")
    parser.add_argument("--out", metavar="DIR", help="also write them here, under stable names; or the CANN project")
    parser.add_argument(
        "--target",
        type=str.lower,
        choices=socs(),
        metavar="SOC",
        help="write a CANN project for this SoC, and build it",
    )
    parser.add_argument("--sources-only", action="store_true", help="with --target, stop after writing")
    parser.add_argument("-j", "--jobs", type=_job_count, default=0, help="compilers at once; by default, one per CPU")


def run(arguments: argparse.Namespace) -> int:
    out = None if arguments.out is None else Path(os.path.abspath(expand_home(arguments.out)))
    if out and ":" in str(out):
        raise ValueError(f"--out is {out}, but neither an exported model nor CANN can refer to a path with a colon")
    names = arguments.operators
    if not names and (arguments.target or arguments.backend == "checked"):
        names = builtins_for(choose_rules(arguments.target))
    specs = find_specs(names, read_options(arguments))
    if arguments.target:
        return _package(arguments, specs, out)
    if arguments.sources_only:
        raise ValueError("--sources-only goes with --target")
    variants = [(spec, dtype) for spec in specs for dtype in chosen_dtypes(spec, arguments.dtype)]
    recipes = [operator_recipe(spec, dtype, arguments.backend, isa.chosen()) for spec, dtype in variants]
    paths = build(recipes, Cache(), CountingProgress(), arguments.jobs)
    if out:
        paths = deploy(recipes, Cache(), out)
        print(f"export with MS_CUSTOM_OPS_CACHE={out}, and the model refers to these:", file=sys.stderr)
    rows = [(spec.name, dtype, str(path)) for (spec, dtype), path in zip(variants, paths)]
    if arguments.json:
        print_json({"libraries": [dict(zip(("operator", "dtype", "path"), row)) for row in rows]})
    else:
        print_table(rows)
    return 0


def _package(arguments: argparse.Namespace, chosen: list[Spec], out: Path | None) -> int:
    """--dtype adds to the usual dtypes here, since a package replaces the one before it."""
    if out is None:
        raise ValueError("--target needs --out, the folder for the project")
    rules, extra = Rules(arguments.target), [canonical_name(dtype) for dtype in arguments.dtype or ()]
    specs = {each.folder: each for spec in chosen for each in Implementation(spec).with_gradients()}
    for dtype in extra:
        if not any(dtype in spec.dtypes and rules.has_types_of(spec, dtype) for spec in specs.values()):
            raise ValueError(f"none of the operators takes {dtype} on {rules.soc}")
    operators = {
        spec: [each for each in spec.dtypes if each in (*spec.usual_dtypes, *extra) and rules.has_types_of(spec, each)]
        for spec in specs.values()
    }
    if lacking := [spec.name for spec, dtypes in operators.items() if not dtypes]:
        raise ValueError(f"{rules.soc} has no bfloat16, and {lacking[0]} has nothing else")
    write_project(out, operators, rules.target.family)
    print(f"wrote a CANN project for {rules.target.family} into {out}", file=sys.stderr)
    report: dict[str, Any] = {"project": out, "operators": {spec.type: dtypes for spec, dtypes in operators.items()}}
    if not arguments.sources_only:
        toolkit = find_toolkit()
        print(*filter(None, (f"building with {toolkit.folder}", toolkit.caveat)), sep="\n", file=sys.stderr)
        report["package"] = package = build_and_install(out, toolkit)
        report["libraries"] = sorted(package.glob("**/*.so"))
        print(f"before Python starts, run: source {shlex.quote(f'{package}/bin/set_env.bash')}", file=sys.stderr)
    if arguments.json:
        print_json(report)
    else:
        print_table([(type_, ", ".join(dtypes)) for type_, dtypes in report["operators"].items()])
        sys.stdout.writelines(f"{library}\n" for library in report.get("libraries", ()))
    return 0


def _job_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)
