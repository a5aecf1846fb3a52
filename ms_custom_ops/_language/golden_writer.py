"""Turns a graph into numpy, with the same steps."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from ms_custom_ops._language.expression import Formula, Node, in_order, unused_prefix
from ms_custom_ops._language.primitives import ARITHMETIC, COMPARISONS, REDUCTIONS

_LONGEST_TERM = 50
_SIGMOID = """def sigmoid(x):
    return np.exp(np.minimum(x, 0)) / (1 + np.exp(-np.abs(x)))


"""


def golden_body(formula: Formula) -> list[str]:
    results = list(formula.outputs.values())
    steps, texts = numpy_steps(results, unused_prefix("t", formula.names), {})
    returned = [
        text
        if any(each.action == "input" for each in in_order([node]))
        else f"np.broadcast_to({text}, {formula.inputs[0]}.shape)"
        for node, text in zip(results, texts)
    ]
    widened = [f"{name} = {name}.astype(np.float64)" for name in formula.inputs]
    return [*widened, *steps, f"return {', '.join(returned)}"]


def golden_helpers(results: Sequence[Node]) -> str:
    return _SIGMOID if any(node.action == "sigmoid" for node in in_order(results)) else ""


def numpy_steps(results: Sequence[Node], prefix: str, leaves: dict[Node, str]) -> tuple[list[str], list[str]]:
    """Assignments, and then an expression for each result. `leaves` are those not written as their labels."""
    nodes, lines, texts = in_order(results), list[str](), dict[Node, str]()
    uses = Counter([*results, *(operand for node in nodes for operand in node.operands)])
    for node in nodes:
        texts[node] = leaves.get(node) or _text(node, [texts[each] for each in node.operands])
        if node.operands and (uses[node] > 1 or len(texts[node]) > _LONGEST_TERM):
            lines.append(f"{prefix}{len(lines)} = {_bare(node, texts[node])}")
            texts[node] = f"{prefix}{len(lines) - 1}"
    return lines, [_bare(node, texts[node]) for node in results]


def _text(node: Node, operands: Sequence[str]) -> str:
    if node.action == "constant" and not math.isfinite(float(node.label)):
        return node.label.replace("inf", "np.inf").replace("nan", "np.nan")
    if not operands:
        return node.label
    if node.action == "/" and node.is_scalar:
        return f"np.divide({', '.join(operands)})"  # Python would refuse to divide by 0
    if node.action in ARITHMETIC:
        return f"({f' {node.action} '.join(operands)})"
    if node.action in COMPARISONS:
        return f"np.where({f' {node.action} '.join(operands)}, 1.0, 0.0)"
    if node.action in REDUCTIONS:
        return f"{operands[0]}.{node.action}(-1, keepdims=True)"
    if node.action in ("neg", "index"):
        return f"(-{operands[0]})" if node.action == "neg" else operands[0]
    bare = list(map(_bare, node.operands, operands))
    if node.action == "where" and node.operands[0].action in COMPARISONS and bare[0].startswith("np.where("):
        bare[0] = bare[0].removeprefix("np.where(").removesuffix(", 1.0, 0.0)")
    return f"{'' if node.action in ('sigmoid', 'erf') else 'np.'}{node.action}({', '.join(bare)})"


def _bare(node: Node, text: str) -> str:
    return text[1:-1] if node.action in (*ARITHMETIC, "neg") and text.startswith("(") else text
