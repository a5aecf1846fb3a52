"""Runs one operator in one dtype over its cases, and shrinks the first that fails."""

from __future__ import annotations

import contextlib
import itertools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ms_custom_ops._base.errors import KernelError
from ms_custom_ops._runtime.arrays import array_function
from ms_custom_ops._runtime.findings import Finding, going_on
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._runtime.trace import record as traced
from ms_custom_ops._spec import Case
from ms_custom_ops._tools.verify import forms, shapes
from ms_custom_ops._tools.verify.accuracy import Accuracy
from ms_custom_ops._tools.verify.cases import CaseMaker
from ms_custom_ops._tools.verify.findings import distinct
from ms_custom_ops._tools.verify.forms import flat_for
from ms_custom_ops._tools.verify.inputs import case_arguments
from ms_custom_ops._tools.verify.outcome import Outcome
from ms_custom_ops._tools.verify.pieces import Cutter
from ms_custom_ops._tools.verify.reference import Reference

_MOST_SHRINKING_RUNS = 300  # a count and not a time, so that a verdict is the same on every machine
_MOST_WIDENED = 1 << 22  # elements
_BLOCK_BYTES = 32
_ENDLESS = "is still running"  # in a finding that takes seconds to repeat


@dataclass(frozen=True)
class Fault:
    backend: str
    message: str
    case: Case
    values: str
    findings: Sequence[Finding] = ()
    worst: tuple[int, tuple[int, ...]] | None = None  # of a wrong result: the output's place, and the element's index

    @property
    def errors(self) -> set[tuple[object, ...]]:
        return {each.key for each in self.findings if each.severity == "error"}

    @property
    def is_endless(self) -> bool:
        return any(_ENDLESS in text for text in (self.message, *(each.text for each in self.findings)))


@dataclass
class Record:
    """Of all that a trial ran, until the first fault."""

    cases: list[Case] = field(default_factory=list)
    worst_ulp: dict[str, float] = field(default_factory=dict)  # by backend
    share_of_bound: float = 0
    worst_excused: float = 0
    compared_count: int = 0
    unbounded_count: int = 0
    masked_count: int = 0
    was_cut: bool = False
    findings: list[Finding] = field(default_factory=list)

    def add(self, backend: str, accuracy: Accuracy) -> None:
        self.worst_ulp[backend] = max(self.worst_ulp.get(backend, 0), accuracy.worst_ulp)
        self.share_of_bound = max(self.share_of_bound, accuracy.share_of_bound)
        self.worst_excused = max(self.worst_excused, accuracy.worst_excused)
        self.compared_count += accuracy.count
        self.unbounded_count += accuracy.unbounded_count
        self.masked_count += accuracy.masked_count


