"""Says where an output's wrong elements lie: in which rows and columns, and in whose tiles."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ms_custom_ops._base.wording import counted
from ms_custom_ops._runtime.trace import Group, Trace

# A wrong computation gets some elements right by chance, as where both clamp to zero. So a region need not be full.
_DENSE = 0.4
_NEARLY_ALL = 0.9
_MOST_LISTED = 4


class _Region(NamedTuple):
    words: str
    size: int


def in_the_tensor(wrong: np.ndarray) -> str:
    count = np.count_nonzero(wrong)
    if count == wrong.size:
        return "everywhere"
    first, last = (list(map(int, np.unravel_index(at, wrong.shape))) for at in np.flatnonzero(wrong)[[0, -1]])
    if count == 1 and wrong.ndim > 1:
        return f"only at {first}"
    flat = _region(wrong.reshape(-1), "element")
    if flat and wrong.ndim > 1:
        flat = flat._replace(words=f"{flat.words} in memory order, from {first} to {last}")
    regions = [each for each in (_box(wrong), flat) if each and count >= _DENSE * each.size]
    if not regions and count >= _NEARLY_ALL * wrong.size:
        return "nearly everywhere"
    if not regions:
        return f"scattered from {first} to {last}, in no pattern of rows or columns"
    words, size = min(regions, key=lambda each: each.size)
    return f"only {words}" + (f" ({_percent(count / size)} of those)" if count < size else "")


def among_the_cores(wrong: np.ndarray, writers: np.ndarray, trace: Trace) -> Iterator[str]:
    """A tile is what one instruction writes. `wrong` is in memory order."""
    if unwritten := np.count_nonzero(wrong & (writers < 0)):
        yield f"no call wrote {unwritten:,} of them"
    written = np.flatnonzero(writers >= 0)
    wrong, writes = wrong[written], writers[written]
    if not wrong.any():
        return
    # In the order of the cores, and for each in the order in which it wrote them.
    keys = trace.writes["core"].astype(np.int64) << 40 | trace.writes["serial"]
    live_keys = np.unique(keys[np.bincount(writes, minlength=len(keys)) > 0])
    tiles, cores = np.searchsorted(live_keys, keys)[writes], live_keys >> 40
    lengths, wrong_counts = np.bincount(tiles), np.bincount(tiles, wrong)
    yield _blocks(cores, lengths, wrong_counts, trace.group)
    if np.median(lengths) > 1:
        yield from _turns(cores, wrong_counts > 0)
        yield from _ends(written, tiles, wrong)


def _blocks(cores: np.ndarray, lengths: np.ndarray, wrong_counts: np.ndarray, group: Group) -> str:
    totals, counts = (np.bincount(cores // group.size, each) for each in (lengths, wrong_counts))
    has_wrong, writer_count = counts > 0, np.count_nonzero(totals)
    places = np.unique(cores[wrong_counts > 0] % group.size)
    is_one_side = len(places) == 1 and len(np.unique(cores % group.size)) > 1
    core = "the cube core" if group.is_cube(places[0]) else f"vector core {places[0] - group.cube_cores}"
    side = f", and only from {core}" if is_one_side else ""
    if np.count_nonzero(has_wrong) == writer_count:
        return (
            f"in all {writer_count} blocks"
            if writer_count > 1
            else f"in block {counts.argmax()}, the only one that writes"
        ) + side
    share = counts.sum() / totals[has_wrong].sum()
    blocks = _listed(has_wrong, "block") or f"{np.count_nonzero(has_wrong)} blocks, from block {has_wrong.argmax()} on"
    others = writer_count - np.count_nonzero(has_wrong)
    part = "all" if share == 1 else _percent(share)
    return f"{part} of {blocks}{side}, and none of the other {counted(others, 'block').removeprefix('1 ')}"


def _turns(cores: np.ndarray, has_wrong: np.ndarray) -> Iterator[str]:
    """Which of a core's tiles, among the cores that have any wrong."""
    is_affected = np.isin(cores, cores[has_wrong])
    cores, has_wrong = cores[is_affected], has_wrong[is_affected]
    if has_wrong.all():
        return
    turns = np.arange(len(cores)) - np.searchsorted(cores, cores)
    is_last = np.append(cores[1:] != cores[:-1], True)
    wrong_turns = np.bincount(turns, has_wrong) > 0
    if is_last[has_wrong].all():
        yield "only in a core's last tile"
    elif np.array_equal(has_wrong, turns > 0):
        yield "in every tile but a core's first"
    elif not wrong_turns.all() and (listed := _listed(wrong_turns, "tile")):
        yield f"only in a core's {listed}, of {len(wrong_turns)}"
    else:
        yield f"in {np.count_nonzero(has_wrong):,} of those cores' {len(cores):,} tiles"


