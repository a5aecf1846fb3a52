"""Runs an operator's golden.py."""

from __future__ import annotations

import runpy
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ms_custom_ops._base.dtypes import round_to, widen_bfloat16
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.flat import flattened, nested
from ms_custom_ops._spec.model import Parameter, Value, python_name


class Golden:
    """The inputs are arrays, with bfloat16 as float32, or ints for sizes. The results are not rounded yet.

    They are those of a flat spec, while golden.py has lists and None as op.yaml declares them. What is masked in the
    result for a partial output need not be written.
    """

    def __init__(self, spec: Spec) -> None:
        self._spec, self._declared = spec, spec.declared or spec
        self._counts = spec.counts or (1,) * len(spec.inputs)
        if spec.golden is None:
            raise ValueError(f"{spec.name} is from a CANN project, and so has no golden for the pyfunc backend to run")
        try:
            self._names = runpy.run_path(str(spec.golden), run_name=f"{spec.name}_golden")
        except (SyntaxError, ValueError) as error:
            _require_utf8(spec.golden)
            if isinstance(error, SyntaxError):
                raise ValueError(f"{error.filename}: line {error.lineno}: {error.msg}") from None
            raise
        if not callable(self._names.get("golden")):
            raise ValueError(f"{spec.golden} must define a function named golden")

    def results(self, inputs: Sequence[Any], attributes: Sequence[Value]) -> list[np.ndarray]:
        return list(map(np.asanyarray, self._call(self._names["golden"], inputs, attributes)))

    def followed(self, inputs: Sequence[Any], attributes: Sequence[Value], wrap: Callable[[Any], Any]) -> list[Any]:
        """Its results when each float array and each attribute is wrapped in something that follows the steps.

        An array of integers is wrapped when the golden casts it to float64, unless it is int64, which holds indices.
        """

        class Integers(np.ndarray):
            def astype(self, dtype: Any, *arguments: Any, **options: Any) -> Any:
                cast = np.asarray(self).astype(dtype, *arguments, **options)
                return wrap(cast) if cast.dtype == np.float64 else cast

        def wrapped(each: Any) -> Any:
            dtype = getattr(each, "dtype", np.dtype(object))
            if isinstance(each, np.ndarray) and dtype.kind in "iu" and dtype != np.int64:
                return each.view(Integers)
            return wrap(each) if dtype.kind == "f" else each

        arrays = [widen_bfloat16(each) if isinstance(each, np.ndarray) else each for each in inputs]
        values = [each if isinstance(each, (str, tuple)) else wrap(np.float32(each)) for each in attributes]
        return self._call(self._names["golden"], list(map(wrapped, arrays)), values)

    def magnitudes(self, inputs: Sequence[Any], attributes: Sequence[Value]) -> list[np.ndarray] | None:
        """Where the ULP of each result is taken, if not at the result itself."""
        if "magnitude" not in self._names:
            return None
        return list(map(np.asarray, self._call(self._names["magnitude"], inputs, attributes)))

    def prepared(self, inputs: Sequence[Any], attributes: Sequence[Value]) -> list[Any]:
        """Random inputs, as `prepare` makes them valid: an index brought into range, say."""
        if "prepare" not in self._names:
            return list(inputs)
        results = self._evaluate(self._names["prepare"], inputs, attributes, self._declared.inputs)
        if len(results) != len(inputs):
            raise ValueError(f"{self._spec.golden}: prepare must return all {len(self._declared.inputs)} inputs")
        return [round_to(new, old.dtype) if isinstance(old, np.ndarray) else new for new, old in zip(results, inputs)]

    def _evaluate(
        self,
        function: Callable[..., Any],
        inputs: Sequence[Any],
        values: Sequence[Value],
        returned: Sequence[Parameter],
    ) -> list[Any]:
        arguments = [widen_bfloat16(each) if isinstance(each, np.ndarray) else each for each in inputs]
        for at in self._spec.updated_places:
            if at is not None and isinstance(arguments[at], np.ndarray):
                arguments[at] = arguments[at].copy()  # which the golden may then update too
        named = {python_name(each.name): value for each, value in zip(self._spec.attributes, values)}
        with np.errstate(all="ignore"):  # infinities and NaN are inputs like any other
            results = function(*nested(self._declared.inputs, self._counts, arguments), **named)
        if len(returned) == 1 and returned[0].list_of:
            is_wrapped = isinstance(results, tuple) and len(results) == 1 and isinstance(results[0], list)
            return list(results[0] if is_wrapped else results or ())
        # A list of numbers is one result.
        are_several = isinstance(results, list) and any(isinstance(each, (np.ndarray, list)) for each in results)
        several = (
            results if (are_several and len(returned) == len(results)) or isinstance(results, tuple) else [results]
        )
        return flattened(returned, several) if len(several) == len(returned) else []

    def _call(self, function: Callable[..., Any], inputs: Sequence[Any], values: Sequence[Value]) -> list[Any]:
        results = self._evaluate(function, inputs, values, self._declared.outputs)
        if len(results) != len(self._spec.outputs) or any(result is None for result in results):
            names = ", ".join(output.name for output in self._spec.outputs)
            raise ValueError(f"{self._spec.golden}: {function.__name__} must return {names}")
        return results


def _require_utf8(file: Path) -> None:
    try:
        file.read_text("utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{file}: line {line} is not UTF-8; save the file as UTF-8") from None
