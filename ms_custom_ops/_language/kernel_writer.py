"""Turns a formula into the bodies of an elementwise operator's functions, Prepare and Compute."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ms_custom_ops._language.buffers import allocate
from ms_custom_ops._language.expression import Formula, Node, in_order, unused_prefix
from ms_custom_ops._language.statements import Printer, cpp_name
from ms_custom_ops._language.steps import Register, Step, reads


class ElementwiseKernel(NamedTuple):
    bodies: dict[str, list[str]]  # by function
    scratch_count: int


def elementwise_kernel(formula: Formula) -> ElementwiseKernel:
    """The inputs may be overwritten, and so are reused like the scratch tensors."""
    graph, results = formula.graph, list(formula.outputs.values())
    sections = _sections(formula)
    tensors = {_register(graph.leaf("input", name)): cpp_name(name) for name in formula.inputs}
    homes = {node: name for name, node in reversed(formula.outputs.items()) if node.operands and not node.is_scalar}
    tensors |= {_register(node): cpp_name(name) for node, name in homes.items()}
    for name, node in formula.outputs.items():
        if homes.get(node) != name:
            step = Step(graph, node, Register("output", name), _register)
            tensors[Register("output", name)] = cpp_name(name)
            copy = ("Duplicate", step.scalar(node)) if node.is_scalar else ("Adds", step.source(node), "-0.0f")
            step.call(copy[0], step.target, *copy[1:])
            sections["Compute"].append(step)
    steps = [step for section in sections.values() for step in section]
    buffers, counts = allocate(steps, tensors, list(map(_register, results)))
    prefix, scalars = unused_prefix("t", formula.names), dict[Node, str]()

    def name_of(register: Any) -> str:
        buffer = buffers[register]
        return buffer if isinstance(buffer, str) else f"{prefix}{buffer}"

    views = {cpp_name(name): f"tile.in[{at}]" for at, name in enumerate(formula.inputs)}
    views |= {cpp_name(name): f"tile.out[{at}]" for at, name in enumerate(formula.outputs)}
    views |= {f"{prefix}{at}": f"tile.scratch[{at}]" for at in range(counts["scratch"])}
    bodies = {}
    for function, section in sections.items():
        printed = Printer(name_of, prefix, scalars).print(section)
        used = set(map(name_of, printed.used))
        bindings = [f"const LocalTensor<float>& {name} = {view};" for name, view in views.items() if name in used]
        bodies[function] = [*bindings, "const int32_t count = tile.count;", *printed.lines]
    return ElementwiseKernel(bodies, counts["scratch"])


def _register(node: Node) -> Register:
    return Register("scratch", node)


def _sections(formula: Formula) -> dict[str, list[Step]]:
    graph, results = formula.graph, list(formula.outputs.values())
    needed = set(in_order(results, reads))
    nodes = [node for node in in_order(results) if node in needed and node.operands and not node.is_scalar]
    steps = {node: Step(graph, node, _register(node), _register).lowered() for node in nodes}
    sigmoid, early = _first_stage(nodes, results)
    if sigmoid is None:
        return {"Compute": list(steps.values())}
    # The power is written last, but has to be the first scratch tensor.
    power = Register("scratch", "power")
    first, second = Step(graph, sigmoid, None, _register), Step(graph, sigmoid, _register(sigmoid), _register)
    first.call("LogisticPower<kExpBits<float>>", power, first.source(sigmoid.operands[0]))
    second.call("LogisticOfPower<float>", second.target, (power, second.temporary(), second.temporary()))
    second.sources, second.keeps_source, steps[sigmoid] = [power], True, second
    return {
        "Prepare": [Step(graph, sigmoid, power, _register), *(steps[each] for each in early), first],
        "Compute": [steps[each] for each in nodes if each not in early],
    }


def _first_stage(nodes: Sequence[Node], results: Sequence[Node]) -> tuple[Node | None, list[Node]]:
    """A sigmoid, and the steps to its argument. Prepare hands over one tensor, so nothing else may need those."""
    all_uses = Counter([*results, *(operand for each in nodes for operand in reads(each))])
    for sigmoid in (each for each in nodes if each.action == "sigmoid"):
        needed = set(in_order(sigmoid.operands))
        early = [each for each in nodes if each in needed]
        uses = Counter(operand for each in (*early, sigmoid) for operand in reads(each))
        if all(uses[each] == all_uses[each] for each in early):
            return sigmoid, early
    return None, []
