"""The processors whose rules the checked backend knows. cpu_runtime/checks/soc.cpp has the rules."""

from __future__ import annotations

import os
from dataclasses import dataclass

SOCS = ("ascend910b", "ascend910b1", "ascend910b2", "ascend910b3", "ascend910b4", "ascend310p")


@dataclass(frozen=True)
class Rules:
    soc: str = SOCS[0]
    strict: bool = False  # without the waits that the vendor's compiler adds

    @property
    def is_310p(self) -> bool:
        return self.soc == "ascend310p"


def choose_rules(soc: str | None = None, strict: bool | None = None) -> Rules:
    """What is None comes from MS_CUSTOM_OPS_SOC or MS_CUSTOM_OPS_STRICT."""
    source = "soc"
    if soc is None:
        source, soc = "MS_CUSTOM_OPS_SOC", os.environ.get("MS_CUSTOM_OPS_SOC") or SOCS[0]
    if not isinstance(soc, str) or soc.lower() not in SOCS:
        raise ValueError(f"{source} is {soc!r}, but must be one of {', '.join(SOCS)}")
    if strict is None:
        text = os.environ.get("MS_CUSTOM_OPS_STRICT") or "0"
        if text not in ("0", "1"):
            raise ValueError(f"MS_CUSTOM_OPS_STRICT is {text!r}, but must be 0 or 1")
        strict = text == "1"
    return Rules(soc.lower(), bool(strict))
