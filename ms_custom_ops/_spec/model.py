"""An op.yaml that has been read and found sound. docs/op-yaml.md describes the format."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Union

from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._spec.source_options import NO_OPTIONS, SourceOptions
from ms_custom_ops._spec.waivers import Waiver

TEMPLATE = "T"  # stands for whichever of the operator's dtypes a call has
SIZE = "size"  # a whole number that may change at run time, and that output shapes may depend on

# What a gradient may call besides operators, and with how many arguments.
HELPERS = {"scatter": 4, "sum_to": 2, "sum_along": 2}

# Arguments of every call, keys of a case, and arguments of every kernel.
RESERVED_NAMES = ("self", "out", "backend", "shape", "shapes", "workspace", "tiling")

Scalar = Union[bool, int, float]
Value = Union[Scalar, str, tuple[Scalar, ...]]  # of an attribute
Shape = tuple[int, ...]
Counts = tuple[int, ...]  # how many tensors a call gives for each input: 0 for None, or the length of a list


class Term(NamedTuple):
    """A size in a stated shape, or a condition on sizes."""

    action: str  # a symbol, min or max of two terms; number; or with a name: size, axes, sum or len
    operands: tuple[Any, ...]
    text: str


Pattern = tuple[Term, ...]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # a type variable such as TEMPLATE, SIZE or a dtype
    # With several variables, and in a CANN project, each combination of dtypes has a name. Here is its own for each.
    combinations: tuple[tuple[str, str], ...] = ()
    shape: Pattern | None = None
    is_optional: bool = False
    list_of: str | None = None  # a list has as many tensors as this input, which for an input is itself
    is_in_place: bool = False  # the output is the input of the same name, and not a changed copy of it
    is_zeroed: bool = False  # before the kernel starts
    is_partial: bool = False  # the kernel may leave some of it unwritten
    takes_stand_in: bool = False  # where it cannot be left out, a certain empty tensor means that it is absent
    least_number: float | None = None  # if a number may stand for it, as a tensor with no dimensions

    @property
    def takes_number(self) -> bool:
        return self.least_number is not None

    def dtype(self, template: str) -> str:
        """The tensor's dtype. A size travels as the shape of an empty int8 tensor."""
        if self.combinations:
            return dict(self.combinations)[template]
        return {TEMPLATE: template, SIZE: "int8"}.get(self.type, self.type)


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str  # int, float, bool or string
    default: Value | None  # None if it is required
    is_list: bool = False
    choices: tuple[Value, ...] = ()  # all that it may be, if that is stated
    takes_none: bool = False  # None stands for the default, as it does for the dim of MindSpore's topk


@dataclass(frozen=True)
class Tolerance:
    """A result passes within either bound. With neither, it has to be the golden's, bit for bit."""

    ulp: float = 0
    absolute: float = 0


@dataclass(frozen=True)
class Case:
    shapes: Mapping[str, Shape]  # of each tensor that it gives; those of a list are x[0], x[1] and so on
    values: Mapping[str, Any]  # of each size input, and of the attributes that it sets


class Step(NamedTuple):
    # + - * /, [] for an item, [None] for a new axis, [,] for a list, = for a constant, one of HELPERS, or an operator
    action: str
    operands: tuple[Any, ...]  # places among the values, or the constant


@dataclass(frozen=True)
class Gradient:
    """The values are the tensor inputs, the outputs, their gradients and the attributes. Each step adds one."""

    steps: tuple[Step, ...]
    results: Mapping[str, int]  # the place of the gradient of each input that has one
    texts: tuple[str, ...]  # how each value is written


class Launch(NamedTuple):
    """Of a kernel with no host code. cpu_runtime/entry/bare_kernel.cpp says what kinds, places and words are."""

    entry: str
    blocks: int
    kinds: str
    places: tuple[int, ...]
    words: tuple[int, ...]
    output_shapes: tuple[Shape, ...]
    workspace_bytes: int
    texts: tuple[str, ...]  # how the arguments were described


