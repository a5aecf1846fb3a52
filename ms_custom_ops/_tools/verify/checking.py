"""One verdict on an operator: its cases and generated ones, on the checked and cpu backends, against its golden."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import shlex
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ms_custom_ops._api.operator import Operator, spec_meant
from ms_custom_ops._base.backends import COMPILED_BACKENDS, require_backend
from ms_custom_ops._base.reports import Text
from ms_custom_ops._base.wording import counted
from ms_custom_ops._runtime.findings import going_on
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import Case, Spec, builtin_folders
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._spec.socs import Rules, choose_rules, default_soc
from ms_custom_ops._spec.source_options import Defines, Folders, source_options
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.builder import CountingProgress, Progress, build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.recipes import operator_recipe
from ms_custom_ops._tools.verify import omissions
from ms_custom_ops._tools.verify.exhibits import Exhibit
from ms_custom_ops._tools.verify.explanation import Explanation, explain
from ms_custom_ops._tools.verify.findings import distinct
from ms_custom_ops._tools.verify.first_cases import needs_no_cases
from ms_custom_ops._tools.verify.gradients import check_gradient
from ms_custom_ops._tools.verify.repeating import case_text, shape_options, value_options
from ms_custom_ops._tools.verify.shapes import element_count, require_within_limit
from ms_custom_ops._tools.verify.trial import Fault, Record, Trial
from ms_custom_ops._tools.verify.verdict import Failure, Row, Verdict


@dataclass(frozen=True)
class Scope:
    """What is empty here means all that op.yaml has, or the usual."""

    rules: Rules
    dtypes: Sequence[str] = ()
    cases: Sequence[Case] = ()  # run as they are, with none generated from them
    values: Sequence[str] = ()
    backends: Sequence[str] = ()
    exhibits: list[Exhibit] | None = None  # gets one for each row


def check(
    operator: str | os.PathLike[str] | Operator,
    dtype: str | None = None,
    soc: str | None = None,
    *,
    strict: bool | None = None,
    include_dirs: Folders = (),
    defines: Defines = (),
    waivers: Iterable[str] = (),
) -> str:
    """`ms-custom-ops check`, for a test suite. Returns the report, or raises AssertionError with it.

    `operator` is a folder, a built-in operator's name, or what `load` returned. Without `dtype` it checks
    all the usual ones. Progress goes to stderr. `include_dirs`, `defines` and `waivers` are as for `load`.
    """
    __tracebackhide__ = True
    spec = spec_meant(operator, source_options(include_dirs, defines, waivers))
    rules = choose_rules(soc, strict, spec)
    verdict = Verdict(rules.soc, rules.strict)
    judge(spec, Scope(rules, () if dtype is None else [dtype]), verdict, CountingProgress(), show_progress)
    if not verdict.passed:
        raise AssertionError(f"\n{verdict}")
    return Text(verdict)


def show_progress(row: Row) -> None:
    print(f"ran {counted(row.cases, 'case')} of {row.operator} in {row.dtype}", file=sys.stderr)


def judge(
    spec: Spec,
    scope: Scope,
    verdict: Verdict,
    progress: Progress | None = None,
    report: Callable[[Row], None] = lambda _: None,
) -> None:
    """Adds its rows to the verdict."""
    if not (scope.cases or _has_cases(spec)):
        source = "a CANN project has none" if spec.is_project else "its op.yaml has none"
        raise ValueError(
            f"{spec.name} needs a case to run, and {source}; give a shape with ms-custom-ops check --shape"
        )
    for case in scope.cases or spec.cases:
        require_within_limit(spec.name, case.shapes)
    backends = scope.backends or ("checked", "cpu")
    for backend in backends:
        require_backend(spec.name, backend)
    verdict.notes += scope.rules.notes_on(spec)
    operator = Implementation(spec, scope.rules)
    operators = [operator, *_own_gradients(operator, scope, verdict)]
    dtypes = {operator: _dtypes(spec, scope.dtypes, scope.rules, verdict)}
    for each in operators[1:]:
        wanted = _matching_dtypes(each.spec, dtypes[operator]) if scope.dtypes else ()
        dtypes[each] = _dtypes(each.spec, wanted, scope.rules, verdict)
    recipes = [
        operator_recipe(each.spec, dtype, backend, isa.chosen(), scope.rules)
        for each in operators
        for dtype in dtypes[each]
        for backend in backends
        if backend in COMPILED_BACKENDS
    ]
    build(recipes, Cache(), progress)
    # Once it has freed a block this large, glibc stops handing its heap back after each of a golden's temporaries.
    np.empty(16 << 20, np.uint8)
    extremes = "finite" if scope.rules.target.saturates else "special"
    values = scope.values or ("random", extremes)[: 1 if spec.is_foreign else 2]
    scope = dataclasses.replace(scope, backends=backends, values=values)
    first_row = len(verdict.rows)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        for each in operators:
            records = []
            for dtype in dtypes[each]:
                records.append(_add_row(each, dtype, scope, verdict))
                report(verdict.rows[-1])
            left_out = list(omissions.of_scope(each.spec, dtypes[each], backends, values))
            if any(row.failure for row in verdict.rows[len(verdict.rows) - len(records) :]):
                left_out.append("what comes after a failure")
            else:
                left_out += omissions.of_records(each.spec, records, is_one_case=bool(scope.cases))
            verdict.not_checked += [f"{each.spec.name}: {omission}" for omission in left_out]
    verdict.warnings += sorted({str(warning.message) for warning in caught})
    if "checked" in backends:
        used = {finding.waiver for row in verdict.rows[first_row:] for finding in row.findings}
        verdict.notes += [
            f"{spec.name}: the waiver of {waiver.kind} at {waiver.file}:{waiver.line} matches no finding in what ran."
            for each in operators
            for waiver in each.spec.waivers
            if waiver not in used
        ]


def _add_row(operator: Implementation, dtype: str, scope: Scope, verdict: Verdict) -> Record:
    spec = operator.spec
    trial = Trial(operator, dtype, scope.backends, saturates=scope.rules.target.saturates, goes_on=True)
    cases = scope.cases or spec.cases or trial.maker.first(trial.runs)
    if not cases:
        raise ValueError(f"{spec.name} refused all shapes that were guessed for it; add a case to its op.yaml")
    fault, record = trial.run(cases, scope.values, generates=not scope.cases), trial.record
    row = Row(
        spec.name, dtype, len(record.cases), record.worst_ulp, record.share_of_bound if record.worst_ulp else None
    )
    row.findings = distinct([*record.findings, *(fault.findings if fault else ())])
    verdict.rows.append(row)
    widest = fault and trial.widened(fault, cases)
    explanation = explain(spec, trial, fault, widest) if fault and widest else None
    if scope.exhibits is not None:
        usual = Fault(scope.backends[0], "", max(cases, key=element_count), scope.values[0])
        small, wide = fault or usual, widest or usual
        scope.exhibits.append(
            Exhibit(spec, dtype, trial, small.case, wide.case, wide.values, wide.backend, bool(fault))
        )
    if record.worst_excused and not fault:
        verdict.notes.append(
            f"{spec.name} in {dtype}: errors of up to {record.worst_excused:.3g} pass by the absolute bound alone."
        )
    if spec.gradient is None:
        row.gradient = "none"
    elif not fault:
        varied = [] if scope.cases else trial.maker.varied(cases)
        fault = _check_gradient(operator, [*cases, *varied], scope, row, verdict)
    row.failure = _failure(spec, dtype, scope.rules, fault, explanation) if fault else None
    return record


def _check_gradient(
    operator: Implementation, cases: Sequence[Case], scope: Scope, row: Row, verdict: Verdict
) -> Fault | None:
    name, backend = operator.spec.name, scope.backends[-1]
    if backend not in COMPILED_BACKENDS or operator.spec.golden is None:
        verdict.not_checked.append(f"{name}: its gradient, which takes a golden, and the checked or cpu backend")
        return None
    with going_on(operator, row.dtype) if backend == "checked" else contextlib.nullcontext():
        report = check_gradient(operator, row.dtype, backend, cases)
    if report.failure:
        row.gradient = "FAILED"
        return Fault(backend, *report.failure, "random")
    if report.checked:
        spec = operator.spec
        unconfirmed = [
            each
            for each in (spec.gradient.results if spec.gradient else ())
            if each not in report.checked + report.without
        ]
        row.gradient = "partly" if unconfirmed else "ok"
        verdict.not_checked += [f"{name}: the gradient of {each} in {row.dtype}, at any point" for each in unconfirmed]
        verdict.notes.append(
            f"{name}: the gradient of {', '.join(report.checked)} agrees with finite differences of the golden."
        )
    elif not report.unchecked or not operator.spec.gradient or not operator.spec.gradient.results:
        row.gradient = "none"
    if report.without:
        verdict.notes.append(f"{name}: there is no gradient for {', '.join(report.without)}.")
    if report.unchecked:
        verdict.not_checked.append(f"{name}: its gradient in {row.dtype}, where {report.unchecked}")
    return None


def _own_gradients(operator: Implementation, scope: Scope, verdict: Verdict) -> list[Implementation]:
    """The operators that its gradient calls, apart from itself and the built-in ones."""
    called = [each.spec for each in operator.gradient_operators.values() if each is not operator]
    others = [each for each in called if each.folder not in builtin_folders().values()]
    if scope.cases:
        verdict.not_checked += [f"{each.name}: its own cases, which run without --shape" for each in others]
        return []
    verdict.not_checked += [
        f"{each.name}: all of it, since no op.yaml gives it a case" for each in others if not _has_cases(each)
    ]
    return [Implementation(each, scope.rules) for each in others if _has_cases(each)]


def _has_cases(spec: Spec) -> bool:
    return bool(spec.cases) or needs_no_cases(spec)


def _matching_dtypes(called: Spec, dtypes: Sequence[str]) -> list[str]:
    """An operator that a gradient calls may have other type variables than the one whose gradient it is."""
    firsts = [each.partition("+")[0] for each in dtypes]
    alike = [each for each in called.dtypes if each.partition("+")[0] in firsts]
    return [each for each in alike if each in dtypes] or alike


def _dtypes(spec: Spec, wanted: Sequence[str], rules: Rules, verdict: Verdict) -> list[str]:
    dtypes = chosen_dtypes(spec, wanted)
    kept = [dtype for dtype in dtypes if rules.has_types_of(spec, dtype)]
    if not kept:
        raise ValueError(f"{spec.name}: {rules.soc} has no bfloat16")
    if kept != dtypes:
        verdict.notes.append(f"bfloat16 was left out, since {rules.soc} has none.")
    return kept


def _failure(spec: Spec, dtype: str, rules: Rules, fault: Fault, explanation: Explanation | None) -> Failure:
    shapes, values = shape_options(spec, fault.case), value_options(fault.case)
    words = [
        "ms-custom-ops",
        "check",
        spec.name
        if builtin_folders().get(spec.name) == spec.folder
        else str(spec.kernel if spec.launch else spec.folder),
    ]
    words += [*spec.options.flags, *(f"--waive={each}" for each in spec.options.waivers)]
    words += ["--name", spec.type] if spec.is_project else []
    words += ["--golden", str(spec.golden)] if spec.is_foreign and spec.golden else []
    if launch := spec.launch:
        words += ["--entry", launch.entry, "--blocks", str(launch.blocks), *(f"--arg={each}" for each in launch.texts)]
    else:
        words += ["--dtype", dtype, *(word for shape in shapes for word in ("--shape", shape))]
    words += [word for value in values for word in ("--attr", value)]
    words += ["--values", fault.values, "--backend", fault.backend]
    words += ["--soc", rules.soc] * (rules.soc != default_soc(spec.socs)) + ["--strict"] * rules.strict
    return Failure(
        fault.backend, fault.message, case_text(spec, fault.case, fault.values), shlex.join(words), explanation
    )


check.__module__ = "ms_custom_ops"
