"""What a node of op.yaml has to be. `where` names it in a complaint."""

from __future__ import annotations

import difflib
import keyword
import re
from collections.abc import Collection, Mapping
from typing import Any

from ms_custom_ops._base.dtypes import canonical_name

IDENTIFIER = "[A-Za-z][A-Za-z0-9_]{0,63}"

Schema = Mapping[str, Any]


def identifier(node: Any, where: str, may_be_keyword: bool = False) -> str:
    """Names go into C++, file names and Python signatures, so they are held to what is safe in all three."""
    is_name = isinstance(node, str) and re.fullmatch(IDENTIFIER, node)
    if not is_name or (keyword.iskeyword(node) and not may_be_keyword):
        rule = "a letter and then up to 63 letters, digits or underscores"
        raise ValueError(
            f"{where} is {node!r}, but must be {rule}{'' if may_be_keyword else ', and no Python keyword'}"
        )
    return str(node)


def dtype(node: Any, where: str, choices: Collection[str]) -> str:
    is_spelling = isinstance(node, str) and node not in choices
    return choice(canonical_name(node) if is_spelling else node, where, choices)


def choice(node: Any, where: str, choices: Collection[str]) -> str:
    if not isinstance(node, str) or node not in choices:
        raise ValueError(f"{where} has {node!r}, which is not one of {', '.join(choices)}")
    return node


def keys(node: Any, where: str, required: Collection[str], optional: Collection[str]) -> dict[str, Any]:
    known = list(dict.fromkeys([*required, *optional]))
    for key in mapping(node, where):
        if key not in known:
            close = difflib.get_close_matches(str(key).lower(), known, 1)
            hint = f"did you mean {close[0]}?" if close else f"it takes {', '.join(known)}"
            line = f"line {node.lines[str(key)]}: " if str(key) in getattr(node, "lines", ()) else ""
            raise ValueError(f"{line}{where} has the unknown key {key!r}; {hint}")
    for key in required:
        if key not in node:
            raise ValueError(f"{where} lacks the key {key}")
    return dict(node)


def record(node: Any, where: str, schema: Schema) -> dict[str, Any]:
    """With the keys that a part of schema.py has."""
    return keys(node, where, schema["required"], schema["properties"])


def mapping(node: Any, where: str) -> dict[Any, Any]:
    if not isinstance(node, dict):
        raise ValueError(f"{where} must be a mapping of keys to values, and is {node!r:.60}")
    return node


def sequence(node: Any, where: str) -> list[Any]:
    if not isinstance(node, list):
        raise ValueError(f"{where} must be a list in brackets, and is {node!r:.60}")
    return node


def text(node: Any, where: str) -> str:
    if not isinstance(node, str):
        raise ValueError(f"{where} must be text, and is {node!r:.60}")
    return node


def flag(node: dict[str, Any], key: str, where: str) -> bool:
    if not isinstance(value := node.get(key, False), bool):
        raise ValueError(f"{where}.{key} must be true or false, and is {value!r:.60}")
    return value
