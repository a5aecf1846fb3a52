"""The element types, under each of their names."""

from __future__ import annotations

from dataclasses import dataclass

import ml_dtypes
import numpy as np


@dataclass(frozen=True)
class DType:
    name: str
    kernel_type: str
    host_type: str
    host_number: int
    mantissa_bits: int | None = None  # None for what is not a float
    least_exponent: int = 0  # of a normal number

    @property
    def is_float(self) -> bool:
        return self.mantissa_bits is not None


DTYPES = {
    dtype.name: dtype
    for dtype in (
        DType("float32", "float", "DT_FLOAT", 0, 23, -126),
        DType("float16", "half", "DT_FLOAT16", 1, 10, -14),
        DType("bfloat16", "bfloat16_t", "DT_BF16", 27, 7, -126),
        *(DType(f"int{n}", f"int{n}_t", f"DT_INT{n}", code) for n, code in ((8, 2), (16, 6), (32, 3), (64, 9))),
        *(DType(f"uint{n}", f"uint{n}_t", f"DT_UINT{n}", code) for n, code in ((8, 4), (16, 7), (32, 8), (64, 10))),
        DType("bool", "bool", "DT_BOOL", 12),
    )
}


SPELLINGS = {
    **{spelling.lower(): each.name for each in DTYPES.values() for spelling in (each.kernel_type, each.host_type)},
    **{f"{prefix}{bits}": f"float{bits}" for prefix in ("fp", "f") for bits in (16, 32)},
    "bf16": "bfloat16",
}


def canonical_name(spelling: str) -> str:
    """fp16, half and Float16 all mean float16. What names no dtype comes back as it is."""
    word = spelling.strip().lower()
    return word if word in DTYPES else SPELLINGS.get(word, spelling)


def name_of(dtype: np.dtype) -> str:
    """MindSpore and ml_dtypes each have a bfloat16, and only the name of the scalar type says that they are one."""
    return "bfloat16" if dtype.type.__name__ == "bfloat16" else dtype.name


def numpy_dtype(name: str) -> np.dtype:
    return np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)


def widen_bfloat16(array: np.ndarray) -> np.ndarray:
    """A bfloat16 array as float32, bit for bit. Any other array as it is."""
    if name_of(array.dtype) != "bfloat16":
        return array
    bits = array.view(np.uint16).astype(np.uint32)
    bits <<= np.uint32(16)
    return bits.view(np.float32)


def round_to(array: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """To nearest even. What fits keeps its bits, NaN included."""
    with np.errstate(over="ignore", invalid="ignore"):
        if name_of(dtype) != "bfloat16":
            return np.asarray(array).astype(dtype)
        floats = np.asarray(array).astype(np.float32).reshape(-1)
    bits = floats.view(np.uint32)
    nan = np.where(bits & 0xFFFF, bits | 0x400000, bits)
    nearest = np.where(np.isnan(floats), nan, bits + 0x7FFF + (bits >> 16 & 1))
    return (nearest >> 16).astype(np.uint16).view(dtype).reshape(np.shape(array))