class Trial:
    def __init__(
        self,
        operator: Implementation,
        dtype: str,
        backends: Sequence[str],
        saturates: bool = False,
        goes_on: bool = False,
    ) -> None:
        """With `goes_on` a run has all its findings, and some are warnings. Otherwise its first is a fault."""
        self._operator, self._spec, self._dtype, self._backends = operator, operator.spec, dtype, backends
        self._cutter, self._saturates = Cutter(operator, dtype), saturates
        self.maker = CaseMaker(operator, dtype, backends[0])
        self.record, self._goes_on = Record(), goes_on
        self._unshrunk: Fault | None = None

    def runs(self, case: Case) -> bool:
        """Whether tiling takes it, as well as shape inference."""
        if not self.maker.takes(case):
            return False
        flat = flat_for(self._operator, case)
        arguments = case_arguments(flat, case, self._dtype)
        try:
            _call(flat, arguments, self._backends[0])
        except (ValueError, KernelError) as error:
            return isinstance(error, KernelError)  # which the trial then reports
        return True

    def run(self, given: Sequence[Case], values: Sequence[str], generates: bool) -> Fault | None:
        for case in given:
            with contextlib.suppress(KernelError):
                self.maker.infer(case)  # a ValueError is the caller's mistake, and no finding
        for case in given:
            if fault := self._try_each(case, values):
                return self._shrunk(fault) if generates else fault
        for case, is_large in self.maker.generated(given) if generates else ():
            with contextlib.suppress(_Refused):
                if fault := self._try_each(case, values[:1] if is_large else values, is_derived=True):
                    return self._shrunk(fault)
        return None

    def widened(self, fault: Fault, given: Sequence[Case]) -> Fault:
        """A wrong result in the largest case that has it too, of those given and the one that it was shrunk from."""
        if fault.worst is None:
            return fault
        cases = [each for each in given if shapes.element_count(each) <= _MOST_WIDENED]
        cases += [self._unshrunk.case] if self._unshrunk else []
        for case in sorted(cases, key=shapes.element_count, reverse=True):
            if shapes.element_count(case) <= shapes.element_count(fault.case):
                break
            with contextlib.suppress(_Refused):
                wider = self._try(case, fault.values, self._backends, Record(), is_derived=True)
                if wider and wider.worst and wider.worst[0] == fault.worst[0]:
                    return wider
        return fault

    def outcome(self, case: Case, values: str, backend: str) -> Outcome:
        flat = flat_for(self._operator, case)
        reference = Reference(flat, case, self._dtype, values, self._cutter.cut(case), self._saturates)
        arguments, results, trace = list(map(_padded_copy, reference.fresh_arguments())), [], None
        with contextlib.suppress(KernelError):  # which the verdict has
            trace = traced(flat, arguments, self._dtype, with_writes=True) if backend == "checked" else None
            results = trace.results if trace else list(_call(flat, arguments, backend))
        goldens, shares = reference.in_full(results) if flat.spec.golden else ([], [])
        is_whole = trace and not trace.is_cut_short
        return Outcome(
            flat, reference.inputs, reference.attributes, results, goldens, shares, trace if is_whole else None
        )

    def _try_each(self, case: Case, values: Sequence[str], is_derived: bool = False) -> Fault | None:
        for kind in values:
            if fault := self._try(case, kind, self._backends, self.record, is_derived):
                return fault
        return None

    def _try(self, case: Case, values: str, backends: Sequence[str], record: Record, is_derived: bool) -> Fault | None:
        flat, cut = flat_for(self._operator, case), self._cutter.cut(case)
        spec, reference = flat.spec, Reference(flat, case, self._dtype, values, cut, self._saturates)
        checksums, runs = _checksums(reference.inputs), []
        record.cases.append(case)
        record.was_cut |= cut is not None and not spec.computed_in
        found: list[Finding] = []
        for backend in backends:
            arguments = reference.fresh_arguments()
            if found or spec.waivers:
                arguments = list(map(_padded_copy, arguments))
            try:
                with self._logging(backend, found):
                    runs.append(_call(flat, arguments, backend))
            except KernelError as error:
                return Fault(backend, str(error), case, values, found)
            except ValueError:
                if not is_derived:
                    raise
                record.cases.pop()
                raise _Refused from None
            record.findings = distinct(record.findings + found)
            for parameter, before, after in zip(spec.inputs, checksums, _checksums(reference.inputs)):
                if before != after:
                    return Fault(backend, f"the kernel changed its input {parameter.name}", case, values)
        for backend, accuracies in zip(backends, reference.compare(runs) if spec.golden else ()):
            for at, (output, accuracy) in enumerate(zip(spec.outputs, accuracies)):
                record.add(backend, accuracy)
                if accuracy.failure:
                    worst = None if accuracy.worst_index is None else (at, accuracy.worst_index)
                    return Fault(backend, f"{output.name} {accuracy.failure}", case, values, worst=worst)
        return None

    def _logging(self, backend: str, found: list[Finding]) -> contextlib.AbstractContextManager[None]:
        if self._goes_on and backend == "checked":
            return going_on(self._operator, self._dtype, found)
        return contextlib.nullcontext()

    def _shrunk(self, fault: Fault) -> Fault:
        """To a case that still has all of its errors."""
        self._unshrunk, runs, is_smaller = fault, 0, True
        while is_smaller and runs < _MOST_SHRINKING_RUNS and not fault.is_endless:
            is_smaller = False
            cases = itertools.chain(forms.smaller(self._spec, fault.case), shapes.smaller(self._spec, fault.case))
            for case in filter(self.maker.takes, cases):
                runs += 1
                with contextlib.suppress(_Refused, ValueError):
                    smaller = self._try(case, fault.values, [fault.backend], Record(), is_derived=True)
                    if smaller and smaller.errors >= fault.errors:
                        fault, is_smaller = smaller, True
                        break
        return fault


class _Refused(Exception):
    """Tiling may refuse a derived case that shape inference took."""


def _call(flat: Implementation, arguments: Sequence[Any], backend: str) -> Sequence[np.ndarray]:
    if backend == "ascend":
        from ms_custom_ops._mindspore.arrays import call_on_arrays

        results = call_on_arrays(flat.key, backend, arguments)
    else:
        results = array_function(flat.key)(arguments, None, backend)
    return results if isinstance(results, tuple) else (results,)


def _padded_copy(argument: Any) -> Any:
    """For a kernel that may read a block past its inputs, or has a waiver to write them."""
    if not isinstance(argument, np.ndarray):
        return argument
    copy = np.zeros(argument.size + _BLOCK_BYTES, argument.dtype)[: argument.size].reshape(argument.shape)
    copy[...] = argument
    return copy


def _checksums(inputs: Sequence[Any]) -> list[int]:
    """Copies would double the memory."""
    return [zlib.crc32(each.reshape(-1).view(np.uint8).data) if isinstance(each, np.ndarray) else 0 for each in inputs]
