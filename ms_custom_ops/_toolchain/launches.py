"""Rewrites what only the device's compiler reads, above all kernel<<<...>>>(arguments). Every line keeps its number."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ms_custom_ops._toolchain.sources import blanked, text_of

_LAUNCH = re.compile(rb"<<<([^;]*?)>>>(?!>)", re.DOTALL)
_OWN_QUALIFIER = re.compile(rb"(#[ \t]*define[ \t]+__aicore__)[ \t]+\[aicore\]")
# Read backwards from the template arguments: a name, perhaps qualified or pasted together in a macro.
_NAME_BACKWARDS = re.compile(rb"[\s\\]*\w+(\s*(::|##)\s*(?!nruter\b|esle\b)\w+)*(::)?")


def without_launches(file: Path) -> bytes | None:
    """Its text with each launch made harmless, for a launcher that is never called. None if nothing changes."""
    text, qualifiers = _OWN_QUALIFIER.subn(rb"\1", text_of(file))
    if b"<<<" not in text and not qualifiers:
        return None
    for launch in _launches(blanked(text)):
        text = text[: launch.start()] + b", McoLaunch" + re.sub(rb"[^\\\r\n]", b"", launch[0]) + text[launch.end() :]
    return as_file(file, text)


def with_launches_as_calls(text: bytes) -> bytes:
    """In the terms of cpu_runtime/card/launch.h."""
    code = blanked(text) if b"<<<" in text else b""
    for launch in _launches(code):
        start, (opened, closed) = _start_of_kernel(code, launch.start()), launch.span(1)
        kernel, grid = text[start : launch.start()], text[opened:closed]
        text = b"%s MCO_KERNEL(%s).On(%s)%s" % (text[:start], kernel, grid, text[launch.end() :])
    return text


def as_file(file: Path, text: bytes) -> bytes:
    """So that messages and findings name the original."""
    name = b"".join(b"\\%03o" % byte for byte in os.fsencode(file))
    return b'#line 1 "%s"\n%s' % (name, text)


def _launches(code: bytes) -> Iterator[re.Match[bytes]]:
    """The last one first, so that rewriting moves none of the others. operator<<<T> is no launch."""
    found = [each for each in _LAUNCH.finditer(code) if not code[: each.start()].rstrip().endswith(b"operator")]
    return reversed(found)


def _start_of_kernel(code: bytes, end: int) -> int:
    start = len(code[:end].rstrip(b" \t\r\n\\"))
    depth = 0
    while start > 0 and (depth > 0 or code[start - 1 : start] in (b">", b")")):
        start -= 1
        depth += {b">": 1, b")": 1, b"<": -1, b"(": -1}.get(code[start : start + 1], 0)
        if depth == 0:
            break
    name = _NAME_BACKWARDS.match(code[:start][::-1])
    return start - name.end() if name else start
