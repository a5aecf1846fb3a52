"""All findings of a run on the checked backend. cpu_runtime/checks/findings.h is the other side."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec.waivers import Waiver

_SEVERITIES = ("error", "warning")  # by mco::checks::Severity
_FIELD_COUNT = 8


@dataclass(frozen=True)
class Finding:
    file: str  # empty if it names no line
    line: int
    kind: str
    text: str
    severity: str  # error, warning or waived
    waiver: Waiver | None  # one that ends the run is an error all the same
    ends_the_run: bool
    helper_file: str = ""  # where the line above has called one of ours, and the fault is in there
    helper_line: int = 0

    @property
    def key(self) -> tuple[str, int, str, int, str, str]:
        """Findings are distinct if this is."""
        return self.file, self.line, self.helper_file, self.helper_line, self.kind, self.severity

    def __str__(self) -> str:
        words = [f"{self.file}:{self.line}"] if self.file else []
        words += [] if self.severity == "error" else [self.severity]
        return ": ".join([*words, self.kind, self.text])


@contextlib.contextmanager
def going_on(operator: Implementation, dtype: str, found: list[Finding] | None = None) -> Iterator[None]:
    """Meanwhile this thread's launches go on after a finding, and raise their first error only when they have ended.

    `found` gets the findings, and is for where only this operator runs.
    """
    runtime = operator.library(dtype, "checked").symbols
    runtime.mco_read_findings.restype = ctypes.c_int64
    runtime.mco_start_findings()
    try:
        yield
    finally:
        address = ctypes.c_void_p()
        size = runtime.mco_read_findings(ctypes.byref(address))
        fields = ctypes.string_at(address, size).split(b"\0")[:-1]
        runtime.mco_end_findings()
        if found is not None:
            starts = range(0, len(fields), _FIELD_COUNT)
            found += (_finding(fields[at : at + _FIELD_COUNT], operator.spec.waivers) for at in starts)


def _finding(fields: Sequence[bytes], waivers: Sequence[Waiver]) -> Finding:
    file, helper_file, words = (each.decode(errors="replace") for each in fields[:3])
    kind, _, text = words.partition(": ")
    line, helper_line, severity, place, ends_the_run = map(int, fields[3:])
    waiver = waivers[place] if place >= 0 else None
    outcome = "waived" if waiver and not ends_the_run else _SEVERITIES[severity]
    return Finding(file, line, kind, text, outcome, waiver, bool(ends_the_run), helper_file, helper_line)
