"""Estimate an operator's time on a SoC, and show what its pipes do. Nothing is measured on a device."""

from __future__ import annotations

import argparse
from pathlib import Path

from ms_custom_ops._cli.bare import add_launch_arguments, read_operator
from ms_custom_ops._cli.cases import add_case_arguments, read_case
from ms_custom_ops._cli.common import add_source_arguments, file_to_write, print_json
from ms_custom_ops._spec.socs import choose_rules
from ms_custom_ops._tools.profile.profiling import largest_case, run_profile
from ms_custom_ops._tools.profile.text import Report
from ms_custom_ops._tools.profile.timeline import require_plotting, write_plot, write_trace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "operator", metavar="NAME|FOLDER|FILE", help="built in, with an op.yaml, a CANN project, or a kernel"
    )
    add_case_arguments(parser)
    add_source_arguments(parser)
    add_launch_arguments(parser)
    parser.add_argument("--dtype", help="by default, the operator's first")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="write a timeline that Perfetto opens")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw one block's first tiles, as .svg or .png")
    parser.epilog = "Without --shape it takes the largest case in op.yaml."


def run(arguments: argparse.Namespace) -> int:
    arguments.trace, arguments.plot = file_to_write(arguments.trace), file_to_write(arguments.plot)
    spec = read_operator(arguments.operator, arguments)
    rules = choose_rules(arguments.soc, strict=False, spec=spec)
    case = read_case(spec, arguments) or largest_case(spec, "--shape")
    if rules.target.rates is None and (arguments.trace or arguments.plot):
        raise ValueError(f"a timeline needs times, and {rules.soc} has no published rates to estimate them from")
    if arguments.plot:
        require_plotting()
    result = run_profile(spec, case, arguments.dtype, rules)
    report = Report(result.report)
    if result.schedule and arguments.trace:
        write_trace(arguments.trace, result.trace, result.schedule)
    if result.schedule and arguments.plot:
        write_plot(arguments.plot, result.trace, result.schedule, f"{report.title}: an estimate of one block")
    if arguments.json:
        print_json(report)
    else:
        print(report)
    return 0
