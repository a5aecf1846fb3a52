"""Which SoC's rules an operator runs under."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from ms_custom_ops._base.targets import DEFAULT_SOC, Target, by_name, find_soc, socs
from ms_custom_ops._spec import Spec


@dataclass(frozen=True)
class Rules:
    soc: str = DEFAULT_SOC
    strict: bool = False  # without the waits that the vendor's compiler adds

    @property
    def target(self) -> Target:
        return find_soc(self.soc)

    def has_types_of(self, spec: Spec, dtype: str) -> bool:
        return all(self.target.has_dtype(each.dtype(dtype)) for each in spec.inputs + spec.outputs)

    def lacking_calls(self, spec: Spec) -> list[str]:
        return [call for call in spec.needed_calls if call not in by_name(self.target.calls)]

    def require_calls_of(self, spec: Spec) -> None:
        if lacking := self.lacking_calls(spec):
            families = sorted({each.family for name, each in socs().items() if not Rules(name).lacking_calls(spec)})
            where = f"it runs on {' and '.join(families)}" if families else "no SoC has all that its op.yaml needs"
            raise ValueError(f"{spec.name} needs {lacking[0]}, which is not supported on {self.soc}; {where}")

    def notes_on(self, spec: Spec) -> list[str]:
        """What a report has to say about this choice of SoC for a project."""
        declared, families = f"{spec.name} declares {', '.join(spec.socs)}", [each.family for each in _known(spec.socs)]
        if spec.socs and not families:
            return [f"{declared}, for which there are no rules here; it ran under those of {self.soc}."]
        if spec.socs and self.target.family not in families:
            return [f"{declared}, and not {self.soc}, under whose rules it ran."]
        if self.soc == default_soc(spec.socs) != DEFAULT_SOC:
            return [f"{declared}, so it ran under the rules of {self.soc}."]
        return []


def default_soc(names: Sequence[str]) -> str:
    """A project that is not meant for the usual one gets the first of its `names` that is known here."""
    declared = _known(names)
    if not declared or any(each.family == DEFAULT_SOC for each in declared):
        return DEFAULT_SOC
    return declared[0].name


def choose_rules(soc: str | None = None, strict: bool | None = None, spec: Spec | None = None) -> Rules:
    """What is None comes from MS_CUSTOM_OPS_SOC or MS_CUSTOM_OPS_STRICT, and failing that the SoC from `spec`."""
    source = "soc"
    if soc is None:
        source, soc = "MS_CUSTOM_OPS_SOC", os.environ.get("MS_CUSTOM_OPS_SOC") or default_soc(spec.socs if spec else ())
    target = find_soc(soc, source)
    if strict is None:
        text = os.environ.get("MS_CUSTOM_OPS_STRICT") or "0"
        if text not in ("0", "1"):
            raise ValueError(f"MS_CUSTOM_OPS_STRICT is {text!r}, but must be 0 or 1")
        strict = text == "1"
    return Rules(target.name, bool(strict))


def _known(names: Sequence[str]) -> list[Target]:
    return [socs()[name.lower()] for name in names if name.lower() in socs()]
