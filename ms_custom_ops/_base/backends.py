"""The backends, and which one a call means."""

from __future__ import annotations

import glob
import os
import sys
from typing import Literal, cast, get_args

Backend = Literal["cpu", "checked", "pyfunc", "ascend"]
BACKENDS: tuple[str, ...] = get_args(Backend)
COMPILED_BACKENDS = ("cpu", "checked")
CARD_VARIABLE = "MS_CUSTOM_OPS_CARD"  # `run` sets it for its program


def choose_backend(backend: str | None, default: str = "cpu") -> Backend:
    """The argument, or else MS_CUSTOM_OPS_BACKEND, or else the default. It may be one that cannot run."""
    source = "backend"
    if backend is None:
        source, backend = "MS_CUSTOM_OPS_BACKEND", os.environ.get("MS_CUSTOM_OPS_BACKEND") or default
    if not isinstance(backend, str):
        raise TypeError(f"backend must be None or one of {', '.join(BACKENDS)}, but is {backend!r}")
    if backend not in BACKENDS:
        raise ValueError(f"{source} is {backend!r}, but must be one of {', '.join(BACKENDS)}")
    return cast(Backend, backend)


def is_card_simulated() -> bool:
    return CARD_VARIABLE in os.environ


def has_device() -> bool:
    return is_card_simulated() or bool(glob.glob("/dev/davinci*"))


def obstacle(backend: str) -> str | None:
    """Why the backend cannot run here whatever is compiled, if that is so."""
    if backend == "pyfunc":
        return None
    if backend == "ascend":
        reason = "this machine has no Ascend device (/dev/davinci*), and only `ms-custom-ops run` simulates one"
        return None if has_device() else reason
    return None if sys.platform == "linux" else "it needs Linux"


def require_backend(owner: str, backend: str) -> None:
    if reason := obstacle(backend):
        others = " or ".join(repr(other) for other in BACKENDS if not obstacle(other))
        raise RuntimeError(f"{owner}: the {backend} backend cannot run: {reason}; use backend={others}")
