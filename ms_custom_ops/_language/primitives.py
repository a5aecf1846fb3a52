"""The one table of primitives: what each gives, its derivative, and its Ascend C."""

from __future__ import annotations

import enum
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ms_custom_ops._language.expression import Node
    from ms_custom_ops._language.steps import Step

ARITHMETIC = ("+", "-", "*", "/")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
REDUCTIONS = ("sum", "max", "min")
# The device's NE is false for NaN, and numpy's is true. So != is EQ, with the two sides of the choice exchanged.
_MODES = dict(zip(COMPARISONS, ("LT", "LE", "GT", "GE", "EQ", "EQ")))
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Kind(enum.IntEnum):
    """What values a node can have. All are held as float32."""

    TRUTH = 0  # 0 and 1
    WHOLE = 1
    REAL = 2


@dataclass(frozen=True)
class Primitive:
    evaluate: Callable[..., Any] | None  # in numpy, for constants
    # From f = Graph.apply, the adjoint g, the node y and its operands: what each operand receives of g, or None.
    derivative: Callable[..., Sequence[Node | None]] | None
    lower: Callable[..., None]  # from a Step and the operands
    kind: Kind = Kind.REAL  # at least; and at least that of the operands from `kinds_from` on
    kinds_from: int = 0
    keeps_source: bool = False  # the result cannot take an operand's place
    header: str = ""  # in common/


def _unary(function: str) -> Callable[..., None]:
    return lambda step, x: step.call(function, step.target, step.tensor(x))


def _binary(function: str) -> Callable[..., None]:
    def lower(step: Step, a: Node, b: Node) -> None:
        if function == "Div" or not (a.is_scalar or b.is_scalar):
            step.call(function, step.target, step.tensor(a), step.tensor(b))
        elif function != "Sub":
            tensor, scalar = (a, b) if b.is_scalar else (b, a)
            step.call(f"{function}s", step.target, step.tensor(tensor), step.scalar(scalar))
        elif b.is_scalar:
            step.call("Adds", step.target, step.tensor(a), step.scalar(b, is_negated=True))
        else:
            step.call("Muls", step.target, step.tensor(b), "-1.0f")
            step.call("Adds", step.target, step.target, step.scalar(a))

    return lower


def _compare(step: Step, node: Node) -> bool:
    """Leaves its truth in the mask and returns True, or the opposite and returns False."""
    if node.action not in COMPARISONS:
        is_bool = node.action == "input" and node.kind == Kind.TRUTH
        step.call("CompareScalar", step.mask, step.tensor(node), "0.0f", "CMPMODE::GT" if is_bool else "CMPMODE::EQ")
        return is_bool
    action, (a, b) = node.action, node.operands
    if a.is_scalar:
        action, a, b = _MIRRORED.get(action, action), b, a
    function, other = ("CompareScalar", step.scalar(b)) if b.is_scalar else ("Compare", step.tensor(b))
    step.call(function, step.mask, step.tensor(a), other, f"CMPMODE::{_MODES[action]}")
    return action != "!="


def _select(step: Step, condition: Node, a: Node, b: Node) -> None:
    a, b = (a, b) if _compare(step, condition) else (b, a)
    mode, other = ("SCALAR", step.scalar(b)) if b.is_scalar else ("TENSOR", step.tensor(b))
    step.call("Select", step.target, step.mask, step.tensor(a), other, f"SELMODE::VSEL_TENSOR_{mode}_MODE")


def _comparison(evaluate: Callable[..., Any]) -> Primitive:
    def lower(step: Step, *_: Node) -> None:
        _select(step, step.node, step.graph.constant(1), step.graph.constant(0))

    return Primitive(evaluate, None, lower, Kind.TRUTH, kinds_from=2)


def _extreme(evaluate: Callable[..., Any], function: str, takes_first: str) -> Primitive:
    def derivative(f: Any, g: Node, _: Node, a: Node, b: Node) -> list[Node]:  # a tie goes to the first
        return [f("where", f(takes_first, a, b), g, 0), f("where", f(takes_first, a, b), 0, g)]

    return Primitive(evaluate, derivative, _binary(function), Kind.TRUTH)


def _helper(
    evaluate: Callable[..., Any],
    derivative: Callable[..., Any] | None,
    function: str,
    scratch_count: int,
    header: str = "functions.h",
    takes_mask: bool = True,
) -> Primitive:
    """A function in common/. One that has no derivative rounds."""

    def lower(step: Step, *operands: Node) -> None:
        tensors = [step.tensor(each) for each in operands]
        scratch = tuple(step.temporary() for _ in range(scratch_count))
        mask = [step.mask] if takes_mask else []
        step.call(function, step.target, *tensors, scratch if scratch_count > 1 else scratch[0], *mask)

    kind, kinds_from = (Kind.REAL, 0) if derivative else (Kind.WHOLE, 1)
    return Primitive(evaluate, derivative, lower, kind, kinds_from, keeps_source=True, header=header)


def _reduction(function: str, derivative: Callable[..., Any], kind: Kind) -> Primitive:
    def lower(step: Step, x: Node) -> None:
        step.state(f"tile.{function}", step.slot(), step.tensor(x))

    return Primitive(None, derivative, lower, kind)


def _to_the_extremes(f: Any, g: Node, y: Node, x: Node) -> list[Node]:
    """Ties share it equally, as in PyTorch's amax."""
    return [f("where", f("==", x, y), f("/", g, f("maximum", f("sum", f("==", x, y)), 1)), 0)]


