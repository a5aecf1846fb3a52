"""The figures that an estimate rests on. targets/ has their sources, and docs/profile.md their limits."""

from __future__ import annotations

from dataclasses import dataclass

from ms_custom_ops._base.targets import Target, by_name


@dataclass(frozen=True)
class Rates:
    clock: float
    memory: float
    l2: float
    core_memory: float
    core_l2: float
    launch: float
    copy_latency: float
    vector_start: float
    issue: float
    global_scalar: float
    barrier: float
    other_vector: float
    flag: float
    cube_l2: float
    cube_copy_start: float
    cube_copy_row: float
    load: float
    load_start: float
    mmad_latency: float
    fixpipe: float
    matmul_service: float
    vector: dict[str, tuple[float, ...]]  # by instruction, its elements per cycle for 16 and for 32 bits

    def memory_limit_us(self, bytes_moved: float) -> float:
        """What a kernel would take if only global memory held it up."""
        return self.launch + bytes_moved / self.memory


def rates_of(target: Target) -> Rates | None:
    """None where the vendor publishes none."""
    if target.rates is None:
        return None
    vector = {
        name: tuple(count / row.get("cycles", 1) for count in row["elements"])
        for name, row in by_name(target.rates["vector"]).items()
    }
    return Rates(**{name: figure["value"] for name, figure in target.rates["figures"].items()}, vector=vector)
