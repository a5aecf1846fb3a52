"""One verdict on an operator: its cases and generated ones, on the checked and cpu backends, against its golden."""

from __future__ import annotations

import os
import shlex
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ms_custom_ops._backends import COMPILED_BACKENDS, require_backend
from ms_custom_ops._implementation import Implementation
from ms_custom_ops._operator import Operator
from ms_custom_ops._project import find_spec
from ms_custom_ops._socs import Rules, choose_rules
from ms_custom_ops._spec import Case, Spec, builtin_folders
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._toolchain import isa
from ms_custom_ops._toolchain.builder import Progress, build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.recipes import operator_recipe
from ms_custom_ops._verify.trial import Fault, Trial
from ms_custom_ops._verify.verdict import Failure, Row, Verdict


@dataclass(frozen=True)
class Scope:
    """What is empty here means all that op.yaml has, or the usual."""

    rules: Rules
    dtypes: Sequence[str] = ()
    cases: Sequence[Case] = ()  # run as they are, with none generated from them
    values: Sequence[str] = ()
    backends: Sequence[str] = ()


def check(operator: str | os.PathLike[str] | Operator, *, soc: str | None = None, strict: bool | None = None) -> str:
    """`ms-custom-ops check`, for a test suite. Returns the report, or raises AssertionError with it.

    `operator` is a folder, a built-in operator's name, or what `load` returned.
    """
    __tracebackhide__ = True
    spec = operator._implementation.spec if isinstance(operator, Operator) else find_spec(operator)
    rules = choose_rules(soc, strict)
    verdict = Verdict(rules.soc, rules.strict)
    judge(spec, Scope(rules), verdict)
    if not verdict.passed:
        raise AssertionError(f"\n{verdict}")
    return str(verdict)


def judge(
    spec: Spec,
    scope: Scope,
    verdict: Verdict,
    progress: Progress | None = None,
    report: Callable[[Row], None] = lambda _: None,
) -> None:
    """Adds its rows to the verdict."""
    if not (scope.cases or spec.cases):
        source = "a CANN project has none" if spec.is_project else "its op.yaml has none"
        raise ValueError(
            f"{spec.name} needs a case to run, and {source}; give a shape with ms-custom-ops check --shape"
        )
    backends = scope.backends or ("checked", "cpu")
    for backend in backends:
        require_backend(spec.name, backend)
    operators = [Implementation(each, scope.rules) for each in (spec, *(() if scope.cases else _own_gradients(spec)))]
    variants = [(each, dtype) for each in operators for dtype in _dtypes(each.spec, scope, verdict)]
    compiled = [backend for backend in backends if backend in COMPILED_BACKENDS]
    recipes = [
        operator_recipe(op.spec, dtype, b, isa.chosen(), scope.rules) for op, dtype in variants for b in compiled
    ]
    build(recipes, Cache(), progress)
    if spec.golden is None:
        verdict.notes.append("There is no golden, so results were not compared: this reports findings only.")
    values = scope.values or ("random", "finite" if scope.rules.is_310p else "special")[: 1 if spec.is_project else 2]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        for operator, dtype in variants:
            trial = Trial(operator, dtype, backends)
            fault = trial.run(scope.cases or operator.spec.cases, values, generates=not scope.cases)
            failure = _failure(operator.spec, dtype, scope.rules, fault) if fault else None
            verdict.rows.append(Row(operator.spec.name, dtype, trial.case_count, trial.worst_ulp, failure))
            report(verdict.rows[-1])
    verdict.warnings += sorted({str(warning.message) for warning in caught})


def _own_gradients(spec: Spec) -> list[Spec]:
    """The operators that its gradient calls, apart from itself and the built-in ones."""
    others = [each.spec for each in Implementation(spec).gradient_operators.values()]
    return [each for each in others if each.cases and each.folder not in (spec.folder, *builtin_folders().values())]


def _dtypes(spec: Spec, scope: Scope, verdict: Verdict) -> list[str]:
    dtypes = chosen_dtypes(spec, scope.dtypes)
    kept = [dtype for dtype in dtypes if scope.rules.has_types_of(spec, dtype)]
    if not kept:
        raise ValueError(f"{spec.name}: ascend310p has no bfloat16")
    if kept != dtypes:
        verdict.notes.append("bfloat16 was left out, since ascend310p has none.")
    return kept


def _failure(spec: Spec, dtype: str, rules: Rules, fault: Fault) -> Failure:
    texts = {name: "x".join(map(str, shape)) or "scalar" for name, shape in fault.case.shapes.items()}
    shapes = list(set(texts.values())) if len(set(texts.values())) == 1 else [f"{n}={s}" for n, s in texts.items()]
    values = [f"{name}={str(value).lower()}" for name, value in fault.case.values.items()]
    words = [
        "ms-custom-ops",
        "check",
        spec.name if builtin_folders().get(spec.name) == spec.folder else str(spec.folder),
    ]
    words += ["--name", spec.type] if spec.is_project else []
    words += ["--golden", str(spec.golden)] if spec.is_project and spec.golden else []
    words += ["--dtype", dtype, *(word for shape in shapes for word in ("--shape", shape))]
    words += [word for value in values for word in ("--attr", value)]
    words += ["--values", fault.values, "--backend", fault.backend]
    words += ["--soc", rules.soc] * (rules.soc != Rules().soc) + ["--strict"] * rules.strict
    case = ", ".join([f"shape {' '.join(shapes)}", *values, f"{fault.values} values"])
    return Failure(fault.backend, fault.message, case, shlex.join(words))


check.__module__ = "ms_custom_ops"
