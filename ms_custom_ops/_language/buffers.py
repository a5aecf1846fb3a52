"""Gives each register a buffer. A buffer is reused as soon as its value has had its last use."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Union

from ms_custom_ops._language.steps import Register, Step

_FEW_VALUES = 12
Buffer = Union[int, str]  # its number in its pool, or the name of one that the frame provides


class Allocation(NamedTuple):
    buffers: dict[Register, Buffer]
    counts: Counter[str]  # of the numbered ones, by pool


def allocate(steps: Sequence[Step], given: Mapping[Register, str], lasting: Collection[Register]) -> Allocation:
    """Some registers are `given` their buffers. Those of the `lasting` ones are never reused.

    While there are few row values, their buffers pass on only in place, so that each can have a name.
    """
    uses = Counter([*lasting, *(source for step in steps for source in step.sources)])
    buffers: dict[Register, Buffer] = dict(given)
    counts, free = Counter[str](), defaultdict[str, list[Buffer]](list)

    def take(pool: str) -> Buffer:
        if free[pool] and (pool != "values" or counts[pool] >= _FEW_VALUES):
            return free[pool].pop()
        counts[pool] += 1
        return counts[pool] - 1

    for step in steps:
        spent = []
        for source in step.sources:
            uses[source] -= 1
            spent += [] if uses[source] else [source]
        if step.target and step.target not in buffers:
            reusable = [each for each in spent if each.pool == step.target.pool and not step.keeps_source]
            buffers[step.target] = buffers[reusable[0]] if reusable else take(step.target.pool)
            spent = [each for each in spent if each not in reusable[:1]]
        for temporary in step.temporaries:
            buffers[temporary] = take(temporary.pool)
        for register in (*spent, *step.temporaries):
            free[register.pool].append(buffers[register])
    return Allocation(buffers, counts)
