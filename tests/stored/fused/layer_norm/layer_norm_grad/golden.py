"""The gradient of x, weight, bias"""

import numpy as np


def in_parts(tensors, counts):
    """The shape of one part of all rows, and each tensor broadcast to that: a list of them if it has several parts.

    A count of 0 is for a last axis of 1, and -1 for none.
    """
    given = {at: x.astype(np.float64) for at, x in enumerate(tensors) if x is not None}
    given = {at: x[..., None] if counts[at] < 0 or x.ndim == 0 else x for at, x in given.items()}
    rows = np.broadcast_shapes(*(x.shape[:-1] for x in given.values()))
    length = next((x.shape[-1] // counts[at] for at, x in given.items() if x.shape[-1] != 1), 1)
    whole = {at: np.broadcast_to(x, (*rows, counts[at] * length if counts[at] > 0 else 1)) for at, x in given.items()}
    parts = {at: np.split(x, counts[at], -1) if counts[at] > 1 else x for at, x in whole.items()}
    return (*rows, length), *map(parts.get, range(len(tensors)))


def sum_to(own_shape, count, shape, *parts):
    """Adds up the terms along the axes that an input is broadcast along."""
    terms = np.concatenate([np.broadcast_to(each, shape if count > 0 else (*shape[:-1], 1)) for each in parts], -1)
    sizes = ((1,) * terms.ndim + own_shape + ((1,) if count < 0 else ()))[-terms.ndim :]
    return terms.sum(tuple(axis for axis, size in enumerate(sizes) if size == 1)).reshape(own_shape)


def golden(x, weight, bias, dy, eps):
    shapes = [None if each is None else each.shape for each in (x, weight, bias, dy)]
    shape, x, weight, bias, dy = in_parts([x, weight, bias, dy], [1, 1, 1, 1])
    if bias is not None:
        t0 = dy * weight
        t1 = x - (x.sum(-1, keepdims=True) / shape[-1])
        t2 = ((t1 * t1).sum(-1, keepdims=True) / shape[-1]) + eps
        t3 = np.sqrt(t2)
        t4 = 1.0 / t3
        t5 = (-(((t0 * t1).sum(-1, keepdims=True) / t3) * t4)) * 0.5
        t6 = ((t5 / t3) / shape[-1]) * t1
        t7 = ((t0 * t4) + t6) + t6
        return (
            sum_to(shapes[0], 1, shape, t7 + ((-t7.sum(-1, keepdims=True)) / shape[-1])),
            sum_to(shapes[1], 1, shape, dy * (t1 * t4)),
            sum_to(shapes[2], 1, shape, dy),
        )
    t0 = dy * weight
    t1 = x - (x.sum(-1, keepdims=True) / shape[-1])
    t2 = ((t1 * t1).sum(-1, keepdims=True) / shape[-1]) + eps
    t3 = np.sqrt(t2)
    t4 = 1.0 / t3
    t5 = (-(((t0 * t1).sum(-1, keepdims=True) / t3) * t4)) * 0.5
    t6 = ((t5 / t3) / shape[-1]) * t1
    t7 = ((t0 * t4) + t6) + t6
    return (
        sum_to(shapes[0], 1, shape, t7 + ((-t7.sum(-1, keepdims=True)) / shape[-1])),
        sum_to(shapes[1], 1, shape, dy * (t1 * t4)),
        np.zeros(0),
    )
