"""What one case has to give, and the inputs that it gives that for."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import Case
from ms_custom_ops._tools.verify.accuracy import Accuracy, Expected, shares_of_bound
from ms_custom_ops._tools.verify.inputs import case_arguments, raw_arguments
from ms_custom_ops._tools.verify.pieces import Cut
from ms_custom_ops._tools.verify.rounding import Rounded, value_and_slack


class Reference:
    def __init__(
        self, operator: Implementation, case: Case, dtype: str, values: str, cut: Cut | None, saturates: bool
    ) -> None:
        self._operator, self._dtype, self._cut, self._saturates = operator, dtype, cut, saturates
        count = len(operator.spec.inputs)
        self._arguments: list[Any]
        if cut and cut.repeats:
            first = case_arguments(operator, cut.with_length(operator.spec, case, cut.step), dtype, values, cut.length)
            self._arguments = [cut.repeated(each) if at in cut.places else each for at, each in enumerate(first)]
        else:
            self._arguments = list((raw_arguments if cut else case_arguments)(operator, case, dtype, values))
        self.attributes = self._arguments[count:]
        if cut and not cut.repeats:
            self._arguments[:count] = self._prepared_in_place(self._arguments[:count], cut)
        self.inputs = self._arguments[:count]

    def fresh_arguments(self) -> list[Any]:
        """With a copy of each input that a run updates in place."""
        updated = self._operator.spec.updated_places
        return [each.copy() if at in updated else each for at, each in enumerate(self._arguments)]

    def compare(self, runs: Sequence[Sequence[np.ndarray]]) -> list[list[Accuracy]]:
        """For each run of the kernel, the accuracy of each output."""
        if len(runs) > 1 and all(map(_has_same_bits, runs[0], runs[-1])):
            accuracies = self.compare(runs[:-1])
            return [*accuracies, accuracies[0]]
        spec = self._operator.spec
        accuracies = [[Accuracy() for _ in spec.outputs] for _ in runs]
        expected_pieces = self._expectations()
        if all(self._repeats(result) for results in runs for result in results):
            expected_pieces = itertools.islice(expected_pieces, 1)
        for index, expectations in expected_pieces:
            for results, of_run in zip(runs, accuracies):
                for output, result, expected, accuracy in zip(spec.outputs, results, expectations, of_run):
                    origin = [each.start for each in index] + [0] * (result.ndim - len(index))
                    part = result[index] if index else result
                    accuracy.add(part, expected, spec.tolerance(output, self._dtype), origin)
        return accuracies

    def in_full(self, results: Sequence[np.ndarray]) -> tuple[list[np.ndarray], list[np.ndarray | None]]:
        """The golden's results, and for those given each element's share of its bound, if the shapes agree."""
        spec, axis = self._operator.spec, self._cut.axis if self._cut else 0
        goldens: list[list[np.ndarray]] = [[] for _ in spec.outputs]
        shares: list[list[np.ndarray | None]] = [[] for _ in results]
        for index, expectations in self._expectations():
            for pieces, expected in zip(goldens, expectations):
                pieces.append(np.asarray(expected.exact))
            for output, result, expected, of_output in zip(spec.outputs, results, expectations, shares):
                part, tolerance = result[index] if index else result, spec.tolerance(output, self._dtype)
                fits = part.shape == expected.exact.shape
                of_output.append(shares_of_bound(part, expected, tolerance) if fits else None)
        return [_joined(each, axis) for each in goldens], [_joined(each, axis) for each in shares]

    def _repeats(self, result: np.ndarray) -> bool:
        """Whether it is its first piece over and over, as it has to be if the inputs are."""
        cut = self._cut
        if not (cut and cut.repeats and result.shape[cut.axis : cut.axis + 1] == (cut.length,)):
            return False
        return _has_same_bits(result, cut.repeated(result[next(cut.indices())]))

    def _prepared_in_place(self, inputs: list[Any], cut: Cut) -> list[Any]:
        for index in cut.indices():
            prepared = self._operator.golden.prepared(cut.piece(inputs, index), self.attributes)
            for at, each in enumerate(prepared):
                if at in cut.places:
                    inputs[at][index] = each
                elif index[-1].start == 0:
                    inputs[at] = each
        return inputs

    def _expectations(self) -> Iterator[tuple[tuple[slice, ...], list[Expected]]]:
        if self._cut is None:
            yield (), self._expected(self.inputs)
        else:
            yield from ((index, self._expected(self._cut.piece(self.inputs, index))) for index in self._cut.indices())

    def _expected(self, inputs: Sequence[Any]) -> list[Expected]:
        golden = self._operator.golden
        if self._operator.spec.computed_in:
            results = golden.followed(inputs, self.attributes, lambda each: Rounded(each, 0.0, self._saturates))
            return [Expected(value, None, slack, self._saturates) for value, slack in map(value_and_slack, results)]
        exact, magnitudes = golden.results(inputs, self.attributes), golden.magnitudes(inputs, self.attributes)
        return [
            Expected(
                np.asarray(each),
                magnitudes[at] if magnitudes else None,
                saturates=self._saturates,
                masked=np.ma.getmaskarray(each) if output.is_partial else None,
            )
            for at, (output, each) in enumerate(zip(self._operator.spec.outputs, exact))
        ]


def _joined(pieces: Sequence[Any], axis: int) -> Any:
    if any(each is None for each in pieces):
        return None
    return np.concatenate(pieces, axis) if len(pieces) > 1 else pieces[0]


def _has_same_bits(a: np.ndarray, b: np.ndarray) -> bool:
    bits = np.dtype(f"u{a.itemsize}")
    return np.array_equal(a.view(bits), b.view(bits))
