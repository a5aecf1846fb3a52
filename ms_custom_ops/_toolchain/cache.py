"""The folder that libraries are kept in, which many processes may share."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import stat
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ms_custom_ops._base.errors import BuildError
from ms_custom_ops._base.home import expand_home

_SEAL_BYTES = hashlib.sha256().digest_size
_SCRATCH_PREFIX = ".mco-build-"
_LOCK_COUNT = 251
_ENTRY_NAME = re.compile(r".+-[0-9a-f]{20}(\.so|\.o|\.h|\.h\.gch|\.h\.uses)?")
_own_scratch: set[Path] = set()


def cache_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    try:
        folder = expand_home(os.environ.get("MS_CUSTOM_OPS_CACHE") or os.path.join(caches, "ms_custom_ops"))
    except ValueError as error:
        raise BuildError(f"the cache has no folder: {error} in MS_CUSTOM_OPS_CACHE") from None
    return Path(os.path.abspath(folder))


def remove_own_scratch() -> None:
    """For a process that is about to end in the middle of a build."""
    for scratch in _own_scratch.copy():
        shutil.rmtree(scratch, ignore_errors=True)


class Entry(NamedTuple):
    """A library, an object, a precompiled header, or the folder of a fused operator."""

    path: Path
    byte_count: int
    last_use: float


class Cache:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_folder()

    def holds(self, file_name: str) -> bool:
        """Whether the library is there, and whole. Loading a truncated one would kill the process."""
        try:
            _require_private(self.folder)
            _require_private(self.folder / file_name)
            content = (self.folder / file_name).read_bytes()
        except OSError:
            return False
        return hashlib.sha256(content[:-_SEAL_BYTES]).digest() == content[-_SEAL_BYTES:]

    def holds_folder(self, name: str) -> bool:
        try:
            _require_private(self.folder)
            _require_private(self.folder / name)
        except OSError:
            return False
        return True

    def store(self, built: Path, file_name: str) -> None:
        """Seals a library from the scratch folder with its own hash, which loaders ignore, and moves it in at once."""
        with built.open("r+b") as file:
            file.write(hashlib.sha256(file.read()).digest())
        built.chmod(0o755)
        built.replace(self.folder / file_name)

    @contextlib.contextmanager
    def writing(self, names: Iterable[str]) -> Iterator[Path]:
        """Keeps out other writers of these names, and gives a scratch folder."""
        try:
            self.folder.mkdir(0o755, parents=True, exist_ok=True)
            _require_private(self.folder)
            (self.folder / ".locks").mkdir(0o755, exist_ok=True)
            with contextlib.ExitStack() as held:
                held.callback(self._remove_orphaned_scratch)
                held.enter_context(_locked(self.folder / ".lock", fcntl.LOCK_SH))
                # A limited number of locks, so that a large build has enough descriptors. All take them in one order.
                for lock in sorted({zlib.crc32(os.fsencode(name)) % _LOCK_COUNT for name in names}):
                    held.enter_context(_locked(self.folder / f".locks/{lock}", fcntl.LOCK_EX))
                _own_scratch.add(own := Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX, dir=self.folder)))
                try:
                    yield own
                finally:
                    shutil.rmtree(own, ignore_errors=True)
                    _own_scratch.discard(own)
        except OSError as error:
            raise BuildError(
                f"the cache {self.folder} cannot be written: {error.strerror}; "
                "set MS_CUSTOM_OPS_CACHE to a folder that can"
            ) from None

    def entries(self) -> list[Entry]:
        """Whatever else the folder holds is not the cache's."""
        found = []
        for path in self.folder.glob("*") if os.access(self.folder, os.R_OK) else ():
            if _ENTRY_NAME.fullmatch(path.name):
                with contextlib.suppress(FileNotFoundError):  # it has just been removed
                    found.append(_entry(path))
        return found

    def prune(self, unused_seconds: float) -> list[Entry]:
        """Removes what has not been read for so long, and returns it. It waits for builds that are under way."""
        if stable := [each.name for each in self.folder.glob("*.so") if not _ENTRY_NAME.fullmatch(each.name)]:
            raise ValueError(
                f"{self.folder} is not pruned: it has libraries under stable names, such as {stable[0]}, "
                "which exported models refer to and which need the others"
            )
        if not self.entries():
            return []
        _require_private(self.folder)
        with _locked(self.folder / ".lock", fcntl.LOCK_EX):
            old = [each for each in self.entries() if each.last_use <= time.time() - unused_seconds]
            with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=self.folder) as scratch:
                for each in old:  # so that nobody finds half a folder
                    each.path.rename(Path(scratch, each.path.name))
        return old

    def _remove_orphaned_scratch(self) -> None:
        """That of killed builds, which is all that there is when nobody is writing."""
        with contextlib.suppress(BlockingIOError), _locked(self.folder / ".lock", fcntl.LOCK_EX | fcntl.LOCK_NB):
            for scratch in self.folder.glob(f"{_SCRATCH_PREFIX}*"):
                shutil.rmtree(scratch, ignore_errors=True)


def _entry(path: Path) -> Entry:
    files = [each.stat() for each in path.glob("**/*") if each.is_file()] or [path.stat()]
    return Entry(path, sum(each.st_size for each in files), max(max(each.st_atime, each.st_mtime) for each in files))


@contextlib.contextmanager
def _locked(path: Path, mode: int) -> Iterator[None]:
    """The system frees the lock of a process that dies."""
    with open(path, "a+b") as lock:
        fcntl.flock(lock, mode)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # closing is not enough if the process has forked since


def _require_private(path: Path) -> None:
    """Whoever can write a library can run code in every process that loads it."""
    status = path.stat()
    if status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        problem = "can be written by other users; run chmod go-w on it"
    elif status.st_uid not in (0, os.geteuid()):
        problem = "belongs to another user, who can write to it; use a copy of it"
    else:
        return
    raise BuildError(f"the cache is not used, because {path} {problem}, or set MS_CUSTOM_OPS_CACHE to your own folder")
