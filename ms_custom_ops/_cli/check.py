"""Run an operator under a SoC's rules and on the cpu backend, and compare it with its golden."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from pathlib import Path

from ms_custom_ops._cli.bare import add_launch_arguments, read_operator
from ms_custom_ops._cli.cases import add_case_arguments, read_case
from ms_custom_ops._cli.common import add_source_arguments, builtins_for, file_to_write, print_json
from ms_custom_ops._spec.socs import choose_rules
from ms_custom_ops._toolchain.builder import CountingProgress
from ms_custom_ops._tools.profile.timeline import require_plotting
from ms_custom_ops._tools.verify.checking import Scope, judge, show_progress
from ms_custom_ops._tools.verify.exhibits import Exhibit, most_telling
from ms_custom_ops._tools.verify.inputs import VALUES
from ms_custom_ops._tools.verify.verdict import Verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("operators", nargs="*", metavar="NAME|FOLDER|FILE", help="by default, every built-in operator")
    add_case_arguments(parser)
    add_source_arguments(parser)
    add_launch_arguments(parser)
    parser.add_argument("--dtype", action="append", default=[], help="only this dtype; may be repeated")
    parser.add_argument("--golden", type=Path, metavar="FILE", help="a Python file with a function named golden")
    parser.add_argument("--values", action="append", default=[], choices=VALUES, help="only this kind of input")
    parser.add_argument(
        "--backend",
        action="append",
        default=[],
        choices=("checked", "cpu", "ascend"),
        help="instead of checked and cpu",
    )
    parser.add_argument("--strict", action="store_true", default=None, help="without the compiler's automatic waits")
    parser.add_argument("--dump", type=Path, metavar="FILE", help="save the failing case's arrays, for numpy.load")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw where the errors lie, as .svg or .png")
    parser.epilog = "With --shape it runs that one case. Otherwise it runs those in op.yaml, and derives more."


def run(arguments: argparse.Namespace) -> int:
    if "ascend" in arguments.backend and set(arguments.backend) != {"ascend"}:
        raise ValueError("--backend ascend goes alone")
    if arguments.plot:
        require_plotting()
        if arguments.plot.suffix.lower() not in (".svg", ".png", ".pdf"):
            raise ValueError(f"--plot is {arguments.plot}, and has to end in .svg, .png or .pdf")
    arguments.dump, arguments.plot = file_to_write(arguments.dump), file_to_write(arguments.plot)
    exhibits: list[Exhibit] = []
    backends = sorted(set(arguments.backend))  # checked before cpu, since it survives what that may not
    specs = [
        read_operator(each, arguments) for each in arguments.operators or builtins_for(choose_rules(arguments.soc))
    ]
    if arguments.golden:
        if not arguments.golden.is_file():
            raise ValueError(f"--golden is {arguments.golden}, which is not a file")
        specs = [dataclasses.replace(spec, golden=arguments.golden.resolve()) for spec in specs]
    rules = [choose_rules(arguments.soc, arguments.strict, spec) for spec in specs]
    verdict = Verdict(", ".join(dict.fromkeys(each.soc for each in rules)), rules[0].strict, backends == ["ascend"])
    for spec, own_rules, case in zip(specs, rules, [read_case(spec, arguments) for spec in specs]):
        scope = Scope(own_rules, arguments.dtype, [case] if case else [], arguments.values, backends, exhibits)
        judge(spec, scope, verdict, CountingProgress(), show_progress)
    if arguments.dump:
        verdict.notes.append(most_telling(exhibits).dump(arguments.dump))
    if arguments.plot:
        verdict.notes.append(most_telling(exhibits).plot(arguments.plot))
    if arguments.json:
        for row in verdict.rows:  # JSON has no infinity
            row.worst_ulp = {backend: min(ulp, sys.float_info.max) for backend, ulp in row.worst_ulp.items()}
            row.share_of_bound = row.share_of_bound and min(row.share_of_bound, sys.float_info.max)
        print_json({"passed": verdict.passed, **dataclasses.asdict(verdict)})
    else:
        print(verdict)
    return 0 if verdict.passed else 1
