"""One call of a flat operator, with its arguments checked. Every front end binds its arguments into one."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Union

import numpy as np

from ms_custom_ops._base.dtypes import numpy_dtype
from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._runtime.library import Library, make_request
from ms_custom_ops._spec import SIZE, Case, Spec
from ms_custom_ops._spec.arguments import template_dtype
from ms_custom_ops._spec.flat import output_counts
from ms_custom_ops._spec.inference import plain_mismatch, stated_shapes
from ms_custom_ops._spec.model import Shape, Value
from ms_custom_ops._spec.values import attribute_values, attribute_words, carrier_shape, size_value


@dataclass(frozen=True)
class Tensor:
    """What a call needs to know of one. While a graph compiles, a size may be -1, and the shape (-2,)."""

    dtype: str
    shape: Shape


class RunTimeSize:
    """Stands for a size input whose value a graph will know only when it runs."""


Input = Union[Tensor, int, type[RunTimeSize]]


@dataclass(frozen=True)
class Call:
    operator: Implementation
    backend: str
    dtype: str
    inputs: tuple[Input, ...]
    attributes: tuple[Value, ...]

    @classmethod
    def bind(cls, operator: Implementation, backend: str, arguments: Sequence[Any]) -> Call:
        """`arguments` are the inputs and then the attributes. The front end has put a Tensor for each tensor."""
        spec = operator.spec
        inputs = tuple(
            size_value(spec.name, each.name, value) if each.type == SIZE and value is not RunTimeSize else value
            for each, value in zip(spec.inputs, arguments)
        )
        attributes = attribute_values(spec, arguments[len(inputs) :])
        dtype = template_dtype(spec, [arguments[at].dtype for at in spec.tensor_places])
        return cls(operator, backend, dtype, inputs, attributes)

    @classmethod
    def of_case(cls, operator: Implementation, backend: str, dtype: str, case: Case) -> Call:
        spec = operator.spec
        inputs = tuple(
            case.values[each.name] if each.type == SIZE else Tensor(each.dtype(dtype), case.shapes[each.name])
            for each in spec.inputs
        )
        attributes = tuple(case.values.get(each.name, each.default) for each in spec.attributes)
        return cls(operator, backend, dtype, inputs, attributes)

    @property
    def spec(self) -> Spec:
        return self.operator.spec

    @property
    def library(self) -> Library:
        return self.operator.library(self.dtype, self.backend)

    @property
    def shapes(self) -> list[Shape]:
        """Of the inputs, as host code gets them."""
        return [
            each.shape if isinstance(each, Tensor) else carrier_shape(each) if isinstance(each, int) else (-1, -1)
            for each in self.inputs
        ]

    @property
    def words(self) -> list[int]:
        """The attributes, and what else host code cannot tell from the tensors."""
        declared, counts = self.spec.declared, self.spec.counts
        if declared is None or not declared.is_variadic:
            return attribute_words(self.attributes)
        return attribute_words(self.attributes, counts + output_counts(declared, counts))

    @property
    def output_dtypes(self) -> list[str]:
        return [each.dtype(self.dtype) for each in self.spec.outputs]

    def request(self) -> ctypes.Array:
        return make_request(self.shapes, self.words)

    def output_shapes(self) -> list[Shape]:
        """Raises a ValueError for shapes that the operator refuses. On pyfunc, all sizes have to be known."""
        if self.backend != "pyfunc":
            return self._inferred_shapes()
        stated = stated_shapes(self.spec, [getattr(each, "shape", each) for each in self.inputs], self.attributes)
        if None not in stated:
            return [shape for shape in stated if shape is not None]
        # There may be no compiler, and so no InferShape.
        zeros = [np.zeros(x.shape, numpy_dtype(x.dtype)) if isinstance(x, Tensor) else x for x in self.inputs]
        return [result.shape for result in self.operator.golden.results(zeros, self.attributes)]

    def _inferred_shapes(self) -> list[Shape]:
        library = self.library
        try:
            return library.output_shapes(self.request(), len(self.spec.outputs))
        except ValueError:
            is_known = all(size >= 0 for at in self.spec.tensor_places for size in self.shapes[at])
            if is_known and (mismatch := plain_mismatch(self.spec, self.shapes)):
                raise ValueError(mismatch) from None
            raise
