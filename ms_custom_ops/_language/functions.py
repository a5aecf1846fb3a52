"""Turns a numpy function into a Program: traces it, infers its types and axes, and cuts its arrays into parts."""

from __future__ import annotations

import functools
import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ms_custom_ops._language.axes import arrays_in, parts_of
from ms_custom_ops._language.expansions import BITWISE, COMPARING, EXPANSIONS, LOGICAL, saturated
from ms_custom_ops._language.expression import Graph, Node, in_order
from ms_custom_ops._language.parameters import Parameters, read_parameters
from ms_custom_ops._language.primitives import REDUCTIONS, Kind
from ms_custom_ops._language.program import FLOAT, INDEX, Note, Program, Tensor, Variant
from ms_custom_ops._language.tracer import Term, Trace, Traced
from ms_custom_ops._spec import Attribute
from ms_custom_ops._spec.model import RESERVED_NAMES

_MOST_OUTPUTS, _MOST_NODES = 8, 400
_MOVES = ("part", "concatenate", "lift", "drop")  # which change no element


def program_of(function: Callable[..., Any]) -> Program:
    parameters = read_parameters(function)
    leaves = {name: Term("input", (), name) for name in parameters.inputs}
    leaves |= {each.name: Term("attribute", (), each.name, True) for each in parameters.attributes}
    choices = itertools.product((True, False), repeat=len(parameters.switches))
    traces = {switches: _traced(function, parameters, leaves, switches) for switches in choices}
    terms = in_order(term for results in traces.values() for term in results)
    for name, leaf in leaves.items():
        if leaf not in terms and not (leaf.is_number and name in parameters.switches):
            raise ValueError(f"{function.__name__} does not use {name}")
    parts, types = parts_of(terms), _input_types(terms, parameters)
    # What would have the inputs' float type is float32 if no required input can say which that is.
    floats = {} if any(types[name] == FLOAT for name in types.keys() - parameters.switches) else {FLOAT: "float32"}
    types = {name: floats.get(each, each) for name, each in types.items()}
    inputs = {name: Tensor(name, types[name], parts[leaves[name]], name in parameters.switches) for name in types}
    lowering = _Lowering(terms, parts, inputs, parameters.attributes)
    forms = {tuple((lowering.type_of(each), parts[each]) for each in results) for results in traces.values()}
    if len(forms) > 1:
        raise ValueError(f"{function.__name__} must return the same kinds of arrays whatever it is given")
    names = _output_names(next(iter(traces.values())), list(leaves))
    places = {leaves[name]: at for at, name in enumerate(inputs)}
    return Program(
        summary=(inspect.getdoc(function) or f"The numpy function {function.__name__}").splitlines()[0],
        inputs=tuple(inputs.values()),
        outputs=tuple(
            Tensor(name, floats.get(type_, type_), count) for name, (type_, count) in zip(names, forms.pop())
        ),
        attributes=parameters.attributes,
        switches=parameters.switches,
        variants=[Variant(key, [lowering.nodes[each] for each in results]) for key, results in traces.items()],
        graph=lowering.graph,
        notes=lowering.notes,
        span_columns=_least(_column_spans(terms, traces.values(), parts, places)),
        span_rows=_least(_row_spans(traces, parameters, places)),
        is_elementwise=all(each.action in EXPANSIONS or not each.operands for each in terms),
        reduces=any(each.action in (*REDUCTIONS, "take") for each in terms),
        index_parts=min((parts[each.operands[0]] for each in terms if each.action == "take"), default=0),
    )


def _traced(
    function: Callable[..., Any], parameters: Parameters, leaves: Mapping[str, Term], switches: Sequence[bool]
) -> list[Term]:
    trace = Trace(parameters.inputs)
    arguments: dict[str, Any] = {name: Traced(trace, leaf) for name, leaf in leaves.items()}
    for name, is_on in zip(parameters.switches, switches):
        arguments[name] = (arguments[name] if is_on else None) if name in parameters.inputs else is_on
    positional = [arguments.pop(name) for name in parameters.positional]
    try:
        returned = function(*positional, **arguments)
    except (TypeError, AttributeError, AssertionError) as error:  # as Python and numpy say that a stand-in will not do
        raise trace.failure(error) from None
    trace.name_variables()
    results = list(returned) if isinstance(returned, (tuple, list)) else [returned]
    are_arrays = all(isinstance(each, Traced) and not each.term.is_number for each in results)
    if not are_arrays or not 1 <= len(results) <= _MOST_OUTPUTS:
        raise ValueError(
            f"{function.__name__} must return 1 to {_MOST_OUTPUTS} arrays that it computes from its inputs"
        )
    return [each.term for each in results]


