"""Compiles the libraries that the cache lacks."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ms_custom_ops._base.errors import BuildError
from ms_custom_ops._base.wording import counted
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.compiler import CompilerError, find_compiler, run_compiler
from ms_custom_ops._toolchain.diagnosis import find_gaps
from ms_custom_ops._toolchain.objects import Compiled, Objects
from ms_custom_ops._toolchain.processes import stopping_programs
from ms_custom_ops._toolchain.recipes import Recipe, Unit


class Progress:
    """Hears of a build. This one says one line when it starts."""

    def started(self, recipes: Sequence[Recipe], cache: Cache) -> None:
        print(f"ms_custom_ops: compiling {recipes[-1].label} into {cache.folder}", file=sys.stderr, flush=True)

    def finished(self, recipe: Recipe, warnings: str) -> None:
        print(warnings, end="", file=sys.stderr)


class CountingProgress(Progress):
    def started(self, recipes: Sequence[Recipe], cache: Cache) -> None:
        self._total, self._done, self._start = len(recipes), 0, time.monotonic()
        print(f"compiling {counted(self._total, 'library', 'libraries')} into {cache.folder}", file=sys.stderr)

    def finished(self, recipe: Recipe, warnings: str) -> None:
        super().finished(recipe, warnings)
        self._done += 1
        print(f"[{self._done}/{self._total}] {time.monotonic() - self._start:5.1f} s  {recipe.label}", file=sys.stderr)


def build(recipes: Sequence[Recipe], cache: Cache, progress: Progress | None = None, jobs: int = 0) -> list[Path]:
    """Returns where the libraries are. With all of them in the cache, it needs no compiler and writes nothing."""
    if missing := _missing(recipes, cache):
        try:
            compiler = find_compiler()
        except BuildError as error:
            raise BuildError(f"{missing[-1].label} has to be compiled, but {error}") from None
        with cache.writing(each.file_name for each in missing) as scratch:
            if missing := _missing(recipes, cache):  # another process may have built them meanwhile
                _build_all(missing, compiler, cache, scratch, progress or Progress(), jobs)
    return [cache.folder / recipe.file_name for recipe in recipes]


def _missing(recipes: Sequence[Recipe], cache: Cache) -> list[Recipe]:
    """Runtimes first, since the others link to them."""
    runtimes = [each for recipe in recipes for each in reversed(recipe.linked)]
    distinct = {recipe.file_name: recipe for recipe in (*runtimes, *recipes)}
    return [recipe for file_name, recipe in distinct.items() if not cache.holds(file_name)]


def _build_all(
    recipes: Sequence[Recipe], compiler: list[str], cache: Cache, scratch: Path, progress: Progress, jobs: int
) -> None:
    progress.started(recipes, cache)
    pool = ThreadPoolExecutor(jobs or len(os.sched_getaffinity(0)))
    try:
        objects = Objects(compiler, cache, scratch, pool)
        compiling = objects.start([unit for recipe in recipes for unit in recipe.units])
        for recipe in recipes:
            try:
                compiled = [compiling[unit].result() for unit in recipe.units]
                _link(recipe, [each.path for each in compiled], compiler, cache, scratch)
            except BuildError as error:
                gaps = find_gaps(_failures(recipe, compiling), recipe.later, compiler, scratch)
                raise BuildError(f"{recipe.label} could not be built: {gaps}{error}") from None
            progress.finished(recipe, "".join(each.take_warnings() for each in compiled))
    finally:
        with stopping_programs(scratch):  # after a failure or Ctrl-C, some are still running
            pool.shutdown(cancel_futures=True)


def _failures(recipe: Recipe, compiling: Mapping[Unit, Future[Compiled]]) -> list[tuple[Unit, str]]:
    errors = {unit: compiling[unit].exception() for unit in recipe.units}
    return [(unit, error.printed) for unit, error in errors.items() if isinstance(error, CompilerError)]


def _link(recipe: Recipe, objects: list[Path], compiler: list[str], cache: Cache, scratch: Path) -> None:
    output = scratch / recipe.file_name
    inputs = objects + [cache.folder / each.file_name for each in recipe.linked]
    soname = f"-Wl,-soname,{recipe.file_name}"
    run_compiler([*compiler, *recipe.link_flags, soname, *map(str, inputs), "-o", str(output)], scratch)
    if not output.is_file():
        raise BuildError(f"the C++ compiler {compiler[0]} reported success, but wrote no library")
    if recipe.current_file_name() != recipe.file_name:
        raise BuildError("a source file changed while it was being compiled; try again")
    cache.store(output, recipe.file_name)
