"""Files that MindSpore needs for as long as this process lives."""

from __future__ import annotations

import atexit
import functools
import os
import shutil
import tempfile
from pathlib import Path


@functools.cache
def scratch_folder() -> Path:
    folder, owner = tempfile.mkdtemp(prefix="ms_custom_ops-"), os.getpid()
    atexit.register(lambda: shutil.rmtree(folder, ignore_errors=True) if owner == os.getpid() else None)
    return Path(folder)
