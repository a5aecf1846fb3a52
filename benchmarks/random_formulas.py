"""Seeded random formulas, in which every term has a say in the result."""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_custom_ops._language.expression import Formula
from ms_custom_ops._language.parser import FUNCTIONS, parse_formula
from ms_custom_ops._language.primitives import ARITHMETIC, COMPARISONS
from ms_custom_ops._spec import Attribute

ATTRIBUTES = (Attribute("s", "float", 0.75), Attribute("n", "int", 2), Attribute("flag", "bool", True))
# Each {} is an operand. A seed names one of the first 20, so any 20 in a row have each function and operator.
FORMS = (
    *(f"({{}} {each} {{}})" for each in ARITHMETIC),
    *(f"{name}({', '.join(['{}'] * count)})" for name, count in FUNCTIONS.items() if name != "where"),
    *(f"where({{}} {each} {{}}, {{}}, {{}})" for each in COMPARISONS[:4]),
    *(f"({{}} * (1 + ((x > 0) {each} ({{}} < 1))))" for each in COMPARISONS[4:]),  # noise is never equal to anything
    "(-{})",
    "({} ** 3)",
    *(f"({{}} {each} {{}})" for each in ARITHMETIC),  # again, since real formulas are mostly these
    "({} ** 2)",
    "({} ** -2)",
    "(abs({}) ** 0.5)",
    "log(1 + abs({}))",
    "({} if flag else {})",
    "where(maximum({}, 0), {}, {})",
)
_LEAVES = ("x", "x", "x", "y", "y", "w", "s", "s", "n", "2", "0.5", "0.1", "1.702", "3")


def random_formula(seed: int) -> Formula:
    """Of 4 to 10 forms, and 1 to 3 inputs."""
    choices = random.Random(seed)
    for attempt in itertools.count():
        forms = [FORMS[seed % 20], *choices.choices(FORMS, k=choices.randint(3, 9))]
        choices.shuffle(forms)
        skeleton = "{}"
        for form in forms:
            parts = skeleton.split("{}")
            at = choices.randrange(1, len(parts))
            skeleton = "{}".join(parts[:at]) + form + "{}".join(parts[at:])
        leaves = choices.choices(_LEAVES, k=skeleton.count("{}"))
        if "x" in leaves and _is_lively(skeleton, leaves, attempt):
            break
    text = skeleton.format(*leaves)
    names = {*leaves, *(["flag"] if "flag" in text else [])}
    return parse_formula(text, [each for each in ATTRIBUTES if each.name in names])


def _is_lively(skeleton: str, leaves: Sequence[str], seed: int) -> bool:
    """Whether it is mostly finite, has a slope, and changes with each leaf."""
    x, y, w = np.random.default_rng(seed).standard_normal((3, 200)) * 4
    names = {name: getattr(np, name, None) for name in FUNCTIONS}
    names |= {"sigmoid": lambda v: 1 / (1 + np.exp(-v)), "x": x, "y": y, "w": w, "s": 0.75, "n": 2.0}
    code = compile(skeleton.format(*(f"leaves[{at}]" for at in range(len(leaves)))), "formula", "eval")
    values: list[Any] = [np.float64(names.get(leaf, leaf)) for leaf in leaves]

    def results(values: Sequence[Any]) -> np.ndarray:
        scopes = ({**names, "leaves": values, "flag": flag} for flag in (True, False))
        return np.array([np.broadcast_to(eval(code, scope), x.shape) for scope in scopes])

    def is_changed_by(moved: Sequence[Any]) -> bool:
        return bool(np.mean(np.abs(results(moved) - exact) > 1e-3 * np.abs(exact)) > 0.02)

    with np.errstate(all="ignore"):
        exact = results(values)
        return bool(np.mean(np.abs(exact) < 1e30, 1).min() > 0.4) and (
            is_changed_by([value * 1.01 if np.ndim(value) else value for value in values])
            and all(
                is_changed_by([*values[:at], value * 1.5 + 1, *values[at + 1 :]]) for at, value in enumerate(values)
            )
        )
