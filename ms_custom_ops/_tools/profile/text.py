"""A profile as people read it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ms_custom_ops._base.reports import Shown
from ms_custom_ops._base.tables import table_text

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


class Report(Shown, dict[str, Any]):
    """Has the keys of `ms-custom-ops profile --json`, and shows as that command's text."""

    @property
    def title(self) -> str:
        shapes = dict.fromkeys("x".join(map(str, shape)) or "scalar" for shape in self["shapes"].values())
        return f"{self['operator']}, {self['dtype']}, {' and '.join(shapes)}, for {self['soc']}"

    def __str__(self) -> str:
        heading = "costliest lines, by estimated cycles" if self["estimated_us"] else "most frequent lines"
        lines = table_text([row for line in self["lines"] for row in _line_rows(line)])
        return "\n".join([self.title, *self["notes"], table_text(_figures(self)), "", heading, lines])


def _figures(report: dict[str, Any]) -> list[tuple[str, str]]:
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
    return rows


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
