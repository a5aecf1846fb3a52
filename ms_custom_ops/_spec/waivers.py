"""Findings that an operator's user accepts. docs/checks.md describes them."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ms_custom_ops._base import paths
from ms_custom_ops._spec import nodes, schema

_KIND_TABLE = (paths.RUNTIME / "base/finding.h").read_text(encoding="utf-8").partition("kKindNames")[2]
KINDS: tuple[str, ...] = tuple(re.findall(r'"(.+?)"', _KIND_TABLE.partition(";")[0]))  # in the order of mco::Kind
_TEXT = re.compile(r"(.+?):\s*([0-9]+)\s*:([^:]*)(?::(.*))?", re.DOTALL)
_MOST_LINES = 2**31 - 1


@dataclass(frozen=True)
class Waiver:
    file: str  # the end of its path
    line: int
    kind: str
    reason: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.kind}: {self.reason}"


def parse_waivers(texts: Iterable[str]) -> tuple[Waiver, ...]:
    """From the command line or Python."""
    if isinstance(texts, (str, bytes, dict)) or not isinstance(texts, Iterable):
        raise TypeError(f"waivers must be a list of texts, but is {texts!r:.80}")
    return tuple(map(_parse, texts))


def read_waivers(node: Any, kernel: Path) -> tuple[Waiver, ...]:
    """From op.yaml."""
    waivers = []
    for at, item in enumerate(nodes.sequence(node, "waivers")):
        where = f"waivers[{at}]"
        entry = nodes.record(item, where, schema.WAIVER)
        file = nodes.text(entry.get("file", str(kernel)), f"{where}.file")
        kind, reason = (nodes.text(entry[key] or "", f"{where}.{key}") for key in ("kind", "reason"))
        waivers.append(_checked(where, file, entry["line"], kind, reason))
    return tuple(waivers)


def _parse(text: object) -> Waiver:
    form = "FILE:LINE: KIND: REASON, as in 'kernel.cpp:41: race: both write zeros'"
    if not isinstance(text, str):
        raise TypeError(f"a waiver is text of the form {form}, but one is {text!r:.80}")
    if not (match := _TEXT.fullmatch(text)):
        raise ValueError(f"the waiver {text!r:.200} must be {form}")
    return _checked(f"the waiver {text!r:.200}", match[1], int(match[2]), match[3], match[4] or "")


def _checked(where: str, file: str, line: object, kind: str, reason: str) -> Waiver:
    file, kind, reason = re.sub(r"^(\.\.?/)+", "", file.strip()), " ".join(kind.split()), " ".join(reason.split())
    if os.path.basename(file) in ("", ".", "..") or "\0" in file:
        raise ValueError(f"{where} must name a file, and names {file!r}")
    if type(line) is not int or not 1 <= line <= _MOST_LINES:
        raise ValueError(f"{where} has the line {line!r:.40}, which must be a whole number from 1 to {_MOST_LINES}")
    if kind not in KINDS:
        close = difflib.get_close_matches(kind, KINDS, 1)
        hint = f"did you mean {close[0]}?" if close else f"the kinds are {', '.join(KINDS)}"
        raise ValueError(f"{where} has the unknown kind {kind!r:.40}; {hint}")
    if not reason:
        raise ValueError(f"{where} gives no reason")
    return Waiver(file, line, kind, reason)
