"""The files of an operator that is compiled from a numpy function."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._language.expression import Node, in_order, unused_prefix
from ms_custom_ops._language.folders import (
    Files,
    case_values,
    filled_in,
    flow,
    gradient_text,
    indented,
    key,
    with_gradient,
)
from ms_custom_ops._language.golden_writer import golden_helpers, numpy_steps
from ms_custom_ops._language.primitives import PRIMITIVES
from ms_custom_ops._language.program import FLOAT, INDEX, NO_AXIS, ONE, Program, Tensor, gradient_program
from ms_custom_ops._language.row_writer import RowWriter
from ms_custom_ops._language.statements import as_comment, cpp_name

_FLOATS = ("float32", "float16", "bfloat16")
_SUMS = Path(__file__).with_name("templates") / "fused/sums.py"
# Rows, a part's length, and for the inputs that may be broadcast their rows and whether they have a last axis.
_CASES: Sequence[tuple[tuple[int, ...], int, tuple[int, ...], bool]] = (
    ((3,), 65, (3,), True),
    ((0,), 7, (0,), True),
    ((4,), 7, (), True),
    ((2, 3), 17, (2, 1), True),
    ((5,), 9, (5,), False),
    ((100,), 1000, (), True),
    ((3,), 30001, (), True),
)


def fused_files(name: str, program: Program, source: str, call: str, no_gradient: tuple[str, ...]) -> Files:
    """`source` defines the function, and `call` calls it."""
    backward, grad = gradient_program(program, no_gradient), f"{name}_grad"
    golden = _golden(program, source, [*_widened(program.inputs), f"return {call}"])
    if backward is None:
        return with_gradient(name, _files(name, program, program, golden, ""), {})
    arguments = [each.name for each in backward.inputs] + [each.name for each in program.attributes]
    gradient = gradient_text(grad, arguments, [program.inputs[each.gradient_of or 0].name for each in backward.outputs])
    files = _files(name, program, program, golden, gradient)
    return with_gradient(name, files, _files(grad, backward, program, _gradient_golden(backward), ""))


def _files(name: str, program: Program, forward: Program, golden: str, gradient: str) -> Files:
    words = {"summary": json.dumps(program.summary), "comment": as_comment(program.summary)}
    words |= {"golden": golden, "gradient": gradient, "cases": "".join(dict.fromkeys(_cases(program, forward)))}
    return filled_in("fused", name, program.attributes, words | _types(program) | _kernel(program) | _host(program))


def _types(program: Program) -> dict[str, str]:
    """Some input has to say what T is. If all have their own dtypes, T is one of those."""
    required = [each for each in program.inputs if not each.is_optional]
    first = next((each.type for each in required if each.type == FLOAT), required[0].type)
    dtypes = list(_FLOATS) if first == FLOAT else ["int64" if first == INDEX else first]
    types = {first: FLOAT}
    has_index = first != INDEX and any(each.type == INDEX for each in program.inputs)
    of_outputs = [types.get(each.type, each.type) for each in program.outputs]
    floats = (dtype for each in of_outputs for dtype in (dtypes if each == FLOAT else [each]) if DTYPES[dtype].is_float)

    def entry(tensor: Tensor) -> str:
        type_ = types.get(tensor.type, tensor.type)
        text = f"{{type: {type_}, optional: true}}" if tensor.is_optional else type_
        return f"  {key(tensor.name)}: {text} # {_pattern(tensor, program)}\n"

    return {
        "dtypes": f"{flow({FLOAT: dtypes, INDEX: ['int64']})}\nextra_dtypes: {{I: [int32]}}"
        if has_index
        else f"[{', '.join(dtypes)}]",
        "inputs": "".join(map(entry, program.inputs)),
        "outputs": "".join(map(entry, program.outputs)),
        "tolerance": "".join(f"  {each}: {{ulp: 0.5}}\n" for each in dict.fromkeys(floats)),
    }


def _pattern(tensor: Tensor, program: Program) -> str:
    if tensor.gradient_of is not None:
        like = program.inputs[tensor.gradient_of]
        return f"as {like.name}" + (", or empty without it" if like.is_optional else "")
    return {NO_AXIS: "[...]", ONE: "[..., 1]", 1: "[..., n]"}.get(tensor.parts, f"[..., {tensor.parts} * n]")


def _cases(program: Program, forward: Program) -> Iterator[str]:
    whole = {*_whole_inputs(forward), *range(len(forward.inputs), len(program.inputs))}
    for rows, length, fewer_rows, has_columns in _CASES:
        shapes = {}
        for at, each in enumerate(program.inputs):
            last = {NO_AXIS: [], ONE: [1]}.get(each.parts, [each.parts * length if has_columns or at in whole else 1])
            # take_along_axis broadcasts, but only between arrays of one rank.
            ones = [1] * (len(rows) - len(fewer_rows)) if program.index_parts else []
            shapes[each.name] = [*(rows if at in whole else [*ones, *fewer_rows]), *last]
        yield f"  - {{shapes: {flow(shapes)}{case_values(program.attributes)}}}\n"


def _whole_inputs(program: Program) -> list[int]:
    """Some that give a call all that it needs if they are not broadcast. The first has a last axis, if any has."""
    sets = [*program.span_columns, *program.span_rows, tuple(range(len(program.inputs)))]
    return [min(each, key=lambda at: (program.inputs[at].is_optional, program.inputs[at].parts <= 0)) for each in sets]


def _kernel(program: Program) -> dict[str, str]:
    writer, tensors, nodes = RowWriter(program), program.inputs + program.outputs, in_order(program.results)
    names, gradients = [cpp_name(x.name) for x in tensors], [x for x in program.outputs if x.gradient_of is not None]
    fields = [f"{'bool' if each.type == 'bool' else 'float'} {cpp_name(each.name)};" for each in program.attributes]
    has_length = any(each.action == "length" for each in nodes)
    members = [f"enum {{ {', '.join(writer.values())} }};"] if writer.values() else []
    members += [
        f"{'GradientView' if each in gradients else 'View'}<DTYPE_{each.name.upper()}, {at}> {names[at]};"
        for at, each in enumerate(tensors)
    ]
    members += [*fields, *(["float length;  // of a part of a row"] if has_length else [])]
    headers = {PRIMITIVES[each.action].header for each in nodes if each.operands} - {""}
    headers.add("view_sums.h" if gradients else "view_frame.h")
    in_tiles = [each for each in tensors if each.parts > 0]
    is_uniform = in_tiles and all(each.type == FLOAT for each in in_tiles)
    scalars = [f"plan.{cpp_name(each.name)}" for each in program.attributes]
    sums = ["workspace", *(f"op.{cpp_name(each.name)}" for each in gradients)] if gradients else []
    workspace = "GM_ADDR workspace" if gradients else "[[maybe_unused]]~GM_ADDR workspace"
    addresses = ", ".join([*(f"GM_ADDR {each}" for each in names), workspace, "GM_ADDR tiling"])
    return {
        "includes": "".join(f'#include "common/{each}"\n' for each in sorted(headers)),
        "counts": writer.counts(),
        "view_count": str(len(tensors)),
        "members": "\n".join([*(f"  {each}" for each in members), *writer.functions()]),
        "fields": "".join(f"  {each}\n" for each in fields),
        "addresses": "\n    ".join(textwrap.wrap(addresses.replace("ADDR ", "ADDR~"), 112)).replace("~", " "),
        "kernel_type": "KERNEL_WITH_SYNC_ALL" if gradients else "KERNEL_OF_INDEPENDENT_CORES",
        "initialisers": ", ".join([*names, *scalars, *(["plan.views.length"] if has_length else [])]),
        "widest": f"DTYPE_{in_tiles[0].name.upper()}" if is_uniform else "float",
        "arguments": ", ".join(["op", "plan.views", *sums]),
    }


def _host(program: Program) -> dict[str, str]:
    def parts(tensor: Tensor) -> str:
        return {NO_AXIS: "host::kNoLastAxis", ONE: "host::kLastAxisOfOne"}.get(tensor.parts, str(tensor.parts))

    def braced(items: Sequence[object]) -> str:
        return f"{{{', '.join(braced(each) if isinstance(each, (tuple, list)) else str(each) for each in items)}}}"

    inputs = [[f'"{x.name}"', parts(x), *(["true"] if x.is_optional else [])] for x in program.inputs]
    outputs = [[parts(x), *([] if x.gradient_of is None else [x.gradient_of])] for x in program.outputs]
    members = {"inputs": braced(inputs), "outputs": braced(outputs)}
    members |= {name: braced(sets) for name in ("span_columns", "span_rows") if (sets := getattr(program, name))}
    flags = {
        "is_elementwise": program.is_elementwise,
        "reduces": program.reduces,
        "counts_columns": program.index_parts,
    }
    members |= {name: "true" for name, is_on in flags.items() if is_on}
    return {"signature": "".join(f"  signature.{name} = {value};\n" for name, value in members.items())}


def _golden(program: Program, head: str, body: Sequence[str]) -> str:
    inputs = [each.name for each in program.inputs]
    parameters = ", ".join([*inputs, *(each.name for each in program.attributes)])
    text = f"{head}\n\ndef golden({parameters}):\n{indented(body)}\n"
    indices = [each for each in program.inputs if each.type in (INDEX, "int32", "int64") and each.parts <= 0]
    if not (program.index_parts and indices):
        return text
    rows = next(program.inputs[at] for at in _whole_inputs(program) if program.inputs[at].parts > 0)
    scale = "" if rows.parts == program.index_parts else f" // {rows.parts} * {program.index_parts}"
    lines = ['"""Brings a check\'s random indices into range."""']
    lines += [_unless_absent(each, f"{each.name} % ({rows.name}.shape[-1]{scale})") for each in indices]
    return f"{text}\n\ndef prepare({parameters}):\n{indented([*lines, 'return ' + ', '.join(inputs)])}\n"


