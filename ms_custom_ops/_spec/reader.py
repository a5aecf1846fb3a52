"""Reads op.yaml. Every complaint names the file and the key."""

from __future__ import annotations

import dataclasses
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ms_custom_ops._base import paths
from ms_custom_ops._base.dtypes import DTYPES, canonical_name
from ms_custom_ops._base.home import expand_home
from ms_custom_ops._spec import nodes, schema
from ms_custom_ops._spec.cases import read_case
from ms_custom_ops._spec.document import read_document
from ms_custom_ops._spec.gradient import read_gradient
from ms_custom_ops._spec.interface import read_attribute, read_inputs, read_outputs, read_types, require_distinct
from ms_custom_ops._spec.model import SIZE, Gradient, Spec, Tolerance, python_name
from ms_custom_ops._spec.patterns import read_requirement, require_determined
from ms_custom_ops._spec.schema import VERSION
from ms_custom_ops._spec.waivers import read_waivers


def builtin_folders() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(paths.OPERATORS.glob("*/op.yaml"))}


def read_spec(path: str | os.PathLike[str], interpret: Callable[[Path, Any], Spec] | None = None) -> Spec:
    """`path` is an operator's folder, or the op.yaml in it. `interpret` takes the place of `spec_of`."""
    file = expand_home(path).resolve()
    if not file.exists():
        raise ValueError(f"{file} does not exist; an operator is a folder with an op.yaml")
    if file.is_dir():
        file /= "op.yaml"
    try:
        return read_document(file, lambda document: (interpret or spec_of)(file.parent, document))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{file}: {error}") from None


def checked_document(document: Any, form: nodes.Schema) -> dict[str, Any]:
    """Without the keys that were left empty."""
    version = nodes.mapping(document, "the file").get("version", VERSION)
    if type(version) is not int or version < 1:
        raise ValueError(f"version is {version!r}, but must be a whole number such as {VERSION}")
    if version > VERSION:
        raise ValueError(f"version {version} is newer than this release reads ({VERSION}); upgrade ms_custom_ops")
    nodes.record(document, "the file", form)
    return {key: value for key, value in document.items() if value is not None or key in form["required"]}


def with_testing_keys(spec: Spec, document: dict[str, Any]) -> Spec:
    """Adds what the keys say that a project's op.yaml has too, apart from the golden."""
    cases, computed_in = nodes.sequence(document.get("cases", []), "cases"), document.get("computed_in")
    return dataclasses.replace(
        spec,
        gradient=_gradient(spec, document["gradient"]) if "gradient" in document else None,
        computed_in=computed_in and nodes.dtype(computed_in, "computed_in", ["float32"]),
        tolerances={**spec.tolerances, **_tolerances(spec, document.get("tolerance", {}))},
        cases=tuple(read_case(spec, case, f"cases[{at}]") for at, case in enumerate(cases)),
        own_waivers=read_waivers(document.get("waivers", []), spec.kernel),
    )


def file_in(folder: Path, node: Any, where: str) -> Path:
    path = (folder / nodes.text(node, where)).resolve()
    if not path.is_file():
        raise ValueError(f"{where} is {path}, which is not a file")
    return path


def spec_of(folder: Path, document: Any) -> Spec:
    document = checked_document(document, schema.OPERATOR_FILE)
    name, types = (
        nodes.identifier(document["name"], "name"),
        read_types(document["dtypes"], document.get("extra_dtypes")),
    )
    inputs = read_inputs(document["inputs"], types)
    outputs = read_outputs(document["outputs"], types, inputs)
    attributes = tuple(
        read_attribute(*item) for item in nodes.mapping(document.get("attributes", {}), "attributes").items()
    )
    own_outputs = [each.name for each in outputs if not each.is_in_place]
    require_distinct([*(each.name for each in inputs), *own_outputs, *(each.name for each in attributes)])
    host = document.get("host", "host.cpp")
    elementwise = host == "elementwise"
    if elementwise and any(each.type == SIZE or each.list_of for each in inputs):
        raise ValueError(f"host: elementwise takes tensors of one shape, and no list or input of type {SIZE}")
    requirements = nodes.sequence(document.get("requires", []), "requires")
    needs = nodes.sequence(document.get("needs", []), "needs")
    spec = Spec(
        folder=folder,
        name=name,
        summary=nodes.text(document.get("summary", ""), "summary").strip(),
        type=nodes.identifier(document.get("type", "".join(word.capitalize() for word in name.split("_"))), "type"),
        kernel=file_in(folder, document.get("kernel", "kernel.cpp"), "kernel"),
        hosts=(paths.OPERATORS / "common/elementwise.cpp" if elementwise else file_in(folder, host, "host"),),
        golden=file_in(folder, document.get("golden", "golden.py"), "golden"),
        dtypes=tuple(types.combinations),
        inputs=inputs,
        outputs=outputs,
        attributes=attributes,
        gradient=None,
        tolerances={},
        cases=(),
        extra_dtypes=types.extra,
        requirements=tuple(read_requirement(each, "requires") for each in requirements),
        needed_calls=tuple(nodes.identifier(each, "needs") for each in needs),
    )
    require_determined(spec)
    return with_testing_keys(spec, document)


def _gradient(spec: Spec, node: Any) -> Gradient:
    if updated := [each.name for each in spec.outputs if each.is_in_place]:
        raise ValueError(f"it updates {updated[0]} in place, and so cannot have a gradient")
    tensors = [spec.inputs[at] for at in spec.tensor_places]
    floats = [each.name for each in tensors if each.type not in DTYPES or DTYPES[each.type].is_float]
    formulas = {
        name: nodes.text(text, f"gradient.{name}")
        for name, text in nodes.keys(node, "gradient", (), floats).items()
        if text not in (None, 0, "0")
    }
    names = [python_name(each.name) for each in (*tensors, *spec.outputs)]
    names += [f"d{each.name}" for each in spec.outputs] + [python_name(each.name) for each in spec.attributes]
    for output in spec.outputs:
        if names.count(f"d{output.name}") > 1:
            raise ValueError(f"d{output.name} means the gradient of {output.name}, so nothing else can have that name")
    only_arguments = [python_name(each.name) for each in spec.attributes if each.is_list or each.type == "string"]
    return read_gradient(formulas, names, only_arguments)


def _tolerances(spec: Spec, node: Any) -> dict[str, Tolerance]:
    of_outputs = (output.dtype(dtype) for output in spec.outputs for dtype in spec.dtypes)
    known = dict.fromkeys([*(dtype.partition("+")[0] for dtype in spec.dtypes), *of_outputs])
    # One of the operator's own dtypes that is not listed means bit for bit, and never another's bound.
    tolerances = {dtype: Tolerance() for dtype in spec.dtypes if dtype in DTYPES and not spec.is_project}
    for spelling, bounds in nodes.mapping(node, "tolerance").items():
        dtype = nodes.dtype(spelling, "tolerance", known)
        if sum(canonical_name(str(other)) == dtype for other in node) > 1:
            raise ValueError(f"line {node.lines[spelling]}: tolerance has {dtype} twice")
        for key, bound in nodes.record(bounds, f"tolerance.{dtype}", schema.TOLERANCE).items():
            if type(bound) not in (int, float) or not 0 <= bound < math.inf:
                raise ValueError(f"tolerance.{dtype}.{key} is {bound!r}, but must be a number, 0 or more")
        tolerances[dtype] = Tolerance(**bounds)
    return tolerances
