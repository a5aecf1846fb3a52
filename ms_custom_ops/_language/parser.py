"""Reads a formula from Python source. Nothing in it is ever evaluated."""

from __future__ import annotations

import ast
import difflib
import math
from collections.abc import Sequence

from ms_custom_ops._base.expressions import Source, operation
from ms_custom_ops._language.expression import LARGEST_CONSTANT, Formula, Graph, Node, in_order
from ms_custom_ops._language.primitives import ARITHMETIC, COMPARISONS
from ms_custom_ops._spec import Attribute
from ms_custom_ops._spec.nodes import identifier
from ms_custom_ops._spec.values import attribute_value

FUNCTIONS = {"abs": 1, "exp": 1, "log": 1, "sqrt": 1, "tanh": 1, "sigmoid": 1, "minimum": 2, "maximum": 2, "where": 3}
_MOST_CHARACTERS, _MOST_NODES, _MOST_INPUTS, _HIGHEST_POWER = 4000, 120, 8, 16
_MODULES = ("np", "numpy", "math", "ops", "mint", "torch", "mco")  # np.exp(x) is taken for exp(x)
_CONSTANTS = {"pi": math.pi, "e": math.e}  # of those modules


def parse_formula(text: str, attributes: Sequence[Attribute]) -> Formula:
    """Its free names become inputs, in order of first appearance."""
    text = " ".join(text.split())
    source = _parsed(text, "eval")
    reader = _Reader(source, attributes, names_are_free=True)
    result = reader.read(source.body)
    names = sorted(
        (node for node in ast.walk(source.body) if isinstance(node, ast.Name)), key=lambda node: node.col_offset
    )
    values = dict.fromkeys(node.id for node in names if node.id in reader.names)
    return reader.formula(text, [name for name in values if reader.names[name].action == "input"], result)


def doubts(formula: Formula) -> list[str]:
    """What a formula says, and probably does not mean."""
    return [
        f"{name} is a tensor input here; for the constant, write math.{name.lower()} or np.{name.lower()}"
        for name in formula.inputs
        if name.lower() in _CONSTANTS
    ]


def parse_function(source: str) -> tuple[str, Formula]:
    """Assignments and a return. Parameters annotated as float, int or bool are attributes, and the others inputs."""
    is_indented = source[:1].isspace()  # dedent would fail on a comment at the margin
    parsed = _parsed(f"if 1:\n{source}" if is_indented else source, "exec")
    function = parsed.body[0].body[0] if is_indented else parsed.body[0]
    if not isinstance(function, ast.FunctionDef) or function.args.vararg or function.args.kwarg:
        raise ValueError("elementwise takes a function that is written with def, and names each of its parameters")
    inputs, attributes = _parameters(function.args)
    reader = _Reader(parsed, attributes, names_are_free=False)
    reader.names.update({name: reader.graph.leaf("input", name) for name in inputs})
    body = function.body[ast.get_docstring(function) is not None :] or function.body
    for statement in body[:-1]:
        if not (isinstance(statement, ast.Assign) and [type(each) for each in statement.targets] == [ast.Name]):
            raise parsed.refusal(statement, "only assignments to a name can come before the return")
        reader.names[ast.unparse(statement.targets[0])] = reader.read(statement.value)
    if not isinstance(body[-1], ast.Return) or body[-1].value is None:
        raise parsed.refusal(body[-1], "the function has to end by returning its result")
    text = "; ".join(map(ast.unparse, [*body[:-1], body[-1].value]))
    return function.name, reader.formula(text, inputs, reader.read(body[-1].value))


def _parsed(text: str, mode: str) -> Source:
    try:
        return Source(text, _MOST_CHARACTERS, mode)
    except ValueError as error:
        raise ValueError(f"the formula cannot be read: {error}") from None


def _parameters(arguments: ast.arguments) -> tuple[list[str], list[Attribute]]:
    positional = arguments.posonlyargs + arguments.args
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    inputs: list[str] = []
    attributes = []
    for parameter, default in zip(positional + arguments.kwonlyargs, defaults):
        type_ = ast.unparse(parameter.annotation) if parameter.annotation else ""
        if type_ in ("float", "int", "bool"):
            attribute = Attribute(parameter.arg, type_, None)
            try:
                value = attribute_value("elementwise", attribute, ast.literal_eval(default)) if default else None
            except ValueError:
                raise ValueError(f"elementwise: the default of {parameter.arg} must be a literal {type_}") from None
            attributes.append(Attribute(parameter.arg, type_, value))
        elif default or attributes:
            raise ValueError(
                f"elementwise: {parameter.arg} is an input, so it must have no default and come before the "
                f"attributes; for an attribute, write {parameter.arg}: float"
            )
        else:
            inputs.append(parameter.arg)
    return inputs, attributes


