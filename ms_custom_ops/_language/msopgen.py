"""The start of an operator, from the JSON description that CANN's msopgen takes."""

from __future__ import annotations

import contextlib
import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._language.folders import CPP_TYPES, Files, filled_in, flow, key, with_test
from ms_custom_ops._language.statements import cpp_name
from ms_custom_ops._runtime.op_def import is_called
from ms_custom_ops._spec import Attribute, nodes
from ms_custom_ops._spec.document import decoded
from ms_custom_ops._spec.model import RESERVED_NAMES, entry_of, python_name
from ms_custom_ops._spec.schema import ATTRIBUTE_TYPES
from ms_custom_ops._spec.values import attribute_value

_MOST_BYTES = 1 << 20
_PLAIN_FORMATS = ("ND", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC", "NCL")
_SAMPLES = {"int": 1, "float": 1.0, "bool": True, "string": "text"}


class _Tensor(NamedTuple):
    name: str
    kind: str  # required, optional or dynamic
    dtypes: tuple[str, ...]  # one for each combination, or one for all


def described_files(name: str, file: Path) -> tuple[Files, list[str]]:
    """And notes on where op.yaml says something else than the description."""
    try:
        return _files(name, _chosen(name, _read(file)))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{file}: {error}") from None


def _read(file: Path) -> list[dict[str, Any]]:
    if not file.is_file() or file.stat().st_size > _MOST_BYTES:
        raise ValueError("it must be a file of at most 1 MiB")
    try:
        document = json.loads(decoded(file.read_bytes()))
    except json.JSONDecodeError as error:
        found = f"{error.doc[error.pos :][:12]!r}" if error.doc[error.pos :] else "the end"
        rule = "JSON has no comments, no comma before a closing bracket, and only ASCII punctuation and spaces"
        raise ValueError(f"line {error.lineno} is not JSON at {found}: {error.msg}. {rule}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return [nodes.mapping(each, "an operator") for each in (document if isinstance(document, list) else [document])]


def _chosen(name: str, operators: list[dict[str, Any]]) -> dict[str, Any]:
    if not operators:
        raise ValueError("it describes no operator")
    types = [nodes.identifier(each.get("op"), "op") for each in operators]
    chosen = operators if len(operators) == 1 else [x for x, type_ in zip(operators, types) if is_called(type_, name)]
    if len(chosen) != 1:
        raise ValueError(f"NAME must say which of its operators is meant: {', '.join(map(entry_of, types))}")
    return chosen[0]


def _files(name: str, operator: dict[str, Any]) -> tuple[Files, list[str]]:
    inputs, outputs = _tensors(operator, "input_desc"), _tensors(operator, "output_desc")
    attributes = [_attribute(each) for each in nodes.sequence(operator.get("attr") or [], "attr")]
    variables, notes = _variables(inputs, outputs)
    notes += _departures(inputs, outputs, attributes)
    input_names = [each.name for each in inputs]
    parameters = [*input_names, *(each.name for each in attributes)]
    addresses = [*input_names, *(f"{each.name}_out" if each.name in input_names else each.name for each in outputs)]
    scalars = [(at, each) for at, each in enumerate(attributes) if each.type in CPP_TYPES and not each.is_list]
    floats = dict.fromkeys(dtype for each in outputs for dtype in each.dtypes if DTYPES[dtype].is_float)
    samples = {
        each.name: [_SAMPLES[each.type]] if each.is_list else _SAMPLES[each.type]
        for each in attributes
        if each.default is None
    }
    words = {
        "cann_type": operator["op"],
        "cann_entry": entry_of(operator["op"]),
        "interface": _interface(variables, inputs, outputs, attributes),
        "tolerances": "".join(f"  {dtype}: {{ulp: 1}}\n" for dtype in floats),
        "case_values": f", {flow(samples)[1:-1]}" if samples else "",
        "fields": "".join(f"  {CPP_TYPES[each.type]} {cpp_name(each.name)};\n" for _, each in scalars),
        "scalar_reads": "".join(
            f"  tiling.{cpp_name(each.name)} = *context->GetAttrs()->GetAttrPointer<{CPP_TYPES[each.type]}>({at});\n"
            for at, each in scalars
        ),
        "addresses": ", ".join(f"GM_ADDR {cpp_name(each)}" for each in addresses),
        "parameters": ", ".join(map(python_name, parameters)),
        "results": ", ".join(each.name for each in outputs),
    }
    return with_test(name, filled_in("described", name, (), words)), notes


def _departures(inputs: Sequence[_Tensor], outputs: Sequence[_Tensor], attributes: Sequence[Attribute]) -> list[str]:
    names = dict.fromkeys([*(each.name for each in (*inputs, *outputs)), *(each.name for each in attributes)])
    notes = [f"{name} is a reserved name, and so is {name}_ here" for name in RESERVED_NAMES if f"{name}_" in names]
    return notes + [f"the output {each.name} is not optional here" for each in outputs if each.kind == "optional"]


def _name(node: Any, where: str) -> str:
    name = nodes.identifier(nodes.mapping(node, where).get("name"), f"a name in {where}", may_be_keyword=True)
    return f"{name}_" if name in RESERVED_NAMES else name


def _tensors(operator: dict[str, Any], where: str) -> list[_Tensor]:
    tensors: list[_Tensor] = []
    for node in nodes.sequence(operator.get(where), where):
        name = _name(node, where)
        if name in (each.name for each in tensors):
            raise ValueError(f"{where} has {name} twice")
        for each in _as_list(node.get("format", "ND")):
            nodes.choice(str(each).upper(), f"the format of {name}", _PLAIN_FORMATS)
        kind = str(node.get("param_type", "required")).lower()
        nodes.choice(kind, f"the param_type of {name}", ("required", "optional", "dynamic"))
        dtypes = tuple(nodes.dtype(each, f"the type of {name}", DTYPES) for each in _as_list(node.get("type")))
        tensors.append(_Tensor(name, kind, dtypes if len(set(dtypes)) > 1 else dtypes[:1]))
    if not tensors:
        raise ValueError(f"{where} is empty")
    return tensors


def _as_list(node: Any) -> list[Any]:
    if isinstance(node, str):
        return [each.strip() for each in node.split(",")]
    return node if isinstance(node, list) and node else [node]


def _attribute(node: Any) -> Attribute:
    name, spelling = _name(node, "attr"), str(node.get("type"))
    item = re.sub("^list_?", "", spelling.lower())
    type_ = {"str": "string"}.get(item, item)
    if type_ not in ATTRIBUTE_TYPES:
        raise ValueError(f"the type of {name} is {spelling!r}, and not {', '.join(ATTRIBUTE_TYPES)} or a list of one")
    attribute, default = Attribute(name, type_, None, item != spelling.lower()), node.get("default_value")
    if default == "" and (type_ != "string" or str(node.get("param_type")).lower() == "required"):
        default = None
    if isinstance(default, str) and type_ != "string":
        default = _literal(default)
    if type_ == "bool" and default in (0, 1):
        default = bool(default)
    if default is not None:
        default = attribute_value("default_value", attribute, default)
    return Attribute(name, type_, default, attribute.is_list)


def _literal(text: str) -> Any:
    """As in "True" and "[1, 2]", or as C++ has it: "1e-5f" and "{1, 2}". Anything else stays text."""
    plain = re.sub(r"(?<=\d)f\b", "", text.lower().translate(str.maketrans("{}", "[]")))
    with contextlib.suppress(json.JSONDecodeError, RecursionError):
        return json.loads(plain)
    return text


def _variables(inputs: Sequence[_Tensor], outputs: Sequence[_Tensor]) -> tuple[dict[tuple[str, ...], str], list[str]]:
    """The description lists combinations, and op.yaml has a variable for the tensors whose dtypes change together."""
    lengths = {len(each.dtypes) for each in (*inputs, *outputs)} - {1}
    if len(lengths) > 1:
        raise ValueError(f"its lists of types must have one length, and have {' and '.join(map(str, sorted(lengths)))}")
    deciding = sorted(inputs, key=lambda each: each.kind == "optional")
    columns = list(dict.fromkeys(each.dtypes for each in deciding if len(each.dtypes) > 1)) or [deciding[0].dtypes]
    for each in outputs:
        if any(other.name == each.name and other.dtypes != each.dtypes for other in inputs):
            raise ValueError(f"the output {each.name} updates the input of that name, and so must have its types")
        if len(each.dtypes) > 1 and each.dtypes not in columns:
            raise ValueError(
                f"the types of {each.name} are not those of an input, and op.yaml cannot say that; "
                "run msopgen itself, since its project is taken as it is"
            )
    listed, implied = len(set(zip(*columns))), math.prod(len(set(each)) for each in columns)
    notes = [f"op.yaml allows {implied} combinations of dtypes, and the description {listed}"] * (implied > listed)
    return {column: f"T{at + 1}" if at else "T" for at, column in enumerate(columns)}, notes


def _interface(
    variables: dict[tuple[str, ...], str],
    inputs: Sequence[_Tensor],
    outputs: Sequence[_Tensor],
    attributes: Sequence[Attribute],
) -> str:
    """Those keys of op.yaml."""

    def line(tensor: _Tensor, more: str) -> str:
        return f"  {key(tensor.name)}: {{type: {variables.get(tensor.dtypes, tensor.dtypes[0])}, shape: [...]{more}}}"

    dtypes = {variable: list(dict.fromkeys(column)) for column, variable in variables.items()}
    lines = [f"dtypes: {flow(dtypes['T'] if len(dtypes) == 1 else dtypes)}", "inputs:"]
    lines += [
        line(each, {"optional": ", optional: true", "dynamic": ", list: true"}.get(each.kind, "")) for each in inputs
    ]
    lines.append("outputs:")
    lists = [each.name for each in inputs if each.kind == "dynamic"]
    for each in outputs:
        if each.name in (other.name for other in inputs):
            lines.append(f"  {key(each.name)}: {{in_place: true}}")
        elif each.kind == "dynamic" and not lists:
            raise ValueError(f"{each.name} is dynamic, and no input is, which would give its length")
        else:
            lines.append(line(each, f", list: {key(lists[0])}" if each.kind == "dynamic" else ""))
    lines += ["attributes:"] * bool(attributes)
    for attribute in attributes:
        entry = {"type": attribute.type, "list": attribute.is_list or None, "default": attribute.default}
        lines.append(f"  {key(attribute.name)}: {flow({name: x for name, x in entry.items() if x is not None})}")
    return "\n".join(lines) + "\n"
