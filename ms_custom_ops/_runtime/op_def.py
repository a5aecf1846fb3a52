"""Reads an operator from a CANN project. Its host code is compiled and asked, since an OpDef is a program."""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._base.errors import BuildError
from ms_custom_ops._runtime.project_files import host_files, kernel_file, other_host_files, types_in
from ms_custom_ops._spec import TEMPLATE, Attribute, Parameter, Spec, Tolerance
from ms_custom_ops._spec.model import entry_of
from ms_custom_ops._spec.nodes import identifier
from ms_custom_ops._spec.socs import default_soc
from ms_custom_ops._spec.source_options import SourceOptions
from ms_custom_ops._toolchain.builder import build
from ms_custom_ops._toolchain.cache import Cache
from ms_custom_ops._toolchain.cube import device_code
from ms_custom_ops._toolchain.recipes import definition_recipe

# A project states none. These are about the vendor's own criteria: 1e-4 of a result near 1, or 1e-3 for 16 bits.
UNSTATED_TOLERANCES = {"float32": Tolerance(1000, 1e-4), "float16": Tolerance(2, 1e-3), "bfloat16": Tolerance(2, 4e-3)}
_PARSERS: Mapping[str, Callable[[str], Any]] = {"int": int, "float": float, "bool": "1".__eq__, "string": str}
_MOST_COMBINATIONS = 4096


class _UndefinedError(BuildError):
    pass


class _Declared(NamedTuple):
    """An input or an output, as an OpParamDef has it (cpu_runtime/cann/op_def.h)."""

    name: str
    is_optional: bool
    is_list: bool
    types: list[int]
    combines_freely: bool
    type_of: str
    shape_of: str
    is_zeroed: bool
    unsupported: str


def is_called(type_: str, name: str) -> bool:
    return type_ == name or type_.lower() == name.replace("_", "").lower()


def choose_type(folder: Path, name: str | None) -> str:
    """Without a name, the one that is not a gradient."""
    types = types_in(folder)
    if not types:
        raise ValueError("no file in op_host registers an operator with OP_ADD")
    if name is None:
        chosen = [each for each in types if not {"grad", "backward"} & set(entry_of(each).split("_"))] or types
    else:
        chosen = [each for each in types if is_called(each, name)]
    if len(chosen) != 1:
        problem = "give the name of one of its operators" if name is None else f"it has no operator {name!r}"
        raise ValueError(f"{problem}: it has {', '.join(types)}")
    return identifier(chosen[0], "the operator's type")


def read_op_def(folder: Path, type_: str, lengths: Mapping[str, str], options: SourceOptions) -> Spec:
    """`lengths` has, for some DYNAMIC outputs, the input that each is as long as."""
    definition, hosts = _definition(folder, type_, options)
    config = _config(definition)
    kernel = kernel_file(
        folder, identifier(config["file"] or entry_of(type_), "opFile.value"), type_, options.include_dirs
    )
    entry = config["entry"] or (kernel.stem if kernel.stem.replace("_", "") == type_.lower() else entry_of(type_))
    inputs, outputs = _declared(definition, "inputs"), _declared(definition, "outputs")
    if not inputs or not outputs:
        raise ValueError(f"the OpDef of {type_} needs at least one input and one output")
    combinations = _combinations(inputs, outputs)
    dtypes = [tuple(zip(combinations, row)) for row in zip(*combinations.values())]
    return Spec(
        folder=folder,
        name=entry_of(type_),
        summary="",
        type=type_,
        kernel=kernel,
        hosts=hosts,
        golden=None,
        dtypes=tuple(combinations),
        inputs=tuple(_input(each, own, outputs) for each, own in zip(inputs, dtypes)),
        outputs=tuple(_output(each, own, inputs, lengths) for each, own in zip(outputs, dtypes[len(inputs) :])),
        attributes=tuple(_attribute(**each) for each in definition["attributes"]),
        gradient=None,
        tolerances=UNSTATED_TOLERANCES,
        cases=(),
        tiling_source=_tiling_source(definition["tiling_source"], device_code(kernel, options.include_dirs)),
        socs=tuple(config["soc"] for config in definition["configs"]),
        stated_entry=identifier(entry, "opInterface.value"),
        options=options,
    )