def _is_qualified(node: ast.expr) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in _MODULES


class _Reader:
    def __init__(self, source: Source, attributes: Sequence[Attribute], names_are_free: bool) -> None:
        self.graph = Graph()
        self.names = {each.name: self.graph.leaf("attribute", each.name) for each in attributes}
        self._source, self._attributes, self._names_are_free = source, attributes, names_are_free

    def formula(self, text: str, inputs: Sequence[str], result: Node) -> Formula:
        names = [identifier(name, "a name") for name in (*inputs, *(each.name for each in self._attributes))]
        used = {node.label for node in in_order([result])}
        if not 1 <= len(inputs) <= _MOST_INPUTS:
            raise ValueError(f"the formula has {len(inputs)} inputs, and must have 1 to {_MOST_INPUTS}")
        for name in names:
            if name not in used:
                raise ValueError(f"the formula does not use {name}")
            if name in (*FUNCTIONS, *_MODULES):
                raise ValueError(f"{name} is the name of a function or a module, and cannot be a value's too")
        taken = {name.lower() for name in names}
        output = next(name for name in ("y", "z", *(f"y{n}" for n in range(99))) if not {name, f"d{name}"} & taken)
        return Formula(text, tuple(inputs), tuple(self._attributes), {output: result}, self.graph)

    def read(self, node: ast.expr, depth: int = 0) -> Node:
        self._source.require_shallow(node, depth)
        if isinstance(node, (ast.Name, ast.Constant)):
            return self._leaf(node)
        if isinstance(node, ast.Attribute) and _is_qualified(node) and node.attr in _CONSTANTS:
            return self.graph.constant(_CONSTANTS[node.attr])
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
            return self._power(self.read(node.left, depth + 1), self.read(node.right, depth + 1), node.right)
        action, operands = self._split(node)
        values = [self.read(each, depth + 1) for each in operands]
        if len(self.graph) > _MOST_NODES:
            raise self._source.refusal(node, f"the formula has more than the limit of {_MOST_NODES} distinct terms")
        return self.graph.apply(action, *values) if action != "pos" else values[0]

    def _leaf(self, node: ast.Name | ast.Constant) -> Node:
        if isinstance(node, ast.Name):
            if node.id not in self.names and not self._names_are_free:
                raise self._source.refusal(node, f"{node.id} is neither a parameter nor assigned above")
            return self.names.setdefault(node.id, self.graph.leaf("input", node.id))
        if not isinstance(node.value, (int, float)) or abs(node.value) > LARGEST_CONSTANT or math.isnan(node.value):
            raise self._source.refusal(node, "a constant must be a real number that fits in float32")
        return self.graph.constant(node.value)

    def _split(self, node: ast.expr) -> tuple[str, Sequence[ast.expr]]:
        if found := operation(node, ("neg", "pos", *ARITHMETIC, *COMPARISONS)):
            return found
        if isinstance(node, ast.IfExp):
            return "where", [node.test, node.body, node.orelse]
        if not isinstance(node, ast.Call):
            raise self._source.refusal(
                node, "this is not supported; use + - * / **, one comparison at a time, and calls"
            )
        function = node.func
        name = getattr(function, "attr" if _is_qualified(function) else "id", "")
        if name not in FUNCTIONS:
            close = "".join(f"did you mean {each}? " for each in difflib.get_close_matches(name, FUNCTIONS, 1, 0.55))
            raise self._source.refusal(
                function, f"this function is not supported; {close}there are {', '.join(FUNCTIONS)}"
            )
        if node.keywords or len(node.args) != FUNCTIONS[name]:
            raise self._source.refusal(
                node, f"{name} takes {FUNCTIONS[name]} positional argument{'s' * (FUNCTIONS[name] > 1)}"
            )
        return name, node.args

    def _power(self, base: Node, exponent: Node, source: ast.expr) -> Node:
        if exponent.equals(0.5):
            return self.graph.apply("sqrt", base)
        if not any(exponent.equals(whole) or exponent.equals(-whole) for whole in range(1, _HIGHEST_POWER + 1)):
            raise self._source.refusal(
                source, f"an exponent must be 0.5, or a whole number from 1 to {_HIGHEST_POWER} of either sign"
            )
        return self.graph.whole_power(base, int(float(exponent.label)))
