"""An operator's libraries and golden, each loaded when it is first needed. The front ends all start from here."""

from __future__ import annotations

import functools
import os
from collections.abc import Hashable

from ms_custom_ops._golden import Golden
from ms_custom_ops._library import Library, open_library
from ms_custom_ops._spec import Spec, builtin_folders, read_spec

_VARIABLES = (b"MS_CUSTOM_OPS_BACKEND", b"MS_CUSTOM_OPS_CACHE", b"MS_CUSTOM_OPS_ISA", b"CXX")
# The dict behind os.environ, which takes a microsecond to say that a variable is not set.
_ENVIRONMENT = getattr(os.environ, "_data", os.environb)


def settings() -> Hashable:
    """The environment, as far as it decides what a call runs. Whatever is remembered is remembered under this."""
    return tuple(map(_ENVIRONMENT.get, _VARIABLES))


class Implementation:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._libraries: dict[Hashable, Library] = {}

    def library(self, dtype: str, backend: str) -> Library:
        key = (dtype, backend, settings())
        if key not in self._libraries:
            self._libraries[key] = open_library(self.spec, dtype, backend)
        return self._libraries[key]

    @functools.cached_property
    def golden(self) -> Golden:
        return Golden(self.spec)


@functools.cache
def builtin(name: str) -> Implementation:
    return Implementation(read_spec(builtin_folders()[name]))
