"""Libraries under names that never change, for exported models to refer to."""

from __future__ import annotations

import filecmp
import shutil
from collections.abc import Sequence
from pathlib import Path

from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.recipes import Recipe


def deploy(recipes: Sequence[Recipe], source: Cache, folder: Path) -> list[Path]:
    """Copies built libraries into `folder`, which is then a cache too. Returns their stable paths.

    Nothing is deleted, so a library from an earlier release still finds its runtime.
    """
    names = {each.file_name: each.file_name for recipe in recipes for each in (*recipe.linked, recipe)}
    stable = {_stable_name(recipe.file_name): recipe.file_name for recipe in recipes}
    with Cache(folder).writing(names | stable) as scratch:
        for name, original in (names | stable).items():
            shutil.copy(source.folder / original, scratch / name)
            (scratch / name).replace(folder / name)  # a process that has the old one loaded keeps it
    return [folder / _stable_name(recipe.file_name) for recipe in recipes]


def stable_twin(library: Path) -> Path:
    """The copy of a library under its stable name, if its folder has one, or else the library."""
    twin = library.with_name(_stable_name(library.name))
    return twin if Cache(library.parent).holds(twin.name) and filecmp.cmp(library, twin, shallow=False) else library


def _stable_name(file_name: str) -> str:
    """Without the instruction set and the hash."""
    return f"{file_name.rsplit('-', 2)[0]}.so"