def _tiling_source(derived: str, kernel_code: bytes) -> str:
    """Without the structs that are derived from the host's macros, if the kernel registers its own copy of them."""
    names = "|".join(re.findall(r"^struct (\w+)", derived, re.MULTILINE))
    has_copy = re.search(rf"\bstruct\s+(alignas\(\d+\)\s*)?({names})\s*{{".encode(), kernel_code)
    return derived.partition("struct ")[0] if has_copy and b"REGISTER_TILING_DEFAULT" in kernel_code else derived


def _definition(folder: Path, type_: str, options: SourceOptions) -> tuple[dict[str, Any], tuple[Path, ...]]:
    """What the OpDef says, and the files that it took."""
    hosts = host_files(folder, type_)
    try:
        library = _library(folder, type_, hosts, options)
    except _UndefinedError:
        hosts += other_host_files(folder, hosts, options.include_dirs)
        library = _library(folder, type_, hosts, options)
    library.mco_definition.restype = ctypes.c_char_p
    try:
        definition = json.loads(library.mco_definition(type_.encode()))
    except UnicodeDecodeError:
        raise ValueError(f"the OpDef of {type_} has text that is not UTF-8") from None
    if definition is None:
        raise ValueError(f"OP_ADD({type_}) is in op_host, but the preprocessor leaves it out")
    if definition["communicates"]:
        raise ValueError(f"{type_} has an HcclGroup, and communication is not supported")
    return dict(definition), hosts


def _library(folder: Path, type_: str, hosts: Sequence[Path], options: SourceOptions) -> ctypes.CDLL:
    kernel = None
    with contextlib.suppress(ValueError):  # the OpDef may name another
        kernel = kernel_file(folder, entry_of(type_), type_, options.include_dirs)
    [path] = build([definition_recipe(folder, type_, hosts, options, kernel)], Cache())
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise _UndefinedError(f"the host code of {type_} cannot be loaded: {error}") from None


def _config(definition: Mapping[str, Any]) -> Mapping[str, Any]:
    """That for the SoC that the project gets by default, or else the first."""
    soc = default_soc([config["soc"] for config in definition["configs"]])
    empty = {"file": "", "entry": "", "inputs": [], "outputs": []}
    return min(definition["configs"], key=lambda config: config["soc"] != soc, default=empty)


def _declared(definition: Mapping[str, Any], kind: str) -> list[_Declared]:
    by_name = {each["name"]: _Declared(**each) for source in (definition, _config(definition)) for each in source[kind]}
    for each in by_name.values():
        identifier(each.name, "a name", may_be_keyword=True)
        if each.unsupported:
            raise ValueError(f"{each.name} has {each.unsupported}, which is not supported")
    return list(by_name.values())


def _input(declared: _Declared, dtypes: tuple[tuple[str, str], ...], outputs: Sequence[_Declared]) -> Parameter:
    is_optional = declared.is_optional and all(each.name != declared.name for each in outputs)
    list_of = declared.name if declared.is_list else None
    return Parameter(declared.name, TEMPLATE, dtypes, is_optional=is_optional, list_of=list_of)


def _output(
    declared: _Declared, dtypes: tuple[tuple[str, str], ...], inputs: Sequence[_Declared], lengths: Mapping[str, str]
) -> Parameter:
    name, lists = declared.name, [each.name for each in inputs if each.is_list]
    namesake = next((each for each in inputs if each.name == name), None)
    if namesake and declared.is_zeroed:
        raise ValueError(f"{name} is an input too, and an InitValue for such an output is not supported")
    if namesake and namesake.is_list != declared.is_list:
        raise ValueError(f"{name} is an input and an output, but only one of the two is DYNAMIC")
    if name in lengths and not (declared.is_list and lengths[name] in lists and not namesake):
        raise ValueError(f"outputs.{name}.list is for a DYNAMIC output that is no input, and must name a DYNAMIC input")
    list_of = _length_of(declared, lists, lengths) if declared.is_list else None
    return Parameter(name, TEMPLATE, dtypes, list_of=list_of, is_zeroed=declared.is_zeroed)


