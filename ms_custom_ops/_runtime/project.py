"""Finds the operator that a name or a folder means: an op.yaml, a CANN project, or an op.yaml that points at one."""

from __future__ import annotations

import dataclasses
import functools
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ms_custom_ops._base.home import expand_home
from ms_custom_ops._runtime.op_def import choose_type, is_called, read_op_def
from ms_custom_ops._runtime.project_files import is_project, types_in
from ms_custom_ops._spec import Spec, builtin_folders, nodes, read_spec, schema
from ms_custom_ops._spec.reader import checked_document, file_in, spec_of, with_testing_keys
from ms_custom_ops._spec.source_options import NO_OPTIONS, SourceOptions


class Place(NamedTuple):
    """The arguments of `find_operator`."""

    folder: Path
    name: str | None = None
    in_place: bool = False
    options: SourceOptions = NO_OPTIONS


def find_spec(operator: str | os.PathLike[str], name: str | None = None, options: SourceOptions = NO_OPTIONS) -> Spec:
    """A built-in operator's name, or else a folder. ./sigmoid is always the folder."""
    folders = builtin_folders()
    if isinstance(operator, str) and operator in folders:
        if os.path.isdir(operator) and not os.path.samefile(operator, folders[operator]):
            _mention_namesake(Path(operator).absolute())
        return find_operator(folders[operator], name, options=options)
    if not os.path.exists(expand_home(operator)):
        raise ValueError(f"{str(operator)!r} is neither a folder nor a built-in operator ({', '.join(folders)})")
    return find_operator(operator, name, options=options)


def find_operator(
    path: str | os.PathLike[str], name: str | None = None, in_place: bool = False, options: SourceOptions = NO_OPTIONS
) -> Spec:
    """In a folder with an op.yaml, or with op_host and op_kernel."""
    folder = expand_home(path).resolve()
    if is_project(folder) and not (folder / "op.yaml").exists():
        try:
            spec = _bare(folder, name, in_place, options)
        except ValueError as error:
            raise ValueError(f"{folder}: {error}") from None
    else:
        try:
            spec = read_spec(folder, functools.partial(_interpret, name=name, in_place=in_place, options=options))
        except ValueError:
            if folder.is_file() and folder.suffix not in (".yaml", ".yml"):
                raise ValueError(_not_an_operator(folder)) from None
            raise
    if name is not None and name not in (spec.name, spec.type) and not spec.is_project:
        raise ValueError(f"{spec.folder} has no operator {name!r}, only {spec.name!r}")
    if in_place and not any(each.is_in_place for each in spec.outputs):
        raise ValueError(
            f"{spec.name}: in_place=True is for a CANN project; its op.yaml says which outputs are in place"
        )
    return spec


def find_callee(spec: Spec, name: str) -> Place | None:
    """Where an operator is that its gradient calls, unless that is a built-in one or nowhere."""
    for folder in (spec.folder / name, spec.folder.parent / name):
        if os.path.isfile(folder / "op.yaml") and folder != builtin_folders().get(name):
            return Place(folder, options=spec.options)
    for folder in (spec.project, spec.project.parent / name) if spec.project else ():
        if any(is_called(each, name) for each in types_in(folder)):
            return Place(folder, name, options=spec.options)
    return None


@functools.cache  # once is enough
def _mention_namesake(folder: Path) -> None:
    name = folder.name
    print(
        f"ms_custom_ops: taking the built-in {name}, and not the folder {folder}; for that, write ./{name}",
        file=sys.stderr,
    )


def _not_an_operator(file: Path) -> str:
    problem = f"{file} is a single file, but an operator is a folder with an op.yaml, or with op_host and op_kernel"
    for folder in (file.parent, file.parent.parent):
        if (folder / "op.yaml").is_file() or is_project(folder):
            return f"{problem}; give {folder}"
    return f"{problem}; run a lone kernel with ms_custom_ops.launch, or describe it with --blocks and --arg"


def _bare(project: Path, name: str | None, in_place: bool, options: SourceOptions) -> Spec:
    spec = read_op_def(project, choose_type(project, name), {}, options)
    return _in_place(spec) if in_place else spec


def _interpret(folder: Path, document: Any, name: str | None, in_place: bool, options: SourceOptions) -> Spec:
    if not (isinstance(document, dict) and "project" in document):
        return dataclasses.replace(spec_of(folder, document), options=options)
    document = checked_document(document, schema.PROJECT_FILE)
    project = (folder / nodes.text(document["project"], "project")).resolve()
    if not is_project(project):
        raise ValueError(f"project is {project}, which has no folder op_host")
    type_ = choose_type(project, nodes.text(document["type"], "type") if "type" in document else None)
    if name is not None and not is_called(type_, name):  # the file says nothing of the project's other operators
        return _bare(project, name, in_place, options)
    outputs = {
        output: nodes.record(entry, f"outputs.{output}", schema.PROJECT_OUTPUT)
        for output, entry in nodes.mapping(document.get("outputs", {}), "outputs").items()
    }
    lengths = {output: entry["list"] for output, entry in outputs.items() if "list" in entry}
    spec = read_op_def(project, type_, lengths, options)
    for output in outputs:
        nodes.choice(output, "outputs", [each.name for each in spec.outputs])
    has_golden = "golden" in document or (folder / "golden.py").exists()
    golden = file_in(folder, document.get("golden", "golden.py"), "golden") if has_golden else None
    spec = dataclasses.replace(_with_marks(spec, outputs), folder=folder, golden=golden)
    return with_testing_keys(
        _in_place(spec) if nodes.flag(document, "in_place", "the file") or in_place else spec, document
    )


def _with_marks(spec: Spec, entries: dict[str, dict[str, Any]]) -> Spec:
    outputs = []
    for each in spec.outputs:
        is_zeroed, is_partial = (
            nodes.flag(entries.get(each.name, {}), key, f"outputs.{each.name}") for key in ("zeroed", "partial")
        )
        if is_zeroed and any(each.name == other.name for other in spec.inputs):
            raise ValueError(f"outputs.{each.name} starts as the input of that name, and so cannot be zeroed")
        outputs.append(dataclasses.replace(each, is_zeroed=each.is_zeroed or is_zeroed, is_partial=is_partial))
    return dataclasses.replace(spec, outputs=tuple(outputs))


def _in_place(spec: Spec) -> Spec:
    inputs = {each.name: each for each in spec.inputs}
    outputs = tuple(dataclasses.replace(each, is_in_place=each.name in inputs) for each in spec.outputs)
    if not any(each.is_in_place for each in outputs):
        raise ValueError(f"no output of {spec.type} has an input's name, so it updates nothing in place")
    for each in outputs:
        if each.is_in_place and each.combinations != inputs[each.name].combinations:
            raise ValueError(f"{each.name} has other data types as an output, and so cannot be updated in place")
    return dataclasses.replace(spec, outputs=outputs)
