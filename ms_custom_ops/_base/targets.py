"""The SoCs and the CPU, as targets/ describes them. Its README has the keys."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from ms_custom_ops._base import paths

DEFAULT_SOC = "ascend910b"
_CPU = "cpu"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # ten times as fast, where PyYAML was built with it


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    family: str  # what CANN compiles for, and the name of its file
    product: str
    macros: Mapping[str, int]
    soc_version: str
    cores: Mapping[str, int]
    memories: Mapping[str, int]
    capabilities: Mapping[str, bool]
    calls: Mapping[str, str]
    casts: Mapping[str, str]
    rates: Mapping[str, Any] | None = None
    crossovers: Mapping[str, int] = field(default_factory=dict)
    threads: Mapping[str, int] = field(default_factory=dict)
    cube_macros: Mapping[str, int] = field(default_factory=dict)

    @property
    def card_name(self) -> str:
        """As a card reports it. For a family, that of its first variant with the family's own description."""
        variants = (each for each in socs().values() if each.family == self.family != each.name)
        name = (
            next(each.name for each in variants if each.cores == self.cores) if self.name == self.family else self.name
        )
        return f"Ascend{name.removeprefix('ascend').upper()}"

    @property
    def saturates(self) -> bool:
        return self.capabilities["saturates"]

    def has_dtype(self, dtype: str) -> bool:
        """Any other can at least be copied as bits."""
        return dtype != "bfloat16" or "bfloat16_t>float" in by_name(self.casts)


def by_name(table: Mapping[str, Any]) -> dict[str, Any]:
    """A table's keys are several names each. Of two rows with a name, the later one holds."""
    return {name: row for names, row in table.items() for name in names.split()}


def cpu_target() -> Target:
    return _family(_CPU)[_CPU]


@functools.cache
def socs() -> dict[str, Target]:
    """Each family and then its variants, the default first."""
    families = {file.stem for file in paths.TARGETS.glob("*.yaml")} - {DEFAULT_SOC, _CPU}
    return {name: target for each in (DEFAULT_SOC, *sorted(families)) for name, target in _family(each).items()}


def find_soc(name: object, source: str = "soc") -> Target:
    """The vendor writes the same names with capitals. `source` says where the name came from."""
    if not isinstance(name, str) or name.lower() not in socs():
        raise ValueError(f"{source} is {name!r}, but must be one of {', '.join(socs())}")
    return socs()[name.lower()]


@functools.cache
def _family(family: str) -> dict[str, Target]:
    changes = {family: {}, **_read(family).get("variants", {})}
    return {name: Target(name, family, **_merged(_description(family), own)) for name, own in changes.items()}


def _description(family: str) -> dict[str, Any]:
    """With what it inherits, and without its variants."""
    own = {key: value for key, value in _read(family).items() if key != "variants"}
    return _merged(_description(own.pop("inherits")), own) if "inherits" in own else own


@functools.cache
def _read(family: str) -> dict[str, Any]:
    return yaml.load((paths.TARGETS / f"{family}.yaml").read_text("utf-8"), _LOADER)


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return {**base, **{key: _merged(base.get(key), value) for key, value in changes.items()}}