def _input_types(terms: Sequence[Term], parameters: Parameters) -> dict[str, str]:
    """Unless it is annotated, what is used as a condition is bool, and what goes into an index is an integer."""

    def inputs_under(term: Term, passes: Callable[[Term], Sequence[Term]]) -> list[str]:
        return [each.detail for each in in_order([term], passes) if each.action == "input"]

    def into_a_value(term: Term) -> Sequence[Term]:
        is_arithmetic = term.action in (*EXPANSIONS, *_MOVES) and term.action not in (*COMPARING, "astype")
        return term.operands[term.action == "where" :] if is_arithmetic else ()

    types = dict.fromkeys(parameters.inputs, FLOAT)
    for term in terms:
        conditions = term.operands if term.action in (*BITWISE, *LOGICAL) else ()
        for each in term.operands[:1] if term.action == "where" else conditions:
            types |= dict.fromkeys(inputs_under(each, lambda x: x.operands if x.action in _MOVES else ()), "bool")
    for index in (term.operands[1] for term in terms if term.action == "take"):
        types |= dict.fromkeys(inputs_under(index, into_a_value), INDEX)
    types |= {name: dtype for name, dtype in parameters.inputs.items() if dtype}
    return types


class _Lowering:
    """Gives each term a node for each of its parts."""

    def __init__(
        self,
        terms: Sequence[Term],
        parts: Mapping[Term, int],
        inputs: Mapping[str, Tensor],
        attributes: Sequence[Attribute],
    ) -> None:
        self.graph, self.nodes, self.notes = Graph(), dict[Term, list[Node]](), dict[Node, Note]()
        self._parts, self._inputs, self._bools = parts, inputs, set[Term]()
        self._length = self.graph.leaf("length", "length", kind=Kind.WHOLE)
        self._kinds = {each.name: Kind.WHOLE if each.type == "int" else Kind.REAL for each in attributes}
        steps = (term for term in terms if term.action not in _MOVES)
        used = (each for term in steps for each in term.operands[: 1 if term.action == "take" else None])  # no index
        self._in_steps = set(in_order(used, lambda each: each.operands if each.action in _MOVES else ()))
        for term in terms:
            self._require_types(term)
            self._bools |= {term} if self._is_bool(term) else set()
            self.nodes[term] = self._lowered(term)
            self._note(term)
            if len(self.graph) > _MOST_NODES:
                raise term.refusal(f"the function has more than the limit of {_MOST_NODES} distinct terms")

    def type_of(self, result: Term) -> str:
        while result.action in _MOVES and len(set(map(self.type_of, result.operands))) == 1:
            result = result.operands[0]
        if result.action == "astype" and result.detail == "int64":
            raise result.refusal("an output cannot be int64, which not every SoC converts to; use np.int32")
        if result.action == "astype" and result.detail != "float64":
            return result.detail
        return "bool" if result in self._bools else FLOAT

    def _lowered(self, term: Term) -> list[Node]:
        graph, action, operands = self.graph, term.action, [self.nodes[each] for each in term.operands]
        if action == "astype" and "int" in term.detail and term in self._in_steps:  # an output's Store does this itself
            operands = [[saturated(graph, each, term.detail) for each in operands[0]]]
        if action in EXPANSIONS:
            count, details = max(map(len, operands)), [term.detail] if term.detail else []
            return [EXPANSIONS[action](graph, *(x[at % len(x)] for x in operands), *details) for at in range(count)]
        if action == "input":
            return self._inputs[term.detail].leaves(graph)
        if action == "attribute":
            return [graph.leaf(action, term.detail, kind=self._kinds[term.detail])]
        if action == "constant":
            return [graph.constant(term.detail)]
        if action == "length":
            count = self._parts[term.operands[0]]
            return [graph.apply("*", self._length, count) if count else graph.constant(1)]
        if action == "part":
            return operands[0][term.detail[0] * self._parts[term] :][: self._parts[term]]
        if action == "take":
            return [self._reduced("sum", self._chosen(operands[0], operands[1][0]))]
        return [self._reduced(action, operands[0])] if action in REDUCTIONS else [x for each in operands for x in each]

    def _reduced(self, action: str, parts: Sequence[Node]) -> Node:
        combine = {"sum": "+", "max": "maximum", "min": "minimum"}[action]
        return self.graph.apply(action, functools.reduce(functools.partial(self.graph.apply, combine), parts))

    def _chosen(self, parts: Sequence[Node], index: Node) -> list[Node]:
        """Zeros, but for the element at the index."""
        f, column = self.graph.apply, self.graph.leaf("column", "column", kind=Kind.WHOLE)
        width = f("*", self._length, len(parts))
        index = f("index", index, width)
        index = f("where", f("<", index, 0), f("+", index, width), index)
        places = [f("-", index, f("*", self._length, at)) if at else index for at in range(len(parts))]
        return [f("where", f("==", column, place), part, 0) for place, part in zip(places, parts)]

    def _is_bool(self, term: Term) -> bool:
        if term.action == "input":
            return self._inputs[term.detail].type == "bool"
        if term.action in ("constant", "astype"):
            return isinstance(term.detail, bool) or term.detail == "bool"
        if term.action in ("multiply", "minimum", "maximum", "absolute", "where", "max", "min", "take", *_MOVES):
            values = {"where": term.operands[1:], "take": term.operands[:1]}.get(term.action, term.operands)
            return self._bools.issuperset(values)
        return term.action in (*COMPARING, *BITWISE, *LOGICAL)

    def _require_types(self, term: Term) -> None:
        are_bools = self._bools.issuperset(term.operands)
        if term.action in BITWISE and not are_bools:
            raise term.refusal("& | ^ ~ take bools here; put each comparison in parentheses")
        if term.action in ("add", "subtract", "negative") and are_bools:
            raise term.refusal("numpy does not count with bools alone; write a | b, or a.astype(np.float32) + b")
        if term.action == "take" and self.nodes[term.operands[1]][0].kind == Kind.REAL:
            raise term.refusal("the index must be a whole number")
        for each in term.operands:
            if each.action == "astype" and each.detail == "float16" and term.action not in _MOVES:
                raise each.refusal("all steps are in float32, so only an output can be cast to float16")
            is_wide = self._parts.get(each, 0) > 0 and each.action == "input"
            if is_wide and self._inputs[each.detail].type in (INDEX, "int64"):
                raise term.refusal(
                    f"{each.detail} is int64, which needs to be one value a row; annotate it as np.int32"
                )

    def _note(self, term: Term) -> None:
        for node in in_order(self.nodes[term], lambda each: () if each in self.notes else each.operands):
            self.notes.setdefault(node, Note(term.line, ""))
        for node in self.nodes[term][: len(self.nodes[term]) == 1 and bool(term.name)]:
            self.notes[node] = Note(self.notes[node].line, self.notes[node].name or term.name)


