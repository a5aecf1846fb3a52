"""Infers a call's shapes from those that op.yaml states. op_impl/common/shapes.h does the same for host code.

The sizes are whole numbers, or PyTorch's symbols for them.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ms_custom_ops._spec.flat import item_of
from ms_custom_ops._spec.model import SIZE, Parameter, Spec, Term, Value, python_name
from ms_custom_ops._spec.patterns import is_by_item, is_unknown, leaves, text_of

_FUNCTIONS: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv, "%": operator.mod,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
    "min": min, "max": max,
}  # fmt: skip


class Name(NamedTuple):
    """What has one value in a call."""

    action: str  # size, axes or len
    text: str
    item: int = 0  # of the list, for a name that ends in _i


def stated_shapes(spec: Spec, inputs: Sequence[Any], attributes: Sequence[Value]) -> list[tuple[Any, ...] | None]:
    """Those of a flat spec's outputs, or None where none is stated. `inputs` has a shape, or a size, for each."""
    solver = Solver(spec, inputs, attributes)
    tensors = [(each, tuple(shape)) for each, shape in zip(spec.inputs, inputs) if each.type != SIZE]
    stated = [(each, shape) for each, shape in tensors if each.shape is not None]
    try:
        for parameter, shape in stated:
            solver.match(parameter, shape, computes=False)
        for requirement in spec.requirements:
            solver.require(requirement)
        for parameter, shape in stated:
            solver.match(parameter, shape, computes=True)
        by_name = {each.name: shape for each, shape in tensors}
        return [by_name[each.name] if each.is_in_place else solver.shape_of(each) for each in spec.outputs]
    except ValueError as error:
        raise ValueError(plain_mismatch(spec, inputs) or f"{spec.name}: {error}") from None


def plain_mismatch(spec: Spec, shapes: Sequence[Any]) -> str | None:
    """The commonest one, in words that need no op.yaml: an input of [...] against a first of [...] or [..., n]."""
    first, pattern = spec.inputs[0], spec.inputs[0].shape or ()
    if [term.action for term in pattern] not in (["axes"], ["axes", "size"]) or len(shapes[0]) < len(pattern) - 1:
        return None
    wanted = tuple(shapes[0])[: len(shapes[0]) + 1 - len(pattern)]
    reason = f"like {first.name}" if len(pattern) == 1 else f"with one value for each row of {first.name}"
    for each, shape in zip(spec.inputs, shapes):
        is_alike = each.shape == pattern[:1] and not is_by_item(pattern[0].operands[0])
        if is_alike and tuple(shape) != wanted and not (each.takes_number and tuple(shape) == ()):
            other = ", or be one number" * each.takes_number
            return f"{spec.name}: {each.name} has shape {tuple(shape)}, but must have {wanted}, {reason}{other}"
    return None


class Solver:
    """Gives names their values from the shapes that it is shown, and computes other shapes from them."""

    def __init__(self, spec: Spec, inputs: Sequence[Any], attributes: Sequence[Value]) -> None:
        given = [(each.name, size) for each, size in zip(spec.inputs, inputs) if each.type == SIZE]
        given += [(each.name, value) for each, value in zip(spec.attributes, attributes) if type(value) is int]
        self._values: dict[Name, Any] = {Name("size", python_name(name)): each for name, each in given}
        for each, count in zip(spec.declared.inputs if spec.declared else (), spec.counts):
            self._values[Name("len", python_name(each.name))] = count

    def match(self, parameter: Parameter, shape: tuple[Any, ...], computes: bool) -> None:
        """Names that stand alone get their values first. Only then can the other terms be computed."""
        if parameter.takes_number and shape == ():
            return
        pattern, item = parameter.shape or (), item_of(parameter.name)
        start = next((at for at, term in enumerate(pattern) if term.action == "axes"), None)
        extra = len(shape) - len(pattern)
        fits = extra == 0 if start is None else extra >= -1
        sizes = (
            shape if start is None else (*shape[:start], shape[start : start + extra + 1], *shape[start + extra + 1 :])
        )
        known = self._known(pattern, item)
        for term, size in zip(pattern if fits else (), sizes):
            if is_unknown(term):
                fits = fits and self._values.setdefault(self._key(term, item), size) == size
            elif computes:
                fits = fits and self._value(term, item) == size
        if not fits:
            raise ValueError(f"{parameter.name} has shape {shape}, but must have {text_of(pattern)}{known}")

    def assume(self, parameter: Parameter, size_of: Callable[[Name], Any]) -> None:
        """Instead of a shape to match, asks for each name that has no value yet."""
        for term in filter(is_unknown, parameter.shape or ()):
            if (name := self._key(term, item_of(parameter.name))) not in self._values:
                self._values[name] = size_of(name)

    def known(self) -> dict[Name, Any]:
        return dict(self._values)

    def determines(self, parameter: Parameter) -> bool:
        names = (self._key(term, item_of(parameter.name)) for term in leaves(parameter.shape or ()))
        return parameter.shape is not None and all(name in self._values for name in names)

    def require(self, requirement: Term) -> None:
        if not self._value(requirement, 0):
            raise ValueError(f"{requirement.text} must hold{self._known([requirement], 0)}")

    def shape_of(self, parameter: Parameter) -> tuple[Any, ...] | None:
        if parameter.shape is None:
            return None
        shape: list[Any] = []
        for term in parameter.shape:
            value = self._value(term, item_of(parameter.name))
            if term.action != "axes" and value < 0:
                raise ValueError(f"{term.text} is negative{self._known([term], item_of(parameter.name))}")
            shape += value if term.action == "axes" else [value]
        return tuple(shape)

    def _value(self, term: Term, item: int) -> Any:
        if term.action == "number":
            return term.operands[0]
        if term.action == "sum":
            return sum(value for key, value in self._values.items() if key[:2] == ("size", term.operands[0]))
        if term.action not in _FUNCTIONS:
            if self._key(term, item) not in self._values:
                raise ValueError(f"{term.text} has no value for item {item}; the lists must be equally long")
            return self._values[self._key(term, item)]
        first, second = (self._value(each, item) for each in term.operands)
        if term.action in ("//", "%") and second == 0:
            raise ValueError(f"{term.text} divides by 0{self._known([term], item)}")
        return _FUNCTIONS[term.action](first, second)

    def _known(self, terms: Sequence[Term], item: int) -> str:
        values = {term.text: self._values.get(self._key(term, item)) for term in leaves(terms)}
        texts = [f"{text} = {value}" for text, value in values.items() if value is not None]
        return f", where {', '.join(texts)}" if texts else ""

    @staticmethod
    def _key(term: Term, item: int) -> Name:
        return Name(term.action, term.operands[0], item if is_by_item(term.operands[0]) else 0)
