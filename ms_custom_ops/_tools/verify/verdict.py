"""What a check found."""

from __future__ import annotations

from dataclasses import dataclass, field

from ms_custom_ops._base.backends import is_card_simulated
from ms_custom_ops._base.tables import table_text
from ms_custom_ops._runtime.findings import Finding
from ms_custom_ops._tools.verify.explanation import Explanation
from ms_custom_ops._tools.verify.findings import listing


@dataclass(frozen=True)
class Failure:
    backend: str
    message: str
    case: str  # the smallest that was found to fail
    command: str  # repeats it
    explanation: Explanation | None = None  # of a wrong result


@dataclass
class Row:
    operator: str
    dtype: str
    cases: int = 0
    worst_ulp: dict[str, float] = field(default_factory=dict)  # by backend; empty without a golden
    share_of_bound: float | None = None  # of the worst element's error; over 1 fails
    gradient: str = "not checked"  # or none, ok, partly, FAILED
    failure: Failure | None = None
    findings: list[Finding] = field(default_factory=list)


@dataclass
class Verdict:
    soc: str
    strict: bool
    on_device: bool = False
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    is_simulated: bool = field(default_factory=is_card_simulated)

    @property
    def passed(self) -> bool:
        return not any(row.failure for row in self.rows)

    def __str__(self) -> str:
        backends = ("ascend",) if self.on_device else ("checked", "cpu")
        table = [
            ("operator", "dtype", "cases", *(f"worst ULP, {each}" for each in backends), "of bound", "gradient", "")
        ]
        for row in self.rows:
            errors = [_ulp_text(row.worst_ulp[each]) if each in row.worst_ulp else "-" for each in backends]
            share = "-" if row.share_of_bound is None else f"{100 * row.share_of_bound:.3g}%"
            outcome = "FAILED" if row.failure else "ok"
            table.append((row.operator, row.dtype, str(row.cases), *errors, share, row.gradient, outcome))
        lines = [table_text(table)]
        for row in self.rows:
            if failure := row.failure:
                lines += ["", f"{row.operator} in {row.dtype} fails on {failure.backend}:"]
                if not any(each.severity == "error" for each in row.findings):
                    lines.append(f"  {failure.message}")
                lines += failure.explanation.lines() if failure.explanation else []
                lines += listing(row.findings)
                lines += [f"  smallest failing case: {failure.case}", f"  to repeat it: {failure.command}"]
        shown = {each.key for row in self.rows if row.failure for each in row.findings}
        if others := [each for row in self.rows for each in row.findings if each.key not in shown]:
            lines += ["", "Findings that do not fail:", *listing(others)]
        lines += ["", *dict.fromkeys(self.warnings + self.notes)]
        lines += ["Not checked:", *(f"  {each}" for each in dict.fromkeys(self.not_checked))]
        lines += (
            [] if self.on_device and not self.is_simulated else [f"  a real device, and SoCs other than {self.soc}"]
        )
        device = "a simulated card" if self.is_simulated else "the device"
        where = device if self.on_device else f"a CPU, under the {'strict ' * self.strict}rules of {self.soc}"
        return "\n".join([*lines, f"{'passed' if self.passed else 'FAILED'} on {where}"])


def _ulp_text(ulp: float) -> str:
    return f"{ulp:.2f}" if ulp == 0 or 0.01 <= ulp < 1e4 else f"{ulp:.2g}"
