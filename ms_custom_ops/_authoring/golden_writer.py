"""Turns a formula into the bodies of numpy functions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ms_custom_ops._authoring.derivatives import adjoints
from ms_custom_ops._authoring.expression import ARITHMETIC, COMPARISONS, Formula, Node, in_order

_LONGEST_TERM = 50


def golden_body(formula: Formula) -> list[str]:
    return _body(formula, list(formula.outputs.values()))


def magnitude_body(formula: Formula) -> list[str]:
    """Each step is rounded, and its error reaches the result times the result's derivative by that step."""
    f, bounds = formula.graph.apply, []
    for result in formula.outputs.values():
        bound = f("abs", result)
        for node, adjoint in adjoints(formula.graph, result, formula.graph.leaf("constant", "1.0")).items():
            if node is not result and node.action not in ("input", "neg", "abs", "where", "minimum", "maximum"):
                bound = f("+", bound, f("*", f("abs", adjoint), f("maximum", f("abs", node), 2.0**-126)))
        bounds.append(bound)
    return _body(formula, bounds)


def steps_body(formula: Formula) -> list[str]:
    steps = [node for node in in_order(formula.outputs.values()) if not node.is_scalar]
    *lines, result = _body(formula, steps)
    return [*lines, f"return [{result.removeprefix('return ')}]"]


def _body(formula: Formula, results: Sequence[Node]) -> list[str]:
    nodes, prefix = in_order(results), formula.unused_prefix("t")
    uses = Counter([*results, *(operand for node in nodes for operand in node.operands)])
    lines = [f"{name} = {name}.astype(np.float64)" for name in formula.inputs]
    lines += [f"{each.name} = np.float64(np.float32({each.name}))" for each in formula.attributes]
    texts, first_temporary = dict[Node, str](), len(lines)
    for node in nodes:
        texts[node] = _text(node, [texts[each] for each in node.operands])
        if node.operands and (uses[node] > 1 or len(texts[node]) > _LONGEST_TERM):
            count = len(lines) - first_temporary
            lines.append(f"{prefix}{count} = {_bare(node, texts[node])}")
            texts[node] = f"{prefix}{count}"
    returned = [
        _bare(node, texts[node])
        if any(each.action == "input" for each in in_order([node]))
        else f"np.full({formula.inputs[0]}.shape, {texts[node]})"
        for node in results
    ]
    return [*lines, f"return {', '.join(returned)}"]


def _text(node: Node, operands: Sequence[str]) -> str:
    if not operands:
        return node.label
    if node.action == "/" and all(each.action == "constant" for each in node.operands):
        return f"np.divide({', '.join(operands)})"  # Python would refuse to divide by 0
    if node.action in ARITHMETIC:
        return f"({f' {node.action} '.join(operands)})"
    if node.action in COMPARISONS:
        return f"np.where({f' {node.action} '.join(operands)}, 1.0, 0.0)"
    if node.action == "neg":
        return f"(-{operands[0]})"
    arguments = ", ".join(map(_bare, node.operands, operands))
    return f"sigmoid({arguments})" if node.action == "sigmoid" else f"np.{node.action}({arguments})"


def _bare(node: Node, text: str) -> str:
    return text[1:-1] if node.operands and text.startswith("(") else text