def _length_of(output: _Declared, lists: Sequence[str], lengths: Mapping[str, str]) -> str:
    """The input that a DYNAMIC output is as long as. In CANN the caller decides that."""
    if not lists:
        raise ValueError(
            f"{output.name} is a DYNAMIC output, which is supported only if it is as long as a DYNAMIC input"
        )
    for candidate in (lengths.get(output.name), output.name, output.shape_of, lists[0] if len(lists) == 1 else None):
        if candidate in lists:
            return str(candidate)
    raise ValueError(
        f"{output.name} is a DYNAMIC output, and may be as long as {' or '.join(lists)}; say which in an op.yaml with "
        f"'version: 2', 'project: <its folder>' and 'outputs: {{{output.name}: {{list: {lists[0]}}}}}'"
    )


def _combinations(inputs: Sequence[_Declared], outputs: Sequence[_Declared]) -> dict[str, tuple[str, ...]]:
    """The columns of the OpDef's types, each named by its first dtype, or by more where that is not enough."""
    names = {dtype.host_number: dtype.name for dtype in DTYPES.values()}
    usable = [column for column in _columns(inputs, outputs) if all(number in names for number in column)]
    columns = list(dict.fromkeys(tuple(map(names.__getitem__, column)) for column in usable))
    if not columns:
        raise ValueError(f"the OpDef has no combination of the types {', '.join(DTYPES)}")
    if len({column[0] for column in columns}) == len(columns):
        return {column[0]: column for column in columns}
    is_told_by_inputs = len({column[: len(inputs)] for column in columns}) == len(columns)
    return {"+".join(column[: len(inputs)] if is_told_by_inputs else column): column for column in columns}


def _columns(inputs: Sequence[_Declared], outputs: Sequence[_Declared]) -> list[list[int]]:
    """A type for each input and output. Lists from DataType go together, and with each type from a DataTypeList."""
    everything, names = [*inputs, *outputs], [each.name for each in inputs]
    sources: list[int] = []  # for each, the one whose types it has
    for at, each in enumerate(everything):
        if each.type_of and each.type_of not in names[:at]:
            raise ValueError(f"{each.name} follows {each.type_of}, which is not an input before it")
        if each.type_of or (each.combines_freely and each.name in names[:at]):
            sources.append(sources[names.index(each.type_of or each.name)])
        else:
            sources.append(at)
    free = [at for at in dict.fromkeys(sources) if everything[at].combines_freely]
    tied = [at for at in dict.fromkeys(sources) if at not in free]
    for first, each in ((everything[tied[0]], everything[at]) for at in tied):
        if len(each.types) != len(first.types):
            raise ValueError(
                f"{each.name} lists {len(each.types)} data types, but {first.name} lists {len(first.types)}"
            )
    together = list(zip(*(everything[at].types for at in tied))) if tied else [()]
    choices = [everything[at].types for at in free]
    if len(together) * math.prod(map(len, choices)) > _MOST_COMBINATIONS:
        raise ValueError(f"the OpDef has more than the limit of {_MOST_COMBINATIONS} combinations of types")
    picks = (dict(zip(tied + free, column + rest)) for column in together for rest in itertools.product(*choices))
    return [[pick[source] for source in sources] for pick in picks]


def _attribute(name: str, kind: str, items: Sequence[str] | None) -> Attribute:
    type_, is_list = kind.removeprefix("List").lower(), kind.startswith("List")
    if type_ not in _PARSERS:
        raise ValueError(
            f"the attribute {name} is a {kind}, which is not supported" if kind else f"the attribute {name} has no type"
        )
    values = None if items is None else tuple(map(_PARSERS[type_], items))
    default = values if is_list or values is None else values[0]
    return Attribute(identifier(name, "an attribute's name", may_be_keyword=True), type_, default, is_list)
