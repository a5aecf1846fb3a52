"""A profile as it is asked for, from Python or by the command."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ms_custom_ops._api.operator import Operator, spec_meant
from ms_custom_ops._spec import Case, Spec
from ms_custom_ops._spec.arguments import chosen_dtypes
from ms_custom_ops._spec.cases import read_case
from ms_custom_ops._spec.socs import Rules, choose_rules
from ms_custom_ops._spec.source_options import Defines, Folders, source_options
from ms_custom_ops._tools.profile import report
from ms_custom_ops._tools.profile.text import Report
from ms_custom_ops._tools.verify.shapes import element_count


def profile(
    operator: str | os.PathLike[str] | Operator,
    dtype: str | None = None,
    soc: str | None = None,
    *,
    shape: Sequence[int] | None = None,
    shapes: Mapping[str, Any] | None = None,
    attributes: Mapping[str, Any] | None = None,
    include_dirs: Folders = (),
    defines: Defines = (),
    waivers: Iterable[str] = (),
) -> dict[str, Any]:
    """`ms-custom-ops profile`. Returns what its --json has, which prints as its text. Times are estimates.

    `shape`, `shapes` and `attributes`, which has the sizes too, make a case as in op.yaml. Without them it takes the
    largest case there. The other arguments are as for `check`.
    """
    spec = spec_meant(operator, source_options(include_dirs, defines, waivers))
    given = {key: _with_lists(each) for key, each in (("shape", shape), ("shapes", shapes)) if each is not None}
    if attributes and not given:
        raise ValueError("attributes describe one case, and so need shape or shapes too")
    case = read_case(spec, {**(attributes or {}), **given}, "the case") if given else largest_case(spec, "shape")
    return Report(run_profile(spec, case, dtype, choose_rules(soc, strict=False, spec=spec)).report)


def largest_case(spec: Spec, option: str) -> Case:
    if not spec.cases:
        raise ValueError(f"{spec.name} has no case of its own; give {option}")
    return max(spec.cases, key=element_count)


def run_profile(spec: Spec, case: Case, dtype: str | None, rules: Rules) -> report.Profile:
    dtype = chosen_dtypes(spec, None if dtype is None else [dtype])[0]
    if not rules.has_types_of(spec, dtype):
        raise ValueError(f"{spec.name}: {rules.soc} has no bfloat16")
    print(f"running {spec.name} on the checked backend", file=sys.stderr)
    return report.profile(spec, case, dtype, rules)


def _with_lists(node: Any) -> Any:
    """As YAML would give it."""
    if isinstance(node, (np.ndarray, np.generic)):
        return node.tolist()
    if isinstance(node, Mapping):
        return {key: _with_lists(each) for key, each in node.items()}
    return [_with_lists(each) for each in node] if isinstance(node, (list, tuple)) else node


profile.__module__ = "ms_custom_ops"
