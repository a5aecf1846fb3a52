"""What the commands share."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from ms_custom_ops._spec import Spec, builtin_folders, read_spec


def find_spec(name: str) -> Spec:
    """A built-in operator's name, or else a folder. ./sigmoid is always the folder."""
    folders = builtin_folders()
    if name in folders:
        return read_spec(folders[name])
    if not os.path.exists(name):
        raise ValueError(f"{name!r} is neither a folder nor a built-in operator ({', '.join(folders)})")
    return read_spec(name)


def find_specs(names: Sequence[str]) -> list[Spec]:
    """With no names, every built-in operator."""
    return [find_spec(name) for name in names or builtin_folders()]


def print_json(report: Any) -> None:
    print(json.dumps(report, indent=2, default=str))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())
