"""Derives more cases from those of an op.yaml, and keeps the ones that the operator takes."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from ms_custom_ops._base.dtypes import numpy_dtype
from ms_custom_ops._base.errors import KernelError
from ms_custom_ops._runtime.call import Call
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._runtime.trace import MTE2, record
from ms_custom_ops._spec import Case
from ms_custom_ops._spec.flat import counts_in
from ms_custom_ops._spec.model import Value
from ms_custom_ops._tools.verify import attributes, forms, shapes
from ms_custom_ops._tools.verify.first_cases import first_cases
from ms_custom_ops._tools.verify.forms import flat_for
from ms_custom_ops._tools.verify.inputs import case_arguments

# Counts and not times, so that a verdict is the same on every machine.
_MOST_ELEMENTS, _ELEMENT_BUDGET = 1 << 20, 3 << 19
_MOST_SMALL = 1 << 12  # larger cases are there for their shapes, and get one kind of values
_MOST_VARIED = 1 << 16


class CaseMaker:
    def __init__(self, operator: Implementation, dtype: str, backend: str) -> None:
        self._operator, self._spec, self._dtype, self._backend = operator, operator.spec, dtype, backend

    def first(self, runs: Callable[[Case], bool]) -> list[Case]:
        """For an op.yaml that has none."""

        def is_taken(case: Case) -> bool:
            with contextlib.suppress(ValueError):
                stated = self._call(case, "pyfunc").output_shapes() if self._spec.states_shapes else []
                return max(map(math.prod, [*case.shapes.values(), *stated])) <= _MOST_ELEMENTS and runs(case)
            return False

        return _distinct(first_cases(self._spec, is_taken))

    def generated(self, given: Sequence[Case]) -> Iterator[tuple[Case, bool]]:
        """Other forms and attributes, then the edges of blocks, cores and tiles. Each says whether it is large."""
        yield from ((case, False) for case in self.varied(given))
        bases = _bases([*given, *self._in_other_forms(given)])
        traceable = [case for case in given if shapes.element_count(case) <= 4 * _MOST_ELEMENTS]
        largest = max(traceable, key=shapes.element_count, default=None)
        tile_edges = self._tile_edges(largest) if bases and largest else []
        for alike in forms.by_form(self._spec, bases).values():
            yield from self._resized(alike, shapes.EDGES)
            yield from self._resized(alike[:2], tile_edges)

    def varied(self, given: Sequence[Case]) -> list[Case]:
        """In other forms, and in each form with other attributes."""
        new, cases = self._in_other_forms(given), list[Case]()
        for alike in forms.by_form(self._spec, [*given, *new]).values():
            bases = _bases(alike) or alike
            for base in [case for case in bases if shapes.element_count(case) <= _MOST_VARIED] or bases[:1]:
                cases += attributes.variations(self._spec, base, self._is_valid)
        return _distinct([*new, *cases])

    def takes(self, case: Case) -> bool:
        try:
            self.infer(case)
        except (ValueError, KernelError) as error:
            return isinstance(error, KernelError)  # which running the case then reports
        return True

    def infer(self, case: Case) -> None:
        call = self._call(case, self._backend)
        names = (each.name for each in call.spec.outputs)
        shapes.require_within_limit(self._spec.name, dict(zip(names, call.output_shapes())))

    def _call(self, case: Case, backend: str) -> Call:
        return Call.of_case(flat_for(self._operator, case), backend, self._dtype, case)

    def _in_other_forms(self, given: Sequence[Case]) -> list[Case]:
        """One for each form that no small case has, from the smallest case that allows it."""
        bases = _bases(given) or given
        seen = {counts_in(self._spec, case) for case in bases if shapes.element_count(case) <= _MOST_SMALL}
        found = []
        for case in (each for base in bases for each in forms.variations(self._spec, base)):
            if counts_in(self._spec, case) not in seen and self._is_valid(case):
                seen.add(counts_in(self._spec, case))
                found.append(case)
        return found

    def _resized(self, bases: Sequence[Case], sizes: Sequence[int]) -> Iterator[tuple[Case, bool]]:
        cases, spent = [case for base in bases for case in shapes.variations(self._spec, base, sizes)], 0
        for case in sorted(_distinct(cases), key=shapes.element_count):
            count = shapes.element_count(case)
            if count <= min(_MOST_ELEMENTS, _ELEMENT_BUDGET - spent) and self.takes(case):
                spent += count
                yield case, count > _MOST_SMALL

    def _is_valid(self, case: Case) -> bool:
        """The golden has a say too, since host code may leave an attribute's range to the caller."""
        if not self.takes(case):
            return False
        flat = flat_for(self._operator, case)
        with contextlib.suppress(Exception):
            if self._spec.golden:
                arguments, count = case_arguments(flat, case, self._dtype), len(flat.spec.inputs)
                flat.golden.results(arguments[:count], arguments[count:])
            return True
        return False

    def _tile_edges(self, largest: Case) -> list[int]:
        """The longest copy into the Unified Buffer is taken for a tile."""
        if self._backend != "checked":
            return []
        flat = flat_for(self._operator, largest)
        events = record(flat, case_arguments(flat, largest, self._dtype), self._dtype).events
        element_bytes = numpy_dtype(self._spec.inputs[0].dtype(self._dtype)).itemsize
        tile = int(events["count"][events["pipe"] == MTE2].max(initial=0)) // element_bytes
        blocks = int(events["core"].max(initial=0)) + 1
        return [max(n + step, 1) for n in (tile, 2 * tile, blocks * tile) for step in (-1, 0, 1)]


def _bases(given: Sequence[Case]) -> list[Case]:
    """The smallest case of each kind."""
    kinds: dict[str, Case] = {}
    for case in sorted(given, key=shapes.element_count):
        if shapes.element_count(case) > 1:
            kinds.setdefault(repr(([(name, len(shape)) for name, shape in case.shapes.items()], _switches(case))), case)
    return list(kinds.values())


def _switches(case: Case) -> list[tuple[str, object]]:
    return sorted((name, value) for name, value in case.values.items() if _is_switch(value))


def _is_switch(value: Value) -> bool:
    """Whether it looks like a choice of path, such as a flag, a mode or an axis, and not like an amount."""
    return isinstance(value, (bool, str)) or (not isinstance(value, tuple) and value <= 1)


def _distinct(cases: Iterable[Case]) -> list[Case]:
    return list({repr(case): case for case in cases}.values())
