"""numpy's elementwise functions, in terms of the primitives. Each takes the graph and its operands."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ms_custom_ops._language.expression import Graph, Node
from ms_custom_ops._language.primitives import COMPARISONS, Kind

_HIGHEST_WHOLE_POWER = 16
COMPARING = dict(zip(("less", "less_equal", "greater", "greater_equal", "equal", "not_equal"), COMPARISONS))
BITWISE = ("bitwise_and", "bitwise_or", "bitwise_xor", "invert")  # for bools only
LOGICAL = ("logical_and", "logical_or", "logical_xor", "logical_not")
_RENAMED = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "true_divide": "/", "negative": "neg"}
_RENAMED |= {"absolute": "abs", "fabs": "abs", "expit": "sigmoid", **COMPARING}
_SAME = ("minimum", "maximum", "exp", "expm1", "log", "log1p", "sqrt", "tanh", "sin", "cos", "erf", "where")
_ROUNDING = ("rint", "floor", "ceil", "trunc")


def as_truth(graph: Graph, x: Node) -> Node:
    return x if x.kind == Kind.TRUTH else graph.apply("!=", x, 0)


def saturated(graph: Graph, x: Node, dtype: str) -> Node:
    """Within an integer type's range, with 0 for NaN."""
    f, limits = graph.apply, np.iinfo(dtype)
    if x.kind == Kind.TRUTH:
        return x
    return f("where", f("==", x, x), f("minimum", f("maximum", x, limits.min), limits.max), 0)


def _primitive(action: str) -> Callable[..., Node]:
    return lambda graph, *operands: graph.apply(action, *operands)


def _logical(action: str) -> Callable[..., Node]:
    return lambda graph, a, b: graph.apply(action, as_truth(graph, a), as_truth(graph, b))


def _power(graph: Graph, base: Node, exponent: Node) -> Node:
    f = graph.apply
    if exponent.equals(0.5):
        return f("sqrt", base)
    if exponent.equals(-0.5):  # which is +inf at -0, and 0 at -inf
        return f("where", f("==", base, -math.inf), 0, f("/", 1, f("sqrt", f("+", base, 0))))
    whole = int(float(exponent.label)) if exponent.action == "constant" and exponent.kind == Kind.WHOLE else 0
    if 0 < abs(whole) <= _HIGHEST_WHOLE_POWER:
        return graph.whole_power(base, whole)
    return f("power", base, exponent)


def _sign(graph: Graph, x: Node) -> Node:
    f = graph.apply
    return f("where", f(">", x, 0), 1, f("where", f("<", x, 0), -1, f("abs", x)))


def _astype(graph: Graph, x: Node, dtype: str) -> Node:
    if dtype == "bool":
        return as_truth(graph, x)
    return graph.apply("trunc", x) if "int" in dtype and x.kind == Kind.REAL else x


_LOGIC = (_logical("*"), _logical("maximum"), _logical("!="), lambda graph, x: graph.apply("==", x, 0))
EXPANSIONS: dict[str, Callable[..., Node]] = {
    **{name: _primitive(name) for name in (*_SAME, *_ROUNDING)},
    **{name: _primitive(action) for name, action in _RENAMED.items()},
    **dict(zip(LOGICAL, _LOGIC)),
    **dict(zip(BITWISE, _LOGIC)),
    "positive": lambda graph, x: x,
    "square": lambda graph, x: graph.apply("*", x, x),
    "reciprocal": lambda graph, x: graph.apply("/", 1, x),
    "power": _power,
    "sign": _sign,
    "astype": _astype,
}
