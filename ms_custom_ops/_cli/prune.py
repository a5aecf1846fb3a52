"""Remove from the cache what has not been used lately. It is compiled again if it is needed."""

from __future__ import annotations

import argparse

from ms_custom_ops._cli.common import print_json
from ms_custom_ops._toolchain.cache import Cache

_SECONDS_A_DAY = 24 * 60 * 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--days",
        type=_day_count,
        default=30,
        help="keep what was used in so many days; by default 30, and 0 for nothing",
    )


def run(arguments: argparse.Namespace) -> int:
    cache = Cache()
    removed = cache.prune(arguments.days * _SECONDS_A_DAY)
    freed, kept = (sum(each.byte_count for each in entries) for entries in (removed, cache.entries()))
    if arguments.json:
        print_json({"folder": cache.folder, "removed": len(removed), "bytes_freed": freed, "bytes": kept})
    else:
        print(f"removed {len(removed)} entries of {freed / 1e6:.1f} MB; {cache.folder} now holds {kept / 1e6:.1f} MB")
    return 0


def _day_count(text: str) -> int:
    if not text.isdecimal() or len(text) > 6:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 999999")
    return int(text)
