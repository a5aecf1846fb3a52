"""Compile operators into the cache, and print where the libraries are."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from ms_custom_ops._backends import COMPILED_BACKENDS
from ms_custom_ops._cli.common import CountingProgress, find_specs, print_json, print_table
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.builder import build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.deployment import deploy
from ms_custom_ops._toolchain.recipes import operator_recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("operators", nargs="*", metavar="NAME|FOLDER", help="by default, every built-in operator")
    parser.add_argument("--dtype", action="append", help="only this dtype; may be repeated")
    parser.add_argument("--backend", choices=COMPILED_BACKENDS, default="cpu")
    parser.add_argument("--out", metavar="DIR", help="also write them here, under stable names for exported models")
    parser.add_argument("-j", "--jobs", type=_job_count, default=0, help="compilers at once; by default, one per CPU")


def run(arguments: argparse.Namespace) -> int:
    out = None if arguments.out is None else Path(os.path.abspath(os.path.expanduser(arguments.out)))
    if out and ":" in str(out):
        raise ValueError(f"--out is {out}, but an exported model cannot refer to a path with a colon")
    variants = [
        (spec, dtype) for spec in find_specs(arguments.operators) for dtype in chosen_dtypes(spec, arguments.dtype)
    ]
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


def _job_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)
