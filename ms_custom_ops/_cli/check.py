"""Run an operator under a SoC's rules and on the cpu backend, and compare it with its golden."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from pathlib import Path

from ms_custom_ops._cli.cases import add_case_arguments, read_case
from ms_custom_ops._cli.common import CountingProgress, print_json
from ms_custom_ops._project import find_spec
from ms_custom_ops._socs import choose_rules
from ms_custom_ops._verify.checking import Scope, judge
from ms_custom_ops._verify.inputs import VALUES
from ms_custom_ops._verify.verdict import Row


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_case_arguments(parser)
    parser.add_argument("--dtype", action="append", default=[], help="only this dtype; may be repeated")
    parser.add_argument("--golden", type=Path, metavar="FILE", help="a Python file with a function named golden")
    parser.add_argument("--values", action="append", default=[], choices=VALUES, help="only this kind of input")
    parser.add_argument("--backend", action="append", default=[], choices=("checked", "cpu"), help="only this one")
    parser.add_argument("--strict", action="store_true", default=None, help="without the compiler's automatic waits")
    parser.epilog = "With --shape it runs that one case. Otherwise it runs those in op.yaml, and derives more."


def run(arguments: argparse.Namespace) -> int:
    spec = find_spec(arguments.operator, arguments.name)
    if arguments.golden:
        if not arguments.golden.is_file():
            raise ValueError(f"--golden is {arguments.golden}, which is not a file")
        spec = dataclasses.replace(spec, golden=arguments.golden.resolve())
    case, rules = read_case(spec, arguments), choose_rules(arguments.soc, arguments.strict)
    backends = sorted(set(arguments.backend))  # checked first, since it survives what cpu may not
    scope = Scope(rules, arguments.dtype, [case] if case else [], arguments.values, backends)
    verdict = judge(spec, scope, CountingProgress(), _show_progress)
    if arguments.json:
        for row in verdict.rows:  # JSON has no infinity
            row.worst_ulp = {backend: min(ulp, sys.float_info.max) for backend, ulp in row.worst_ulp.items()}
        print_json({"passed": verdict.passed, **dataclasses.asdict(verdict)})
    else:
        print(verdict)
    return 0 if verdict.passed else 1


def _show_progress(row: Row) -> None:
    print(f"ran {row.cases} cases of {row.operator} in {row.dtype}", file=sys.stderr)
