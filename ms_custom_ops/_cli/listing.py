"""List operators, with their arguments and dtypes."""

from __future__ import annotations

import argparse
from typing import Any

from ms_custom_ops._cli.common import find_specs, print_json
from ms_custom_ops._spec import Spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("operators", nargs="*", metavar="NAME|FOLDER", help="by default, every built-in operator")


def run(arguments: argparse.Namespace) -> int:
    specs = find_specs(arguments.operators)
    if arguments.json:
        print_json({"operators": [_described(spec) for spec in specs]})
        return 0
    for spec in specs:
        print(*filter(None, (_signature(spec), spec.summary, ", ".join(spec.dtypes))), sep="\n    ")
    return 0


def _signature(spec: Spec) -> str:
    attributes = [each.name if each.default is None else f"{each.name}={each.default}" for each in spec.attributes]
    arguments = ", ".join([each.name for each in spec.inputs] + attributes)
    return f"{spec.name}({arguments}) -> {', '.join(each.name for each in spec.outputs)}"


def _described(spec: Spec) -> dict[str, Any]:
    return {
        "name": spec.name,
        "summary": spec.summary,
        "type": spec.type,
        "dtypes": spec.dtypes,
        "inputs": {each.name: each.type for each in spec.inputs},
        "outputs": {each.name: each.type for each in spec.outputs},
        "attributes": {each.name: {"type": each.type, "default": each.default} for each in spec.attributes},
        "folder": spec.folder,
        "kernel": spec.kernel,
    }
