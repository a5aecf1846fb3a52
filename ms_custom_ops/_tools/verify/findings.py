"""Findings as a report shows them: by source line, each group above that line's text."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from pathlib import Path

from ms_custom_ops._runtime.findings import Finding


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """In the order of the source. Of equal ones the last is kept, and a warning beside the same error is dropped."""
    by_key = {each.key: each for each in findings}
    kept = [each for each in by_key.values() if each.severity != "warning" or (*each.key[:-1], "error") not in by_key]
    return sorted(kept, key=_place)


def listing(findings: Iterable[Finding]) -> list[str]:
    lines = []
    for place, group in itertools.groupby(distinct(findings), _place):
        notes = []
        for finding in group:
            lines.append(f"  {finding}")
            if finding.waiver and finding.severity == "waived":
                lines.append(f"    reason: {finding.waiver.reason}")
            if finding.ends_the_run:
                notes.append("    The run had to stop here, so what comes later was not checked.")
        lines += quoted(*place) + notes
    return lines


def quoted(file: str, line: int, helper_file: str, helper_line: int) -> list[str]:
    """The author's line, and beneath it the line of our helper that it led to."""
    beneath = [f"      in our helper {helper_file}:{helper_line}"] if helper_file else []
    beneath += [f"    {each}" for each in _quoted(helper_file, helper_line)]
    return _quoted(file, line) + beneath


def _place(finding: Finding) -> tuple[str, int, str, int]:
    return finding.file, finding.line, finding.helper_file, finding.helper_line


def _quoted(file: str, line: int) -> list[str]:
    try:
        text = Path(file).read_text(encoding="utf-8", errors="replace").split("\n")[line - 1]
    except (OSError, IndexError):  # it names no line, or one that a #line made up
        return []
    return [f"    {line} | {text.strip()}"]
