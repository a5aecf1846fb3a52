"""Prints steps as C++."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

from ms_custom_ops._language.expression import Node
from ms_custom_ops._language.steps import Register, Scalar, Slot, Step

# The keywords of C++ that Python allows as names, macros, and what the generated code itself uses.
_TAKEN = """
    alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t co_await co_return
    co_yield compl concept const const_cast consteval constexpr constinit decltype default delete do double dynamic_cast
    enum explicit export extern false float friend goto inline int long mutable namespace new noexcept not_eq nullptr
    operator or_eq private protected public register reinterpret_cast requires short signed sizeof static static_assert
    static_cast struct switch template this thread_local throw true typedef typeid typename union unsigned using virtual
    void volatile wchar_t xor xor_eq errno likely unlikely stderr stdin stdout linux unix half bfloat16_t int32_t
    int8_t uint8_t int64_t uint32_t count elements kernels length op plan rows tile views
"""


def cpp_name(name: str) -> str:
    """Ascend C's own names, and its macros, start with a capital."""
    is_taken = name.rstrip("_") in _TAKEN.split() or name[0].isupper() or (name[:1] == "k" and name[1:2].isupper())
    return f"{name}_" if is_taken else name


def as_comment(text: str) -> str:
    """Users' text, as one line that neither C++ nor a Python docstring reads anything into."""
    return " ".join(text.encode("ascii", "replace").decode().replace("\\", " ").replace('"', "'").split())


class Printer:
    """Of one function's body."""

    def __init__(self, name_of: Callable[[Register | Slot], str], prefix: str, scalars: dict[Node, str]) -> None:
        """`scalars` are the names that the operator's functions share for what the scalar unit computes."""
        self.lines: list[str] = []
        self.used: dict[Register, None] = {}
        self._name_of, self._prefix, self._scalars, self._declared = name_of, prefix, scalars, set[Node]()

    def print(self, steps: Iterable[Step]) -> Printer:
        for function, arguments in (statement for step in steps for statement in step.statements):
            texts = list(map(self._text, arguments))
            if function != "Adds" or texts[1:3] != [texts[0], "-0.0f"]:  # a copy onto itself
                self.lines.append(f"{function}({', '.join(texts)});")
        return self

    def _text(self, argument: Any) -> str:
        if isinstance(argument, Scalar):
            return f"-{self._scalar(argument.node, True)}" if argument.is_negated else self._scalar(argument.node)
        if isinstance(argument, Register):
            self.used[argument] = None
        if isinstance(argument, (Register, Slot)):
            return self._name_of(argument)
        return f"{{{', '.join(map(self._text, argument))}}}" if isinstance(argument, tuple) else argument

    def _scalar(self, node: Node, is_nested: bool = False) -> str:
        if node.action == "constant":
            text = _literal(float(node.label))
            return f"({text})" if is_nested and text.startswith("-") else text
        if not node.operands:
            return node.label if node.action == "length" else cpp_name(node.label)
        if node not in self._declared:  # named, so that one that is used again does not double the text
            operands = [self._scalar(each, is_nested=True) for each in node.operands]
            name = self._scalars.setdefault(node, f"{self._prefix}{len(self._scalars)}_value")
            value = f"-{operands[0]}" if node.action == "neg" else f" {node.action} ".join(operands)
            self.lines.append(f"const float {name} = {value};")
            self._declared.add(node)
        return self._scalars[node]


def _literal(value: float) -> str:
    if math.isnan(value):
        return '__builtin_nanf("")'
    if math.isinf(value):
        return "kHighest" if value > 0 else "kLowest"
    return f"{value!r}f" if abs(value) >= 1e-45 else f"{value * 0}f"
