"""Differentiates a graph, in reverse mode."""

from __future__ import annotations

from collections.abc import Sequence

from ms_custom_ops._language.expression import Formula, Graph, Level, Node, gradient_suffix, in_order
from ms_custom_ops._language.primitives import PRIMITIVES
from ms_custom_ops._language.shifts import cancels

_CHOICES = ("where", "minimum", "maximum", "max", "min")


def gradient_formula(formula: Formula) -> Formula:
    """It takes the inputs and the result's gradient, and gives each input's gradient."""
    graph, [(output, result)] = formula.graph, formula.outputs.items()
    incoming = graph.leaf("input", f"d{output}")
    found = adjoints(graph, [(result, incoming)])
    suffix = gradient_suffix(formula.inputs, formula.names[:-1])
    outputs = {f"{name}{suffix}": found.get(graph.leaf("input", name), graph.constant(0)) for name in formula.inputs}
    return Formula(
        f"the gradient of {formula.text}", (*formula.inputs, incoming.label), formula.attributes, outputs, graph
    )


def adjoints(graph: Graph, seeds: Sequence[tuple[Node, Node]]) -> dict[Node, Node]:
    """The sum of each seed times its result's derivative, by each node that the results depend on."""
    found, masked = dict[Node, Node](), set[Node]()
    results = [result for result, _ in seeds]
    nodes = in_order(results)
    varying = set[Node]()
    for node in nodes:
        if node.action == "input" or varying.intersection(node.operands):
            varying.add(node)

    def add(node: Node, share: Node, level: Level) -> None:
        if node in varying and node.level < level:
            share = _row_sum(graph, share)
        found[node] = graph.apply("+", found[node], share) if node in found else share

    for result, seed in seeds:
        add(result, seed, seed.level)
    for node in reversed(nodes):
        if node not in found or node not in varying or not node.operands:
            continue
        if node.action in ("max", "min") and cancels(node, results):
            continue
        for operand, share in zip(node.operands, _shares(graph, node, found[node])):
            if share is None:
                continue
            # A branch that was not taken may hold an infinity, and 0 times that would be NaN.
            if node in masked and node.action not in ("+", "-", "neg", "abs", "sum", *_CHOICES):
                share = graph.apply("where", found[node], share, 0)
            masked |= {operand} if node in masked or node.action in _CHOICES else set()
            add(operand, share, node.level)
    return found


def sharing_exponentials(graph: Graph, results: Sequence[Node]) -> list[Node]:
    """A sigmoid's slope needs those of x and of -x. Both follow from e^-|x|, with one division."""
    f, new = graph.apply, dict[Node, Node]()
    nodes = in_order(results)
    arguments = {node.operands[0] for node in nodes if node.action == "sigmoid"}
    paired = {x.operands[0] for x in arguments if x.action == "neg"} & arguments
    for node in nodes:
        new[node] = f(node.action, *(new[each] for each in node.operands)) if node.operands else node
        if node.action != "sigmoid":
            continue
        is_mirrored = node.operands[0].action == "neg" and node.operands[0].operands[0] in paired
        if (x := node.operands[0].operands[0] if is_mirrored else node.operands[0]) in paired:
            decay = f("exp", f("neg", f("abs", new[x])))
            upper = f("/", 1, f("+", decay, 1))
            new[node] = f("where", f(">" if is_mirrored else "<", new[x], 0), f("*", decay, upper), upper)
    return [new[each] for each in results]


def _shares(graph: Graph, node: Node, g: Node) -> Sequence[Node | None]:
    """What each operand receives of the node's adjoint g."""
    f, derivative = graph.apply, PRIMITIVES[node.action].derivative
    if node.action == "/" and node.operands[1].level < node.level and _reads_a_row(node.operands[1]):
        # One division for a row, and a sum that need not wait for the divisor.
        a, inverse = node.operands[0], f("/", 1, node.operands[1])
        return [f("*", g, inverse), f("neg", f("*", f("*", f("*", g, a), inverse), inverse))]
    return derivative(f, g, node, *node.operands) if derivative else ()


def _reads_a_row(node: Node) -> bool:
    return any(each.action == "input" for each in in_order([node]))


def _row_sum(graph: Graph, terms: Node) -> Node:
    """What is the same along a row is taken out of the sum, which can then be in an earlier stage."""
    if terms.level < Level.ELEMENT:
        return graph.apply("*", terms, graph.leaf("length", "length"))
    if terms.action == "neg":
        return graph.apply("neg", _row_sum(graph, terms.operands[0]))
    if terms.action == "*" and min(each.level for each in terms.operands) < Level.ELEMENT:
        factor, rest = sorted(terms.operands, key=lambda each: each.level)
        return graph.apply("*", _row_sum(graph, rest), factor)
    return graph.apply("sum", terms)
