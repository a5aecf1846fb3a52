"""Runs one operator in one dtype over its cases, and shrinks the first that fails."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ms_custom_ops._arrays import array_function
from ms_custom_ops._dtypes import numpy_dtype
from ms_custom_ops._errors import KernelError
from ms_custom_ops._implementation import Implementation
from ms_custom_ops._library import make_request
from ms_custom_ops._spec import SIZE, Case
from ms_custom_ops._spec.arguments import carrier_shape
from ms_custom_ops._trace import MTE2, record
from ms_custom_ops._verify import shapes
from ms_custom_ops._verify.accuracy import measure
from ms_custom_ops._verify.inputs import case_arguments

# Counts and not times, so that a verdict is the same on every machine.
_MOST_ELEMENTS, _ELEMENT_BUDGET, _MOST_SHRINKING_RUNS = 1 << 20, 3 << 20, 300


@dataclass(frozen=True)
class Fault:
    backend: str
    message: str
    case: Case
    values: str


class Trial:
    def __init__(self, operator: Implementation, dtype: str, backends: Sequence[str]) -> None:
        self._operator, self._spec, self._dtype, self._backends = operator, operator.spec, dtype, backends
        self.case_count = 0
        self.worst_ulp: dict[str, float] = {}

    def run(self, given: Sequence[Case], values: Sequence[str], generates: bool) -> Fault | None:
        for case in given:
            with contextlib.suppress(KernelError):
                self._infer(case)  # a ValueError is the caller's mistake, and no finding
        cases = itertools.chain(given, self._generated(given) if generates else ())
        for case, kind in ((case, kind) for case in cases for kind in values):
            self.case_count += 1
            if fault := self._try(case, kind, self._backends):
                return self._shrunk(fault) if generates else fault
        return None

    def _try(self, case: Case, values: str, backends: Sequence[str]) -> Fault | None:
        spec = self._spec
        arguments = case_arguments(self._operator, case, self._dtype, values)
        inputs, attributes = arguments[: len(spec.inputs)], arguments[len(spec.inputs) :]
        exact = self._operator.golden.results(inputs, attributes) if spec.golden else []
        magnitudes = exact and self._operator.golden.magnitudes(inputs, attributes)
        for backend in backends:
            try:
                results = self._call(arguments, backend)
            except KernelError as error:
                return Fault(backend, str(error), case, values)
            for at, wanted in enumerate(exact):
                result = results[at] if isinstance(results, tuple) else results
                tolerance = spec.tolerance(spec.outputs[at], self._dtype)
                accuracy = measure(result, wanted, tolerance, magnitudes[at] if magnitudes else None)
                self.worst_ulp[backend] = max(self.worst_ulp.get(backend, 0), accuracy.worst_ulp)
                if accuracy.failure:
                    return Fault(backend, f"{spec.outputs[at].name} {accuracy.failure}", case, values)
        return None

    def _call(self, arguments: Sequence[Any], backend: str) -> Any:
        if backend != "ascend":
            return array_function(self._operator.key)(arguments, None, backend)
        from ms_custom_ops._mindspore.arrays import call_on_arrays

        return call_on_arrays(self._operator.key, backend, arguments)

    def _generated(self, given: Sequence[Case]) -> Iterator[Case]:
        """Edges of blocks and cores for the smallest case of each kind, and then edges of the kernel's own tiles."""
        kinds: dict[str, Case] = {}
        for case in sorted(given, key=shapes.element_count):
            if shapes.element_count(case) > 1:
                kinds.setdefault(repr(([len(shape) for shape in case.shapes.values()], _switches(case))), case)
        bases = list(kinds.values())
        tile_edges = self._tile_edges(max(given, key=shapes.element_count)) if bases else []
        cases = [case for base in bases for case in shapes.variations(base, shapes.EDGES)]
        cases += [case for base in bases[:2] for case in shapes.variations(base, tile_edges)]
        spent = 0
        for case in sorted({repr(case): case for case in cases}.values(), key=shapes.element_count):
            count = shapes.element_count(case)
            if count <= min(_MOST_ELEMENTS, _ELEMENT_BUDGET - spent) and self._takes(case):
                spent += count
                yield case

    def _tile_edges(self, largest: Case) -> list[int]:
        """The longest copy into the Unified Buffer is taken for a tile."""
        if "checked" not in self._backends:
            return []
        events = record(self._operator, case_arguments(self._operator, largest, self._dtype), self._dtype).events
        element_bytes = numpy_dtype(self._spec.inputs[0].dtype(self._dtype)).itemsize
        tile = int(events["count"][events["pipe"] == MTE2].max(initial=0)) // element_bytes
        blocks = int(events["block"].max(initial=0)) + 1
        return [max(length + step, 1) for length in (tile, 2 * tile, blocks * tile) for step in (-1, 0, 1)]

    def _shrunk(self, fault: Fault) -> Fault:
        runs, is_smaller = 0, True
        while is_smaller and runs < _MOST_SHRINKING_RUNS:
            is_smaller = False
            for case in filter(self._takes, shapes.smaller(fault.case)):
                runs += 1
                with contextlib.suppress(ValueError):  # tiling may refuse what shape inference took
                    if smaller := self._try(case, fault.values, [fault.backend]):
                        fault, is_smaller = smaller, True
                        break
        return fault

    def _takes(self, case: Case) -> bool:
        try:
            self._infer(case)
        except (ValueError, KernelError) as error:
            return isinstance(error, KernelError)  # which running the case then reports
        return True

    def _infer(self, case: Case) -> None:
        spec = self._spec
        inputs = [
            carrier_shape(int(case.values[p.name])) if p.type == SIZE else case.shapes[p.name] for p in spec.inputs
        ]
        attributes = [case.values.get(each.name, each.default or 0) for each in spec.attributes]
        self._operator.library(self._dtype, self._backends[0]).output_shapes(make_request(inputs, attributes))


def _switches(case: Case) -> list[tuple[str, object]]:
    """The values that look like a choice of path, such as a flag or an axis, and not like an amount."""
    return sorted((name, value) for name, value in case.values.items() if type(value) is bool or value <= 1)
