"""Says what an output's wrong values look like. Each statement has been tested on them; none is a diagnosis."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import ml_dtypes
import numpy as np

from ms_custom_ops._base.dtypes import DTYPES, name_of, widen_bfloat16
from ms_custom_ops._base.wording import counted
from ms_custom_ops._tools.verify.outcome import Outcome

_MOST_COMPARED, _LEAST_COMPARED = 4096, 4  # fewer have something in common by chance
_NEARLY_ALL = 0.9
_MOST_SWAPS = 6


class Symptoms:
    def __init__(self, outcome: Outcome, output: int, wrong: np.ndarray) -> None:
        self._outcome, self._output, self._wrong = outcome, output, wrong.reshape(-1)
        places = np.flatnonzero(wrong)
        self._places = places[np.linspace(0, len(places) - 1, min(len(places), _MOST_COMPARED)).astype(np.int64)]
        result = outcome.results[output]
        self._got, self._want = self._at(result), self._at(outcome.goldens[output])
        self._dtype = name_of(result.dtype)
        bits = DTYPES[self._dtype].mantissa_bits
        self._rounding = 2.0 ** (1 - bits) if bits else 0.0
        named = zip(outcome.operator.spec.inputs, outcome.inputs)
        self._alike = {each.name: value for each, value in named if getattr(value, "shape", None) == result.shape}

    def found(self) -> list[str]:
        with np.errstate(all="ignore"):
            return [*itertools.islice(self._conditions(), 1), *itertools.islice(self._likenesses(), 1)]

    def _at(self, array: np.ndarray) -> np.ndarray:
        return widen_bfloat16(np.asarray(array).reshape(-1)[self._places]).astype(np.float64)

    def _matches(self, values: np.ndarray) -> bool:
        tolerance = 2 * self._rounding
        floor = tolerance * np.median(np.abs(self._got))  # where terms cancel
        return bool(np.isclose(self._got, values, tolerance, np.nan_to_num(floor), True).mean() >= _NEARLY_ALL)

    def _conditions(self) -> Iterator[str]:
        """On an input, if it tells the wrong elements from the right ones."""
        count = np.count_nonzero(self._wrong)
        for name, array in self._alike.items() if 2 * _LEAST_COMPARED <= count < _NEARLY_ALL * self._wrong.size else ():
            values = widen_bfloat16(array).reshape(-1)
            if not np.isfinite(values[self._wrong]).any():
                yield f"only where {name} is {'NaN' if np.isnan(values[self._wrong]).all() else 'not finite'}"
            for label, each in (name, values), (f"|{name}|", np.abs(values)):
                least, most = each[self._wrong].min(), each[self._wrong].max()
                if count >= _NEARLY_ALL * np.count_nonzero((least <= each) & (each <= most)) > 0:
                    yield f"only where {label} is from {float(least):.4g} to {float(most):.4g}"

    def _likenesses(self) -> Iterator[str]:
        got, want = self._got, self._want
        if np.isnan(got).all():
            yield "they are NaN"
        if len(got) < _LEAST_COMPARED:
            return
        if (got == got[0]).all():
            yield f"they are all {got[0]:g}"
        yield from (f"they equal {name}" for name, array in self._alike.items() if (got == self._at(array)).all())
        if not self._matches(want):
            yield from self._swaps()
            yield from self._shift()
            factor, offset = np.median(got / want), np.median(got - want)
            if abs(factor - 1) > 4 * self._rounding and self._matches(want * factor):
                yield f"they are the golden times {factor:.5g}"
            if self._matches(want + offset):
                yield f"they are the golden {'plus' if offset > 0 else 'minus'} {abs(offset):.5g}"
        yield from self._lost_bits()

    def _swaps(self) -> Iterator[str]:
        operator, inputs = self._outcome.operator, self._outcome.inputs
        kinds = {at: (inputs[at].shape, inputs[at].dtype) for at in operator.spec.tensor_places}
        pairs = (pair for pair in itertools.combinations(kinds, 2) if kinds[pair[0]] == kinds[pair[1]])
        for first, second in itertools.islice(pairs, _MOST_SWAPS):
            swapped = list(inputs)
            swapped[first], swapped[second] = inputs[second], inputs[first]
            try:
                golden = self._at(operator.golden.results(swapped, self._outcome.attributes)[self._output])
            except Exception:  # whatever a golden raises on inputs that it was not written for
                continue
            if self._matches(golden):
                names = (operator.spec.inputs[at].name for at in (first, second))
                yield f"they are what the golden gives with {' and '.join(names)} swapped"

    def _shift(self) -> Iterator[str]:
        golden, middle = self._outcome.goldens[self._output].reshape(-1), len(self._places) // 2
        if len(np.unique(self._got)) < _LEAST_COMPARED:
            return
        shifts = np.flatnonzero(np.isclose(golden, self._got[middle], 2 * self._rounding, 0)) - self._places[middle]
        for place, value in zip(self._places[middle : middle + 8], self._got[middle:]):
            shifts = shifts[np.isclose(golden.take(place + shifts, mode="clip"), value, 2 * self._rounding, 0)]
        for shift in sorted(shifts.tolist(), key=abs)[:2]:
            if shift and self._matches(golden.take(self._places + shift, mode="clip")):
                distance = counted(abs(shift), "element")
                yield f"they are the golden's from {distance} {'later' if shift > 0 else 'earlier'}"

    def _lost_bits(self) -> Iterator[str]:
        error, own_bits = np.median(np.abs(self._got / self._want - 1)), DTYPES[self._dtype].mantissa_bits
        if not (own_bits and 0 < error < 2**-5):
            return
        right_bits = min(int(-np.log2(error)), own_bits)
        words = f"they are close: about {right_bits} of {self._dtype}'s {own_bits + 1} bits are right"
        for narrow in (ml_dtypes.bfloat16, np.float16) if self._dtype == "float32" else ():
            if (self._got.astype(np.float32).astype(narrow).astype(np.float64) == self._got).all():
                yield f"{words}, and each is a {np.dtype(narrow).name} number"
        yield words