def _ends(places: np.ndarray, tiles: np.ndarray, wrong: np.ndarray) -> Iterator[str]:
    """Whether they lie at one end of their tiles."""
    firsts, lasts = np.empty((2, tiles.max() + 1), np.int64)
    firsts[tiles[::-1]], lasts[tiles] = places[::-1], places  # of repeated indices the last counts
    own, affected = tiles[wrong], np.unique(tiles[wrong])
    for end, distances in ("last", lasts[own] - places[wrong]), ("first", places[wrong] - firsts[own]):
        reach = int(distances.max()) + 1
        is_short = 2 * reach <= np.median(lasts[affected] - firsts[affected] + 1)
        if is_short and len(own) >= _DENSE * reach * len(affected):
            yield f"only the {end} {reach:,} of {'each such' if len(affected) > 1 else 'that'} tile"


def _box(wrong: np.ndarray) -> _Region | None:
    """The indices along each axis, if that narrows them down."""
    if wrong.ndim < 2:
        return None
    axes, nouns = range(wrong.ndim), [f"axis-{axis} slice" for axis in range(wrong.ndim - 2)] + ["row", "column"]
    regions = [_region(wrong.any(tuple(other for other in axes if other != axis)), nouns[axis]) for axis in axes]
    if not any(regions):
        return None
    words = " of ".join(each.words for each in reversed(regions) if each)
    words += "" if any(regions[:-1]) else " of each row"
    return _Region(words, math.prod(each.size if each else size for each, size in zip(regions, wrong.shape)))


def _region(chosen: np.ndarray, noun: str) -> _Region | None:
    """None if they are all over the axis."""
    places = np.flatnonzero(chosen)
    first, last, span = int(places[0]), int(places[-1]), int(places[-1] - places[0]) + 1
    if len(places) < span:
        if len(places) < _NEARLY_ALL * span and (listed := _listed(chosen, noun)):
            return _Region(listed, len(places))
        if span >= _NEARLY_ALL * len(chosen) or len(places) < _DENSE * span:
            return None
    if span == len(chosen):
        return None
    if first == 0 or last == len(chosen) - 1:
        return _Region(f"the {'last' if first else 'first'} {counted(span, noun).removeprefix('1 ')}", span)
    return _Region(f"{noun} {first}" if span == 1 else f"{noun}s {first} to {last}", span)


def _listed(chosen: np.ndarray, noun: str) -> str | None:
    """As a few runs, or as one that repeats."""
    starts, ends = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2).T
    lengths, periods = ends - starts, np.diff(starts)
    if len(starts) > 3 and (periods == periods[0]).all() and (lengths[:-1] == lengths[0]).all():
        return f"{lengths[0]} in every {periods[0]} {noun}s, from {starts[0]} to {ends[-1] - 1}"
    if len(starts) > _MOST_LISTED:
        return None
    runs = (str(start) if end - start == 1 else f"{start} to {end - 1}" for start, end in zip(starts, ends))
    return f"{noun}{'s' * (int(lengths.sum()) > 1)} {', '.join(runs)}"


def _percent(share: float) -> str:
    return f"{min(100 * share, 99):.2g}%"
