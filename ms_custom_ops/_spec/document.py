"""YAML, without the surprises that would make a spec mean something else than it says."""

from __future__ import annotations

import codecs
import contextlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import yaml

Result = TypeVar("Result")

_MOST_BYTES, _MOST_DEPTH = 64 << 10, 16
_TEXT_KEYS = ("name", "summary", "kernel", "host", "golden")
# What input methods type for YAML's punctuation, and what web pages have for spaces.
_PLAIN = str.maketrans(
    {"\uff1a": ": ", "\uff0c": ", ", **dict(zip("\uff3b\uff3d\uff5b\uff5d\uff08\uff09\u00a0\u202f\u3000", "[]{}()   "))}
)
# At the top level, the values of some keys are free text.
_FREE_TEXT = re.compile(r"^((?:summary|kernel|host|golden|project)\s*[:\uff1a]\s?)(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_QUOTED = re.compile(r"""("[^"\n]*"|'[^'\n]*')""")


class Keyed(dict[Any, Any]):
    """A mapping that knows the line of each key."""

    lines: dict[str, int]


class _Loader(yaml.SafeLoader):
    _depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        line = self.peek_event().start_mark.line + 1
        # A few nested aliases describe more data than any memory holds.
        if self.check_event(yaml.AliasEvent):
            raise ValueError(f"line {line}: aliases are not supported")
        if self._depth == _MOST_DEPTH:
            raise ValueError(f"line {line}: the file is nested deeper than the limit of {_MOST_DEPTH} levels")
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def construct_keyed(self, node: Any) -> Keyed:
        for key, value in node.value:  # in YAML 1.1, on and no are not names but truths
            for name in (key, value) if key.value in _TEXT_KEYS else (key,):
                if name.tag == "tag:yaml.org,2002:bool" or (name is key and name.tag == "tag:yaml.org,2002:null"):
                    name.tag = "tag:yaml.org,2002:str"
        mapping = Keyed(self.construct_mapping(node, deep=True))
        mapping.lines = {}
        for key, _ in node.value:
            if (name := str(key.value)) in mapping.lines:
                raise ValueError(f"line {key.start_mark.line + 1}: the key {name} repeats line {mapping.lines[name]}")
            mapping.lines[name] = key.start_mark.line + 1
        return mapping


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.construct_keyed)
# In YAML 1.1, 010 is eight, and 1:30 is ninety.
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: _whole_number(node.value))
# YAML 1.1 reads 1e-35 as text, since it has no point.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), list("-+0123456789")
)


def _whole_number(text: str) -> int | str:
    return int(text) if re.fullmatch(r"[-+]?\d+(_\d+)*", text) else text


def decoded(content: bytes) -> str:
    """Names are ASCII, so a wrong guess among code pages can only garble a summary, or miss a file."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    for encoding in ("utf-8-sig", "gb18030"):
        with contextlib.suppress(UnicodeDecodeError):
            return content.decode(encoding)
    return content.decode("cp1252", "replace")


def _with_plain_punctuation(text: str) -> str:
    pieces = _FREE_TEXT.split(text)  # by turns: what lies between, a key, and its text
    for at in (at for at in range(len(pieces)) if at % 3 != 2):
        parts = _QUOTED.split(pieces[at])
        pieces[at] = "".join(part if place % 2 else part.translate(_PLAIN) for place, part in enumerate(parts))
    return "".join(pieces)


def read_document(file: Path, interpret: Callable[[Any], Result]) -> Result:
    """A file that makes no sense as typed is read again with plain punctuation. One that does is never changed."""
    try:
        if not file.is_file():
            raise ValueError("there is no such file; an operator is a folder with an op.yaml")
        if file.stat().st_size > _MOST_BYTES:
            raise ValueError("the file is larger than the limit of 64 KiB")
        text = decoded(file.read_bytes())
        if (plain := _with_plain_punctuation(text)) != text:
            with contextlib.suppress(TypeError, ValueError, yaml.YAMLError):
                return interpret(yaml.load(text, _Loader))
        return interpret(yaml.load(plain, _Loader))
    except OSError as error:
        raise ValueError(error.strerror) from None
    except yaml.reader.ReaderError as error:
        raise ValueError(f"the text cannot be read at character {error.position}: {error.reason}") from None
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ValueError(f"{line}{error.problem}") from None