def _output_names(results: Sequence[Term], parameters: Sequence[str]) -> list[str]:
    """The author's, where they can be."""
    taken, names = {name.lower() for name in (*parameters, *RESERVED_NAMES)}, []
    for result in results:
        own = [result.name] if re.fullmatch(r"[A-Za-z]\w{,40}", result.name, re.ASCII) else []
        choices = (*own, "y", "z", *(f"y{number}" for number in range(99)))
        names.append(next(name for name in choices if not {name.lower(), f"d{name.lower()}"} & taken))
        taken |= {names[-1].lower(), f"d{names[-1].lower()}"}
    return names


def _column_spans(
    terms: Sequence[Term], results: Iterable[Sequence[Term]], parts: Mapping[Term, int], places: Mapping[Term, int]
) -> Iterable[frozenset[int]]:
    """What is reduced, cut, joined or returned has a whole last axis, and so must some input that it is made of."""
    whole = [x for term in terms if term.action not in EXPANSIONS for x in term.operands]
    for term in (*whole, *itertools.chain(*results)):
        if parts[term] > 0:
            sources = in_order([term], lambda x: arrays_in(x) if x.action in EXPANSIONS else ())
            if not any(each.action in ("part", "concatenate") for each in sources):
                yield frozenset(places[each] for each in sources if each in places and parts[each] > 0)


def _row_spans(
    traces: Mapping[tuple[bool, ...], Sequence[Term]], parameters: Parameters, places: Mapping[Term, int]
) -> Iterable[frozenset[int]]:
    """Each result has all rows. That goes without saying if it is made of all inputs."""
    for switches, results in traces.items():
        absent = [name for name, is_on in zip(parameters.switches, switches) if not is_on and name in parameters.inputs]
        for result in results:
            sources = frozenset(places[each] for each in in_order([result], arrays_in) if each in places)
            if len(sources) < len(places) - len(absent):
                yield sources


def _least(sets: Iterable[frozenset[int]]) -> list[tuple[int, ...]]:
    """Without those that follow from another."""
    distinct = set(sets)
    return sorted(tuple(sorted(each)) for each in distinct if not any(other < each for other in distinct))
