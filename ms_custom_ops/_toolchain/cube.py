"""Whether kernels use cube cores, and how many. As on the device, such kernels are compiled once for each kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ms_custom_ops._toolchain.sources import code_of, included_files

_PRODUCT = re.compile(rb"\bMmad\s*[<(]|\bMatmul(Impl)?\s*<")
_OTHER_USES = re.compile(
    rb"(KERNEL_TYPE|ASCENDC_TPL)_(MIX_)?AIC_|\b__cube__\b|\b__mix__\s*\(\s*1|\b(Fixpipe|LoadData\w*)\s*[<(]"
    rb"|\b(mad|load_cbuf_to_c[ab]\w*)\s*\("  # not supported, and so the cube side must fail rather than be left out
)
_VECTOR_USES = re.compile(rb"\b(ASCEND_IS_AIV|VECIN|VECOUT|VECCALC|__DAV_C220_VEC__|__DAV_VEC__)\b")
_ENTRY = re.compile(rb"((?:(?:__\w+__(?:\([^()]*\))?|inline|static)\s+)+)void\s+(\w+)\s*\(")
_MIX = re.compile(rb"__mix__\s*\(\s*(\d)\s*,\s*(\d)\s*\)")


def device_code(source: Path, own_folders: Sequence[Path]) -> bytes:
    """With its own headers, and without comments."""
    return b"\n".join(map(code_of, (source, *included_files(source, own_folders))))


def uses_cube(code: bytes) -> bool:
    return bool(_PRODUCT.search(code) or _OTHER_USES.search(code))


def entries_flag(files: Sequence[bytes]) -> str:
    """For cpu_runtime/entry/groups.h. KERNEL_TASK_TYPE is left to the compiler, since macros may choose it."""
    rows = [row for code in files for row in _entries(code)]
    rows.append(f"{{nullptr,{_guessed_group(b''.join(files))},false}}")
    return f"-DMCO_ENTRIES={','.join(rows)}"


def _entries(code: bytes) -> Iterator[str]:
    guess = _guessed_group(code)
    for qualifiers, name in _ENTRY.findall(code):
        if b"__global__" in qualifiers:
            stated = _stated_group(qualifiers)
            yield f'{{"{name.decode()}",{stated or guess},{str(bool(stated)).lower()}}}'


def _stated_group(qualifiers: bytes) -> str | None:
    if mix := _MIX.search(qualifiers):
        return f"{{{int(mix[1])},{int(mix[2])}}}"
    if b"__cube__" in qualifiers:
        return "{1,0}"
    return "{0,1}" if b"__vector__" in qualifiers else None


def _guessed_group(code: bytes) -> str:
    """What the device's compiler makes of a kernel with no type."""
    if not _PRODUCT.search(code):
        return "{0,1}"
    is_served = b"REGIST_MATMUL_OBJ" in code and b"ASCENDC_CUBE_ONLY" not in code
    return "{1,2}" if is_served or _VECTOR_USES.search(code) else "{1,0}"
