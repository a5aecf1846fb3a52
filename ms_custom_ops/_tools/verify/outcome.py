"""One run with all of its arrays kept, for an explanation, a dump or a plot. A trial keeps only figures."""

from __future__ import annotations

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ms_custom_ops._base.dtypes import widen_bfloat16
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._runtime.trace import Trace


@dataclass(frozen=True)
class Outcome:
    operator: Implementation  # flat
    inputs: list[Any]
    attributes: list[Any]
    results: list[np.ndarray]  # none after a finding
    goldens: list[np.ndarray]  # not rounded; none without a golden
    shares: list[np.ndarray | None]  # each element's error, as a share of its bound, where the two can be compared
    trace: Trace | None  # on the checked backend

    def writers(self, output: int) -> np.ndarray | None:
        """For each element in memory order, the place in `trace.writes` of its last write, or -1."""
        if self.trace is None:
            return None
        result, writes = self.results[output], self.trace.writes
        places = np.flatnonzero(writes["output"] == output)
        begins, ends = (np.maximum(writes[each][places], 0) // result.itemsize for each in ("begin", "end"))
        writers = np.full(result.size, -1, np.int32)
        for place, begin, end in zip(places.tolist(), begins.tolist(), ends.tolist()):
            writers[begin:end] = place
        return writers

    def save(self, file: Path) -> None:
        """As an .npz. numpy has no bfloat16, so that goes as the equal float32."""
        spec = self.operator.spec
        arrays = {each.name: value for each, value in zip(spec.inputs, self.inputs)}
        wrong = [None if each is None else each > 1 for each in self.shares]
        for kind, values in ("result", self.results), ("golden", self.goldens), ("wrong", wrong):
            arrays |= {f"{each.name}.{kind}": value for each, value in zip(spec.outputs, values) if value is not None}
        arrays = {name: widen_bfloat16(np.asarray(value)) for name, value in arrays.items()}
        arrays |= {each.name: value for each, value in zip(spec.attributes, self.attributes)}
        # np.savez would take an input named `file` for its own argument.
        with zipfile.ZipFile(file, "w") as archive:
            for name, value in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                    np.save(entry, value, allow_pickle=False)
