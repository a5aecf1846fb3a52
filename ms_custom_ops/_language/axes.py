"""Works out, from its uses alone, what last axis each array of a traced function has.

All that is said of the other axes is that they broadcast.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from ms_custom_ops._language.expansions import EXPANSIONS
from ms_custom_ops._language.expression import in_order
from ms_custom_ops._language.primitives import REDUCTIONS
from ms_custom_ops._language.program import NO_AXIS, ONE
from ms_custom_ops._language.tracer import MOST_PARTS, Term


def arrays_in(term: Term) -> list[Term]:
    return [each for each in term.operands if not each.is_number]


def parts_of(terms: Sequence[Term]) -> dict[Term, int]:
    """For each array NO_AXIS, ONE, or how many parts its last axis has. All parts are equally long."""
    parts = dict.fromkeys(_without_axis(terms), NO_AXIS)
    for index in (term.operands[1] for term in terms if term.action == "take"):
        parts |= dict.fromkeys(_inputs_through_elementwise(index), ONE)
    for term in (each for each in terms if each not in parts):
        is_elementwise = term.action in EXPANSIONS and not term.is_number
        if term.action in (*REDUCTIONS, "take", "lift") or (is_elementwise and set(arrays_in(term)) <= parts.keys()):
            parts[term] = ONE
    for term in terms:
        _require_fitting_operands(term, [each not in parts for each in term.operands])
    return parts | _widths([each for each in terms if each not in parts and not each.is_number])


class _Groups:
    """Of terms that have something in common."""

    def __init__(self) -> None:
        self._parents: dict[Term, Term] = {}

    def __getitem__(self, term: Term) -> Term:
        while term in self._parents:
            term = self._parents[term]
        return term

    def join(self, term: Term, other: Term) -> None:
        if self[term] is not self[other]:
            self._parents[self[term]] = self[other]


def _without_axis(terms: Sequence[Term]) -> list[Term]:
    groups, has_axis = _Groups(), dict[Term, bool]()
    for term in terms:
        if term.action in EXPANSIONS:
            known = {has_axis[groups[each]] for each in arrays_in(term) if groups[each] in has_axis}
            if len(known) > 1:
                raise term.refusal(
                    "one operand has a last axis and another has none, so that numpy would line up different axes; "
                    "reduce with keepdims=True, or write v[..., None]"
                )
            for each in arrays_in(term):
                groups.join(term, each)
            if known:
                has_axis[groups[term]] = known.pop()
        elif term.operands:
            has_axis[term] = term.action != "drop"
            for each in term.operands:
                if has_axis.setdefault(groups[each], term.action != "lift") == (term.action == "lift"):
                    raise term.refusal(
                        "this array has a last axis already, and fuse works along only one"
                        if term.action == "lift"
                        else "this array has one value for each row, and fuse does not work across rows; "
                        "do that outside the function"
                    )
    return [each for each in terms if not each.is_number and not has_axis.get(groups[each], True)]


def _inputs_through_elementwise(term: Term) -> list[Term]:
    found = in_order([term], lambda each: each.operands if each.action in EXPANSIONS else ())
    return [each for each in found if each.action == "input"]


def _require_fitting_operands(term: Term, are_wide: Sequence[bool]) -> None:
    if term.action == "drop" and are_wide[0]:
        raise term.refusal("[..., 0] only takes away a last axis of 1; np.take_along_axis picks an element of a row")
    if term.action == "take" and are_wide[1]:
        raise term.refusal("take_along_axis takes one index a row, as in labels[..., None]")
    rows = are_wide[:1] if term.action == "take" else are_wide
    if term.action in (*REDUCTIONS, "take", "part", "concatenate") and not all(rows):
        raise term.refusal("this needs whole rows, and has an array with one value for each row")


def _widths(terms: Sequence[Term]) -> dict[Term, int]:
    """Arrays that nothing relates are taken to be equally wide."""
    groups, wide, widths = _Groups(), set(terms), dict[Term, Fraction]()
    for term in terms:
        for each in wide.intersection(term.operands) if term.action in EXPANSIONS else ():
            groups.join(term, each)
    relations = [each for each in terms if each.action in ("part", "concatenate")]

    def settle(term: Term, width: Fraction, cause: Term) -> None:
        if widths.setdefault(groups[term], width) != width:
            raise cause.refusal("the result meets an array whose last axis has another length")

    def follow(term: Term) -> None:
        own, known = widths.get(groups[term]), [widths[groups[x]] for x in term.operands if groups[x] in widths]
        if term.action == "part":
            if known:
                settle(term, known[0] / term.detail[1], term)
            elif own:
                settle(term.operands[0], own * term.detail[1], term)
        elif len(known) == len(term.operands):
            settle(term, sum(known, Fraction()), term)
        elif own or known:
            share = (own - sum(known)) / (len(term.operands) - len(known)) if own else known[0]
            if share <= 0:
                raise term.refusal("the result meets an array whose last axis has another length")
            widths.update({groups[each]: share for each in term.operands if groups[each] not in widths})

    for seed in terms:
        count = len(widths)
        widths.setdefault(groups[seed], Fraction(1))
        while count < len(widths):
            count = len(widths)
            for term in relations:
                follow(term)
    scale = math.lcm(*(each.denominator for each in widths.values()))
    parts = {term: int(widths[groups[term]] * scale) for term in terms}
    if max(parts.values(), default=0) > MOST_PARTS:
        raise relations[-1].refusal(f"a last axis would be cut into more than the limit of {MOST_PARTS} parts")
    return parts