def _widened(inputs: Sequence[Tensor]) -> Iterator[str]:
    for each in inputs:
        if each.is_float or (each.parts > 0 and each.type != "bool") or "int8" in each.type:
            yield _unless_absent(each, f"{each.name}.astype(np.float64)")


def _unless_absent(tensor: Tensor, value: str) -> str:
    return f"{tensor.name} = " + (f"None if {tensor.name} is None else {value}" if tensor.is_optional else value)


def _gradient_golden(program: Program) -> str:
    """It has the kernel's steps. `check` holds the gradient to finite differences of the function, and not to this."""
    graph, names = program.graph, ", ".join(each.name for each in program.inputs)
    leaves: dict[Node, str] = {graph.leaf("length", "length"): "shape[-1]"}
    leaves[graph.leaf("column", "column")] = "np.arange(shape[-1])"
    leaves |= {x: f"{x.label}[{x.part}]" for each in program.inputs if each.parts > 1 for x in each.leaves(graph)}
    body = [
        f"shapes = [None if each is None else each.shape for each in ({names})]",
        f"shape, {names} = in_parts([{names}], {[each.parts for each in program.inputs]})",
    ]
    inputs = [each.name for each in program.inputs]
    for switches, results in program.variants:
        steps, texts = numpy_steps([x for parts in results for x in parts], unused_prefix("t", program.names), leaves)
        terms = iter(texts)
        sums = [
            f"    sum_to(shapes[{x.gradient_of}], {x.parts}, shape, {', '.join(next(terms) for _ in parts)}),"
            if parts
            else "    np.zeros(0),"
            for x, parts in zip(program.outputs, results)
        ]
        lines = [*steps, "return (", *sums, ")"]
        tests = [
            f"{name} is {'not ' if is_on else ''}None" if name in inputs else f"{'' if is_on else 'not '}{name}"
            for name, is_on in zip(program.switches, switches)
        ]
        body += [f"if {' and '.join(tests)}:", *(f"    {line}" for line in lines)] if any(switches) else lines
    erf = "from scipy.special import erf\n" if any(x.action == "erf" for x in in_order(program.results)) else ""
    helpers = golden_helpers(program.results) + _SUMS.read_text("utf-8").partition("\n\n\n")[2]
    return _golden(program, f"import numpy as np\n{erf}\n\n{helpers}", body)
