"""Writes the shape inference of an operator whose op.yaml states shapes, as calls of op_impl/common/shapes.h.

Only identifiers, numbers and symbols get into it, since nothing else parses as a shape.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ms_custom_ops._base import paths
from ms_custom_ops._spec.model import SIZE, Parameter, Spec, Term, python_name
from ms_custom_ops._spec.patterns import is_unknown
from ms_custom_ops._toolchain.sources import code_of

INFERENCE_HEADER = paths.OPERATORS / "common/shapes.h"
_DEFINITION = re.compile(rb"\bInferShape\s*\(")


def infer_function(spec: Spec) -> str:
    """The name of the function that infers all its shapes."""
    return "ge::InferFromOpYaml" if _states_any(spec) else "ge::InferShape"


def inference_source(spec: Spec) -> str:
    """It goes after the host code, whose own InferShape, if it has one, runs second. Empty if no shape is stated."""
    if not _states_any(spec):
        return ""
    ending = ["return shapes.Finish();"]
    if not spec.states_shapes or any(_DEFINITION.search(code_of(host)) for host in spec.hosts):
        ending = ["if (const graphStatus status = shapes.Finish()) return status;", "return InferShape(context);"]
    body = "".join(f"  {line}\n" for line in ["host::Shapes shapes(context);", *_body(spec), *ending])
    head = "static graphStatus InferFromOpYaml(gert::InferShapeContext* context)"
    return f'#include "common/shapes.h"\n\nnamespace ge {{\n\n{head} {{\n{body}}}\n\n}}  // namespace ge\n'


def _states_any(spec: Spec) -> bool:
    has_pattern = any(each.shape is not None for each in spec.inputs + spec.outputs)
    return not spec.is_project and (has_pattern or bool(spec.requirements) or spec.states_shapes)


def _body(spec: Spec) -> Iterator[str]:
    places = {each.name: at for at, each in enumerate(spec.inputs)}
    lengths = {python_name(name): f"int64_t(shapes.Count({at}))" for name, at in places.items()}

    def each_tensor(parameter: Parameter, statement: str) -> str:
        if not parameter.list_of:
            return statement
        loop = f"for (size_t item = 0; item < shapes.Count({places[parameter.list_of]}); ++item)"
        return f"{loop} {{ shapes.SelectItem(item); {statement} }}"

    def shape_of(parameter: Parameter) -> str:
        if parameter.list_of:
            return f"context->GetDynamicInputShape({places[parameter.name]}, item)"
        return f"context->Get{'Optional' if parameter.is_optional else 'Required'}InputShape({places[parameter.name]})"

    def match(parameter: Parameter, computes: bool) -> str:
        name = f'"{parameter.name}[" + std::to_string(item) + "]"' if parameter.list_of else f'"{parameter.name}"'
        terms = _terms(parameter.shape or (), lengths, computes)
        shape = f"host::UnlessStandIn({shape_of(parameter)})" if parameter.takes_stand_in else shape_of(parameter)
        shape = f"host::UnlessNumber({shape})" if parameter.takes_number else shape
        return each_tensor(parameter, f"shapes.Match({name}, {shape}, {terms});")

    for each in spec.inputs:
        if each.type == SIZE:
            yield f'shapes.LetSize("{python_name(each.name)}", *{shape_of(each)});'
    for at, attribute in enumerate(spec.attributes):
        if attribute.type == "int" and not attribute.is_list:
            yield f'shapes.Let("{python_name(attribute.name)}", *context->GetAttrs()->GetInt({at}));'
    stated = [each for each in spec.inputs if each.shape is not None]
    yield from (match(each, computes=False) for each in stated)
    yield from (f"shapes.Require({_term(each, lengths, True)});" for each in spec.requirements)
    yield from (match(each, computes=True) for each in stated if not all(map(is_unknown, each.shape or ())))
    for each in spec.outputs:
        if each.is_in_place:
            yield each_tensor(each, f"shapes.CopyToOutput({shape_of(each)});")
        elif each.shape is None:
            yield each_tensor(each, "shapes.SkipOutput();")
        else:
            yield each_tensor(each, f"shapes.SetOutput({_terms(each.shape, lengths, True)});")


def _terms(terms: Iterable[Term], lengths: dict[str, str], computes: bool) -> str:
    return f"{{{', '.join(_term(each, lengths, computes) for each in terms)}}}"


def _term(term: Term, lengths: dict[str, str], computes: bool) -> str:
    if is_unknown(term):
        return f'{{host::Term::{"kAxes" if term.action == "axes" else "kName"}, "{term.text}"}}'
    return f'{{host::Term::kComputed, "{term.text}", {_value(term, lengths) if computes else "{}"}}}'


def _value(term: Term, lengths: dict[str, str]) -> str:
    operand = term.operands[0]
    if term.action == "number":
        return f"int64_t{{{operand}}}"
    if term.action == "len":
        return lengths[operand]
    if term.action in ("size", "sum"):
        return f'shapes["{operand}"]' if term.action == "size" else f'shapes.Sum("{operand}")'
    return f'host::Apply("{term.action}", {", ".join(_value(each, lengths) for each in term.operands)})'
