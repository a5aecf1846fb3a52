"""The instruction sets that kernels are compiled for."""

from __future__ import annotations

import functools
import os
import platform
from dataclasses import dataclass


@dataclass(frozen=True)
class InstructionSet:
    name: str
    machine: str
    features: tuple[str, ...] = ()  # as /proc/cpuinfo and the compilers' -m flags both spell them

    @property
    def flags(self) -> tuple[str, ...]:
        return (f"-DMCO_SIMD_{self.name.upper()}", *(f"-m{feature}" for feature in self.features))

    @property
    def guard_flags(self) -> tuple[str, ...]:
        """For code that runs anywhere, and asks whether the kernel can. Whatever has AVX2 has F16C."""
        tests = [f'__builtin_cpu_supports("{feature}")' for feature in self.features if feature != "f16c"]
        return (f'-DMCO_ISA="{self.name}"', f"-DMCO_CPU_SUPPORTS={'&&'.join(tests) or 'true'}")

    @property
    def runs_here(self) -> bool:
        return self.machine == platform.machine() and _cpu_features().issuperset(self.features)


_AVX2 = ("avx2", "fma", "f16c", "bmi2", "popcnt")
# The fastest first.
INSTRUCTION_SETS = (
    InstructionSet("avx512", "x86_64", (*_AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl")),
    InstructionSet("avx2", "x86_64", _AVX2),
    InstructionSet("neon", "aarch64"),
    InstructionSet("portable", platform.machine()),
)


def runnable() -> list[InstructionSet]:
    return [isa for isa in INSTRUCTION_SETS if isa.runs_here]


def chosen() -> InstructionSet:
    """The one that MS_CUSTOM_OPS_ISA names, or else the fastest that this processor has."""
    name = os.environ.get("MS_CUSTOM_OPS_ISA")
    for isa in runnable():
        if not name or isa.name == name:
            return isa
    raise ValueError(
        f"MS_CUSTOM_OPS_ISA is {name!r}, but this processor runs only {', '.join(isa.name for isa in runnable())}"
    )


@functools.cache
def _cpu_features() -> frozenset[str]:
    try:
        with open("/proc/cpuinfo", encoding="ascii", errors="replace") as lines:
            return frozenset(next((line for line in lines if line.startswith("flags")), "").split())
    except OSError:
        return frozenset()
