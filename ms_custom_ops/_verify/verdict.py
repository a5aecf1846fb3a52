"""What a check found."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Failure:
    backend: str
    message: str
    case: str  # the smallest that was found to fail
    command: str  # repeats it


@dataclass
class Row:
    operator: str
    dtype: str
    cases: int = 0
    worst_ulp: dict[str, float] = field(default_factory=dict)  # by backend; empty without a golden
    failure: Failure | None = None


@dataclass
class Verdict:
    soc: str
    strict: bool
    on_device: bool = False
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not any(row.failure for row in self.rows)

    def __str__(self) -> str:
        backends = ("ascend",) if self.on_device else ("checked", "cpu")
        table = [("operator", "dtype", "cases", *(f"worst ULP, {each}" for each in backends), "")]
        for row in self.rows:
            errors = [f"{row.worst_ulp[each]:.2f}" if each in row.worst_ulp else "-" for each in backends]
            table.append((row.operator, row.dtype, str(row.cases), *errors, "FAILED" if row.failure else "ok"))
        widths = [max(map(len, column)) for column in zip(*table)]
        lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
        for row in self.rows:
            if failure := row.failure:
                lines += ["", f"{row.operator} in {row.dtype} fails on {failure.backend}:", f"  {failure.message}"]
                lines += [f"  smallest failing case: {failure.case}", f"  to repeat it: {failure.command}"]
        lines += ["", *dict.fromkeys(self.warnings + self.notes)]
        where = "the device" if self.on_device else f"a CPU, under the {'strict ' * self.strict}rules of {self.soc}"
        return "\n".join([*lines, f"{'passed' if self.passed else 'FAILED'} on {where}"])
