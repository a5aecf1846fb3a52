"""The keys of op.yaml, as a JSON Schema. The reader takes its keys from here, and editors get the whole.

It says what one key may hold. Whether keys agree with each other is left to the reader.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ms_custom_ops._base.dtypes import DTYPES, SPELLINGS
from ms_custom_ops._spec.nodes import IDENTIFIER, Schema

VERSION = 2  # version 1 is a subset
ATTRIBUTE_TYPES = ("int", "float", "bool", "string")


def _record(keys: Mapping[str, Schema], required: Iterable[str] = ()) -> Schema:
    return {"type": "object", "properties": dict(keys), "required": list(required), "additionalProperties": False}


def _key(description: str, *forms: Schema) -> Schema:
    return {"description": description, **(forms[0] if len(forms) == 1 else {"anyOf": list(forms)})}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _named(value: Schema, names: Schema | None = None) -> Schema:
    return {"type": "object", "propertyNames": names or _NAME, "additionalProperties": value}


def _in_any_case(word: str) -> str:
    """JSON Schema's patterns have no flags."""
    return re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", word)


_TEXT, _FLAG, _NUMBER, _NULL = ({"type": each} for each in ("string", "boolean", "number", "null"))
_NAME = {"type": "string", "pattern": f"^{IDENTIFIER}$"}
_BOUND = {"type": "number", "minimum": 0}
_SPELLING = {"type": "string", "pattern": f"^({'|'.join(map(_in_any_case, sorted({*DTYPES, *SPELLINGS})))})$"}
_DTYPE = {"anyOf": [{"enum": list(DTYPES)}, _SPELLING]}  # the first is what editors offer
_VARIABLE = {"type": "string", "pattern": "^[A-Z][A-Za-z0-9_]*$"}
_DTYPES = (_list(_DTYPE), _named(_list(_DTYPE), _VARIABLE))
_INPUT_TYPE = _key("A type variable, a dtype, or size for a whole number", {"enum": ["T", "size"]}, _DTYPE, _VARIABLE)
_OUTPUT_TYPE = _key("A type variable or a dtype", {"enum": ["T"]}, _DTYPE, _VARIABLE)
_ATTRIBUTE_TYPE = _key("float is float32", {"enum": [*ATTRIBUTE_TYPES, "str"]})
_SHAPE = _key("Its sizes, such as [..., n] or [batch, 2 * n]", _list({"type": ["string", "integer"]}), _NULL)
_SIZES = _list({"type": "integer", "minimum": 0})

NUMBER = _record({"least": _key("The least number that it takes", _NUMBER)})
INPUT = _record(
    {
        "type": _INPUT_TYPE,
        "shape": _SHAPE,
        "optional": _key("It may be None, or left out", _FLAG),
        "list": _key("It is a list of tensors", _FLAG),
        "number": _key("A number may stand for this optional tensor", NUMBER),
        "stand_in": _key("On the ascend backend, an empty tensor means that it is absent", _FLAG),
    },
    ["type"],
)
OUTPUT = _record(
    {
        "type": _OUTPUT_TYPE,
        "shape": _SHAPE,
        "list": _key("It is a list as long as this input", _NAME),
        "in_place": _key("It is the input of the same name, and has no other key", _FLAG),
        "zeroed": _key("It starts as zeros", _FLAG),
        "partial": _key("Some of it may stay unwritten", _FLAG),
    },
    ["type"],
)
OUTPUT_IN_PLACE = _record({"in_place": OUTPUT["properties"]["in_place"]}, ["in_place"])
PROJECT_OUTPUT = _record({key: OUTPUT["properties"][key] for key in ("list", "zeroed", "partial")})
ATTRIBUTE = _record(
    {
        "type": _ATTRIBUTE_TYPE,
        "default": _key("Without one, each call has to give it", {}),
        "list": _key("It is a list of that type", _FLAG),
        "choices": _key("All that it may be", _list({})),
        "takes_none": _key("None stands for the default", _FLAG),
    },
    ["type"],
)
TOLERANCE = _record(
    {"ulp": _key("In units in the last place", _BOUND), "absolute": _key("In the result's own units", _BOUND)}
)
CASE: Schema = {  # its other keys are the operator's sizes and attributes
    "type": "object",
    "properties": {
        "shape": _key("Of each input whose shape does not follow from the others", _SIZES),
        "shapes": _key("By input", _named({"anyOf": [_SIZES, _list(_SIZES), _NULL]})),
    },
}
WAIVER = _record(
    {
        "line": _key("Of the finding", {"type": "integer", "minimum": 1}),
        "kind": _key("As the finding names it, such as race", _TEXT),
        "reason": _key("Why it does no harm", _TEXT),
        "file": _key("The end of its path; by default the kernel", _TEXT),
    },
    ["line", "kind", "reason"],
)

_VERSION = _key("Of this format", {"type": "integer", "minimum": 1, "maximum": VERSION, "default": VERSION})
_TESTING = {
    "golden": _key("The file with the numpy reference; by default golden.py", _TEXT),
    "gradient": _key("A formula for each float input that has one", _named({"anyOf": [_TEXT, _NULL, {"const": 0}]})),
    "computed_in": _key("The kernel has the golden's steps, and rounds each to float32", _DTYPE),
    "tolerance": _key("For each dtype of an output. A result passes within either bound", _named(TOLERANCE, _TEXT)),
    "cases": _key("Shapes and attributes for `check`", _list(CASE)),
    "waivers": _key("Findings that do not count", _list(WAIVER)),
}


def _file(required: Mapping[str, Schema], optional: Mapping[str, Schema]) -> Schema:
    """An optional key may be left empty."""
    nullable = {key: _key(each["description"], each, _NULL) for key, each in optional.items()}
    return _record({"version": _VERSION, **required, **nullable}, ["version", *required])


OPERATOR_FILE = _file(
    {
        "name": _key("The operator's name in Python", _NAME),
        "dtypes": _key("What T may be, or a list for each of several type variables", *_DTYPES),
        "inputs": _key("In the order of a call", _named({"anyOf": [_INPUT_TYPE, INPUT]})),
        "outputs": _key("In the order of its results", _named({"anyOf": [_OUTPUT_TYPE, OUTPUT, OUTPUT_IN_PLACE]})),
    },
    {
        "summary": _key("One line, for `list` and the docstring", _TEXT),
        "type": _key("Its name in CANN. The kernel's function is the snake case of that", _NAME),
        "kernel": _key("A file; by default kernel.cpp", _TEXT),
        "host": _key("A file, by default host.cpp; or elementwise, for tensors of one shape", _TEXT),
        "extra_dtypes": _key("Those that `build` and `check` leave out unless asked", *_DTYPES),
        "attributes": _key("Constants of a call, after the inputs", _named({"anyOf": [_ATTRIBUTE_TYPE, ATTRIBUTE]})),
        "requires": _key("Conditions on sizes, such as n % 2 == 0", _list(_TEXT)),
        "needs": _key("Calls that not every SoC has, such as Mmad", _list(_NAME)),
        **_TESTING,
    },
)
PROJECT_FILE = _file(
    {"project": _key("The folder of a CANN project, relative to this file", _TEXT)},
    {
        "type": _key("Which of its operators", _TEXT),
        "in_place": _key("An output with an input's name is that input, updated", _FLAG),
        "outputs": _key("What an OpDef cannot say of them", _named(PROJECT_OUTPUT)),
        **_TESTING,
    },
)
SCHEMA: dict[str, Any] = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "title": "op.yaml",
    "if": {"required": ["project"]},
    "then": PROJECT_FILE,
    "else": OPERATOR_FILE,
}
