"""List operators, with their arguments and dtypes."""

from __future__ import annotations

import argparse
from typing import Any

from ms_custom_ops._cli.common import add_source_arguments, find_specs, print_json, read_options
from ms_custom_ops._spec import Parameter, Spec
from ms_custom_ops._spec.description import description_of, traits_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("operators", nargs="*", metavar="NAME|FOLDER", help="by default, every built-in operator")
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    specs = find_specs(arguments.operators, read_options(arguments))
    if arguments.json:
        print_json({"operators": [_described(spec) for spec in specs]})
        return 0
    for spec in specs:
        print(*description_of(spec), sep="\n    ")
    return 0


def _described(spec: Spec) -> dict[str, Any]:
    def details(parameter: Parameter) -> dict[str, Any]:
        return {
            "dtypes": [parameter.dtype(dtype) for dtype in spec.dtypes],
            "shape": None if parameter.shape is None else [term.text for term in parameter.shape],
            **traits_of(parameter),
        }

    return {
        "name": spec.name,
        "summary": spec.summary,
        "type": spec.type,
        "dtypes": spec.dtypes,
        "inputs": {each.name: each.type for each in spec.inputs},
        "outputs": {each.name: each.type for each in spec.outputs},
        "input_tensors": {spec.inputs[at].name: details(spec.inputs[at]) for at in spec.tensor_places},
        "output_tensors": {each.name: details(each) for each in spec.outputs},
        "attributes": {
            each.name: {"type": each.type, "default": each.default, "list": each.is_list, "choices": each.choices}
            for each in spec.attributes
        },
        "requires": [each.text for each in spec.requirements],
        "folder": spec.folder,
        "kernel": spec.kernel,
    }