@dataclass(frozen=True, eq=False)
class Spec:
    folder: Path
    name: str
    summary: str
    type: str  # the operator's name in CANN
    kernel: Path
    hosts: tuple[Path, ...]
    golden: Path | None
    dtypes: tuple[str, ...]
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: tuple[Attribute, ...]
    gradient: Gradient | None
    tolerances: Mapping[str, Tolerance]
    cases: tuple[Case, ...]
    extra_dtypes: tuple[str, ...] = ()  # those of the dtypes that commands leave out unless asked
    computed_in: str | None = None  # the kernel rounds each step of the golden to this
    tiling_source: str | None = None  # for a CANN project, what its build would declare for the kernel
    socs: tuple[str, ...] = ()  # for a CANN project, the names that it gives to AddConfig
    stated_entry: str = ""  # for a CANN project, where the kernel's function is not named after the type
    requirements: tuple[Term, ...] = ()  # of the sizes in its stated shapes
    needed_calls: tuple[str, ...] = ()  # of Ascend C, which not every SoC has
    options: SourceOptions = NO_OPTIONS
    own_waivers: tuple[Waiver, ...] = ()  # from its op.yaml
    launch: Launch | None = None
    # In a flat spec (flat.py) every input and output is one tensor. These say what it was made from.
    declared: Spec | None = None
    counts: Counts = ()

    def tolerance(self, output: Parameter, template: str) -> Tolerance:
        """That of its own dtype. A float output for whose dtype none is listed has that of the call's."""
        dtype = output.dtype(template)
        if dtype in self.tolerances or not DTYPES[dtype].is_float:
            return self.tolerances.get(dtype, Tolerance())
        return self.tolerances.get(template.partition("+")[0], Tolerance())

    @property
    def waivers(self) -> tuple[Waiver, ...]:
        return tuple(dict.fromkeys(self.own_waivers + self.options.waivers))

    @property
    def is_variadic(self) -> bool:
        """Whether calls may differ in their number of tensors."""
        return any(each.is_optional or each.list_of for each in self.inputs)

    @property
    def states_shapes(self) -> bool:
        """Those of all its outputs, so that Python can infer them."""
        return bool(self.outputs) and all(each.shape is not None or each.is_in_place for each in self.outputs)

    @property
    def updated_places(self) -> tuple[int | None, ...]:
        """For each output, the input that it updates in place."""
        names = [each.name for each in self.inputs]
        return tuple(names.index(each.name) if each.is_in_place else None for each in self.outputs)

    @property
    def is_project(self) -> bool:
        return self.tiling_source is not None

    @property
    def is_foreign(self) -> bool:
        """Written for CANN alone, and so tiled for a SoC, with nothing said of the values that it takes."""
        return self.is_project or self.launch is not None

    @property
    def project(self) -> Path | None:
        """The folder with op_host and op_kernel. `folder` is that of its op.yaml, if one points there."""
        return (
            next(each.parent for each in self.kernel.parents if each.name == "op_kernel") if self.is_project else None
        )

    @property
    def usual_dtypes(self) -> tuple[str, ...]:
        return tuple(dtype for dtype in self.dtypes if dtype not in self.extra_dtypes)

    @property
    def tensor_places(self) -> tuple[int, ...]:
        """Which of the inputs are tensors, and not sizes."""
        return tuple(at for at, each in enumerate(self.inputs) if each.type != SIZE)

    @property
    def entry(self) -> str:
        return self.stated_entry or entry_of(self.type)


def entry_of(type_: str) -> str:
    """The kernel's function, which CANN names after the type: CustomTopK gives custom_top_k."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", type_).lower()


def python_name(name: str) -> str:
    """What a call, a golden and a formula write for it: lambda_ for lambda."""
    return f"{name}_" if keyword.iskeyword(name) or name in ("self", "out", "backend") else name
