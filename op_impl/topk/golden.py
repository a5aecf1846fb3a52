"""The first k of a stable sort."""

import numpy as np


def golden(x: np.ndarray, k: int, dim: int, largest: bool, sorted: bool) -> tuple[np.ndarray, np.ndarray]:
    rows = np.atleast_1d(x)
    if not -rows.ndim <= dim < rows.ndim:
        raise ValueError(
            f"topk: dim = {dim} is out of range for x of shape {x.shape}; "
            f"it must be from {-rows.ndim} to {rows.ndim - 1}"
        )
    axis, length = dim % rows.ndim, rows.shape[dim]
    row = f"dimension {axis} of x, which has {length} element{'' if length == 1 else 's'} (shape {x.shape})"
    if length >= 2**31:
        raise ValueError(f"topk: int32 indices cannot count along {row}")
    if k > length:
        raise ValueError(f"topk: k = {k} is larger than {row}")

    # numpy sorts upwards with NaN last. Sorting the row backwards and reading that backwards keeps ties in order.
    keys = rows.astype(np.float64) if rows.dtype.kind == "f" else rows
    if largest:
        order = length - 1 - np.flip(np.argsort(np.flip(keys, axis), axis, kind="stable"), axis)
    else:
        order = np.argsort(keys, axis, kind="stable")
    indices = np.take(order, np.arange(k), axis)
    values = np.take_along_axis(rows, indices, axis)
    return (values[0], indices[0]) if x.ndim == 0 and k == 1 else (values, indices)
