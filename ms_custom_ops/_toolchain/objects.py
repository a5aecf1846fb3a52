"""Compiles units into objects, and keeps in the cache what later builds can use again."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from pathlib import Path

from ms_custom_ops._base.errors import BuildError
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.compiler import run_compiler
from ms_custom_ops._toolchain.recipes import Unit

# Precompiling the header takes as long as reading it twice, and gives 40 to 70 MB. The uses of all builds count.
_LEAST_USES_OF_A_HEADER, _MOST_HEADERS_KEPT = 3, 10


@dataclasses.dataclass
class Compiled:
    path: Path
    warnings: str = ""

    def take_warnings(self) -> str:
        """They are shown once, however many libraries have the object."""
        warnings, self.warnings = self.warnings, ""
        return warnings


class Objects:
    """For one build. Others may use the cache meanwhile."""

    def __init__(self, compiler: list[str], cache: Cache, scratch: Path, pool: Executor) -> None:
        self._compiler, self._cache, self._scratch, self._pool = compiler, cache, scratch, pool
        # Unlike a library, an object is good only for the compiler that made it.
        self._identity = repr((compiler, os.path.realpath(compiler[0]), os.stat(compiler[0]).st_mtime_ns)).encode()

    def start(self, units: Sequence[Unit]) -> dict[Unit, Future[Compiled]]:
        names = {unit: self._name(unit, "object-{}.o") if unit.is_shared else None for unit in dict.fromkeys(units)}
        kept = {unit: self._cache.folder / name for unit, name in names.items() if name and self._cache.holds(name)}
        uses = Counter(unit.header for unit in names if unit.header and unit not in kept)
        headers = {header: self._pool.submit(self._precompile, header, count) for header, count in uses.items()}
        return {
            unit: self._pool.submit(Compiled, kept[unit])
            if unit in kept
            else self._pool.submit(self._compile, unit, name, headers[unit.header] if unit.header else None)
            for unit, name in names.items()
        }

    def _compile(self, unit: Unit, name: str | None, header: Future[list[str]] | None) -> Compiled:
        """`name` is the one to keep its object under."""
        output = self._scratch / f"{id(unit)}.o"
        arguments = [*(header.result() if header else ()), *unit.arguments(output)]
        warnings = run_compiler([*self._compiler, "-c", *arguments, "-o", str(output)], self._scratch)
        if name is None or not output.is_file() or name != self._name(unit, "object-{}.o"):
            return Compiled(output, warnings)
        self._cache.store(output, name)
        return Compiled(self._cache.folder / name, warnings)

    def _precompile(self, header: Unit, use_count: int) -> list[str]:
        """Returns the arguments that use it. g++ and clang both look for X.gch when they are told to include X."""
        # Findings name the header's files, so their place counts too.
        name = self._name(dataclasses.replace(header, written=str(header.sources)), "header-{}.h")
        stub = self._cache.folder / name
        if not (self._cache.holds(f"{name}.gch") and stub.is_file()):
            if _count_uses(stub, use_count) < _LEAST_USES_OF_A_HEADER:
                return []
            self._forget_old_headers()
            if not stub.is_file():
                draft = self._scratch / name
                draft.write_text(f'#include "{header.sources[0].relative_to(header.include_folders[-1])}"\n')
                draft.chmod(0o644)
                draft.replace(stub)
            output = self._scratch / f"{name}.gch"
            # clang would refuse the result once a file had been touched. The name covers their contents.
            timeless = ["-Xclang", "-fno-pch-timestamp"] if self._is_clang() else []
            folders = (f"-I{folder}" for folder in header.include_folders)
            command = [*self._compiler, *header.flags, *timeless, *folders, "-x", "c++-header", str(stub)]
            run_compiler([*command, "-o", str(output)], self._scratch)
            if not output.is_file():
                raise BuildError(f"the C++ compiler {self._compiler[0]} reported success, but wrote nothing")
            self._cache.store(output, output.name)
        with contextlib.suppress(FileNotFoundError):
            os.utime(f"{stub}.gch")
        return ["-include", str(stub)]

    def _is_clang(self) -> bool:
        return "clang" in run_compiler([*self._compiler, "--version"])

    def _forget_old_headers(self) -> None:
        """The stubs stay. A build that was about to use one then reads the header itself."""
        with contextlib.suppress(FileNotFoundError):  # another build is doing the same
            headers = sorted(self._cache.folder.glob("header-*.h.gch"), key=os.path.getmtime, reverse=True)
            for old in headers[_MOST_HEADERS_KEPT - 1 :]:
                old.unlink()
                old.with_suffix(".uses").unlink(missing_ok=True)

    def _name(self, unit: Unit, pattern: str) -> str:
        return pattern.format(hashlib.sha256(self._identity + unit.digest()).hexdigest()[:20])


def _count_uses(stub: Path, new_uses: int) -> int:
    """The tally is a file with a byte for each."""
    with open(f"{stub}.uses", "ab") as tally:
        tally.write(b"." * new_uses)
        return tally.tell()
