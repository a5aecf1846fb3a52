"""Estimate an operator's time on a SoC, and show what its pipes do. Nothing is measured on a device."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any

from ms_custom_ops._cli.bare import add_launch_arguments, read_operator
from ms_custom_ops._cli.cases import add_case_arguments, read_case
from ms_custom_ops._cli.common import add_source_arguments, print_json, print_table
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._spec.socs import choose_rules
from ms_custom_ops._tools.profile.report import profile
from ms_custom_ops._tools.profile.timeline import require_plotting, write_plot, write_trace
from ms_custom_ops._tools.verify.shapes import element_count

_BOUNDS = {
    "memory": "memory",
    "vector": "the vector pipe",
    "scalar": "the scalar pipe",
    "cube": "the Cube unit",
    "L1": "copies to L1",
    "MTE1": "loads from L1",
    "FIX": "copies out of L0C",
    "waiting": "pipes that wait for each other",
    "launch": "the launch",
}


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
    spec = read_operator(arguments.operator, arguments)
    rules = choose_rules(arguments.soc, strict=False, spec=spec)
    case = read_case(spec, arguments) or max(spec.cases, key=element_count, default=None)
    if case is None:
        raise ValueError(f"{spec.name} has no case of its own; give --shape")
    if rules.target.rates is None and (arguments.trace or arguments.plot):
        raise ValueError(f"a timeline needs times, and {rules.soc} has no published rates to estimate them from")
    if arguments.plot:
        require_plotting()
    dtype = chosen_dtypes(spec, [arguments.dtype] if arguments.dtype else None)[0]
    if not rules.has_types_of(spec, dtype):
        raise ValueError(f"{spec.name}: {rules.soc} has no bfloat16")
    print(f"running {spec.name} on the checked backend", file=sys.stderr)
    result = profile(spec, case, dtype, rules)
    shapes = dict.fromkeys("x".join(map(str, shape)) or "scalar" for shape in case.shapes.values())
    title = f"{spec.name}, {dtype}, {' and '.join(shapes)}, for {rules.soc}"
    if result.schedule and arguments.trace:
        write_trace(arguments.trace, result.trace, result.schedule)
    if result.schedule and arguments.plot:
        write_plot(arguments.plot, result.trace, result.schedule, f"{title}: an estimate of one block")
    print_json(result.report) if arguments.json else _print(title, result.report)
    return 0


def _print(title: str, report: dict[str, Any]) -> None:
    rows = [("time", f"no estimate: {report['soc']} has no published rates")]
    if report["estimated_us"] is not None:
        rows = [
            ("estimated time", f"{report['estimated_us']:.1f} us"),
            ("estimated memory limit", f"{report['estimated_memory_limit_us']:.1f} us"),
            ("estimated bound", _BOUNDS[report["estimated_bound"]]),
            ("estimated busy", ", ".join(f"{pipe} {share:.0%}" for pipe, share in report["estimated_busy"].items())),
            ("estimated balance", f"the average core works {report['estimated_balance']:.0%} as long as the last"),
        ]
    if "estimated_share_of_cube_peak" in report:
        rows.append(("estimated Cube use", f"{report['estimated_share_of_cube_peak']:.0%} of its peak"))
    ratio = report["bytes_moved"] / max(report["least_bytes"], 1)
    cores, peak = f"{report['cores_used']} of {report['cores']}", ("peak UB use", f"{report['peak_ub_bytes']:,} bytes")
    if "peak_bytes" in report:
        cores += f" cube cores, with {report['vector_cores_each']} vector cores each"
        sizes = ", ".join(f"{name} {size:,}" for name, size in report["peak_bytes"].items())
        peak = ("peak bytes in use", sizes or "none but the Matmul API's own")
    rows += [
        ("cores", cores),
        ("bytes moved", f"{report['bytes_moved']:,}, which is {ratio:.2f} times its inputs and outputs"),
        peak,
        ("instructions", ", ".join(f"{pipe} {count:,}" for pipe, count in report["instructions"].items())),
    ]
    print(title, *report["notes"], sep="\n")
    print_table(rows)
    print("\ncostliest lines, by estimated cycles" if report["estimated_us"] else "\nmost frequent lines")
    print_table([row for line in report["lines"] for row in _line_rows(line)])


def _line_rows(line: dict[str, Any]) -> list[tuple[str, ...]]:
    """The author's line, and beneath it those of our helpers. One that leads to several instructions names none."""
    rows: list[tuple[str, ...]] = []
    for each in (line, *line["helpers"]):
        share = f"{each['estimated_share']:4.0%}" if "estimated_share" in each else ""
        figures = (each["instruction"], f"{each['calls']:,} calls")
        if each is line:
            name = "several" if "," in figures[0] and line["helpers"] else figures[0]
            rows.append((share, name, figures[1], f"{each['file']}:{each['line']}"))
        else:
            place = f"  in our {'/'.join(Path(each['file']).parts[-2:])}:{each['line']}"
            rows.append(("", f"  {share.strip()} {figures[0]}", figures[1], place))
    return rows
