"""Makes the arguments of a case."""

from __future__ import annotations

from typing import Any

import numpy as np

from ms_custom_ops._dtypes import DTYPES, numpy_dtype, round_to
from ms_custom_ops._spec import SIZE, Case, Spec
from ms_custom_ops._spec.model import Shape


def case_arguments(spec: Spec, case: Case, dtype: str, seed: int = 0) -> tuple[Any, ...]:
    """The inputs and then the attributes."""
    random = np.random.default_rng(seed)
    inputs = [
        case.values[each.name] if each.type == SIZE else random_array(random, case.shapes[each.name], each.dtype(dtype))
        for each in spec.inputs
    ]
    return (*inputs, *(case.values.get(each.name, each.default) for each in spec.attributes))


def random_array(random: np.random.Generator, shape: Shape, dtype: str) -> np.ndarray:
    """Floats are normal with a deviation of 4, which reaches an activation's tails. Integers fill their range."""
    if DTYPES[dtype].is_float:
        return round_to(random.standard_normal(shape, np.float32) * np.float32(4), numpy_dtype(dtype))
    if dtype == "bool":
        return np.asarray(random.random(shape) < 0.5)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, np.dtype(dtype), endpoint=True)