def _of_quotient(f: Any, g: Node, y: Node, a: Node, b: Node) -> list[Node]:
    return [f("/", g, b), f("neg", f("*", f("/", g, b), y))]


def _of_power(f: Any, g: Node, y: Node, a: Node, b: Node) -> list[Node]:
    by_base = f("where", f("==", b, 0), 0, f("*", b, f("power", a, f("-", b, 1))))
    return [f("*", g, by_base), f("*", g, f("where", f("==", a, 0), 0, f("*", y, f("log", a))))]


def _of_tanh(f: Any, g: Node, _: Node, x: Node) -> list[Node]:
    """Not 1 - y^2, which is 0 as soon as y rounds to 1. The same goes for the sigmoid's y (1 - y)."""
    return [f("*", f("*", g, 4), f("*", f("sigmoid", f("*", x, 2)), f("sigmoid", f("*", x, -2))))]


def _require_index(step: Step, index: Node, length: Node) -> None:
    indices = step.view(index) if index.action == "input" else step.tensor(index)
    step.state("RequireIndices", "rows", indices, step.scalar(length))
    step.call("Adds", step.target, step.tensor(index), "-0.0f")


PRIMITIVES: dict[str, Primitive] = {
    "+": Primitive(np.add, lambda f, g, y, a, b: [g, g], _binary("Add"), Kind.WHOLE),
    "-": Primitive(np.subtract, lambda f, g, y, a, b: [g, f("neg", g)], _binary("Sub"), Kind.WHOLE),
    "*": Primitive(np.multiply, lambda f, g, y, a, b: [f("*", g, b), f("*", g, a)], _binary("Mul"), Kind.TRUTH),
    "/": Primitive(np.divide, _of_quotient, _binary("Div")),
    "neg": Primitive(
        np.negative,
        lambda f, g, y, x: [f("neg", g)],
        lambda step, x: step.call("Muls", step.target, step.tensor(x), "-1.0f"),
        Kind.WHOLE,
    ),
    "abs": Primitive(
        np.abs,
        lambda f, g, y, x: [f("where", f(">", x, 0), g, f("where", f("<", x, 0), f("neg", g), 0))],
        _unary("Abs"),
        Kind.TRUTH,
    ),
    "exp": Primitive(np.exp, lambda f, g, y, x: [f("*", g, y)], _unary("Exp")),
    "log": Primitive(np.log, lambda f, g, y, x: [f("/", g, x)], _unary("Ln")),
    "sqrt": Primitive(np.sqrt, lambda f, g, y, x: [f("/", f("*", g, 0.5), y)], _unary("Sqrt")),
    "minimum": _extreme(np.minimum, "Min", "<="),
    "maximum": _extreme(np.maximum, "Max", ">="),
    "where": Primitive(
        np.where,
        lambda f, g, y, c, a, b: [None, f("where", c, g, 0), f("where", c, 0, g)],
        _select,
        Kind.TRUTH,
        kinds_from=1,
    ),
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "==": _comparison(np.equal),
    "!=": _comparison(np.not_equal),
    "tanh": _helper(np.tanh, _of_tanh, "HyperbolicTangent", 1, "tanh.h", takes_mask=False),
    "sigmoid": _helper(
        lambda x: 1 / (1 + np.exp(-x)),
        lambda f, g, y, x: [f("*", g, f("*", y, f("sigmoid", f("neg", x))))],
        "Logistic<float>",
        3,
        "logistic.h",
        takes_mask=False,
    ),
    "erf": _helper(
        math.erf,
        lambda f, g, y, x: [f("*", f("*", g, 2 / math.sqrt(math.pi)), f("exp", f("neg", f("*", x, x))))],
        "ErrorFunction",
        3,
    ),
    "expm1": _helper(np.expm1, lambda f, g, y, x: [f("*", g, f("exp", x))], "ExpMinusOne", 2),
    "log1p": _helper(np.log1p, lambda f, g, y, x: [f("/", g, f("+", x, 1))], "LogOfOnePlus", 2),
    "sin": _helper(np.sin, lambda f, g, y, x: [f("*", g, f("cos", x))], "Sinusoid<Wave::kSine>", 4, takes_mask=False),
    "cos": _helper(
        np.cos, lambda f, g, y, x: [f("neg", f("*", g, f("sin", x)))], "Sinusoid<Wave::kCosine>", 4, takes_mask=False
    ),
    "power": _helper(np.power, _of_power, "RaiseToPower", 3),
    "rint": _helper(np.rint, None, "RoundToWhole<RoundMode::CAST_RINT>", 1),
    "floor": _helper(np.floor, None, "RoundToWhole<RoundMode::CAST_FLOOR>", 1),
    "ceil": _helper(np.ceil, None, "RoundToWhole<RoundMode::CAST_CEIL>", 1),
    "trunc": _helper(np.trunc, None, "RoundToWhole<RoundMode::CAST_TRUNC>", 1),
    # Along one part of a row.
    "sum": _reduction("Sum", lambda f, g, y, x: [g], Kind.WHOLE),
    "max": _reduction("Max", _to_the_extremes, Kind.TRUTH),
    "min": _reduction("Min", _to_the_extremes, Kind.TRUTH),
    # The first operand, which has to be an index into as many elements as the second says.
    "index": Primitive(None, None, _require_index, Kind.WHOLE, kinds_from=2),
}
