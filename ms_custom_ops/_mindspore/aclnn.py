"""How ops.Custom takes the arguments of an aclnn function, and what it cannot take."""

from __future__ import annotations

from typing import Any

import mindspore as ms
from mindspore import nn, ops

from ms_custom_ops._mindspore.gradients import Layout
from ms_custom_ops._mindspore.primitives import mindspore_dtype
from ms_custom_ops._runtime.call import Call
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.flat import nested

STAND_IN_SHAPE = (0,) * 8  # as in op_impl/common/optional.h


def layout(flat: Spec) -> Layout:
    """The inputs as they are declared, with a tuple for a list, and ~at for a stand-in. Then the attributes."""
    spec, count = flat.declared or flat, len(flat.inputs)
    inputs = nested(spec.inputs, flat.counts or (1,) * count, range(count))
    for at, parameter in enumerate(spec.inputs):
        if inputs[at] is None and parameter.takes_stand_in:
            inputs[at] = ~at
        elif inputs[at] is None:  # it takes None, and then fails on the null pointer that it has made of it
            raise _refusal(spec, f"leave out the optional input {parameter.name}")
    for output in spec.outputs:
        if output.is_in_place:  # the function has no argument for it, and MindSpore passes one for every output
            raise _refusal(spec, f"update {output.name} in place")
        if output.list_of and len(spec.outputs) > 1:
            raise _refusal(spec, f"return the list {output.name} beside other outputs")
    attributes = range(count, count + len(spec.attributes))
    return (*(tuple(each) if isinstance(each, list) else each for each in inputs), *attributes)


def declared_dtypes(call: Call) -> tuple[Any, ...]:
    """Of the inputs, whether they are given or not."""
    return tuple(mindspore_dtype(each.dtype(call.dtype)) for each in (call.spec.declared or call.spec).inputs)


def stand_in(dtype: Any) -> ms.Tensor:
    return ops.zeros(STAND_IN_SHAPE, dtype)


def runs_eagerly(flat: Spec) -> bool:
    """In PyNative mode it takes only tensors. And it gives the bprop several outputs in a form of its own."""
    return not (flat.attributes or flat.declared or len(flat.outputs) > 1)


class InGraph(nn.Cell):
    """A graph of one primitive, on the flat inputs. It is compiled once more if shapes change, and then takes any."""

    def __init__(self, primitive: Any, call: Call) -> None:
        super().__init__(auto_prefix=False)
        self.primitive, self.operands = primitive, layout(call.spec)
        self.attributes, self.dtypes = call.attributes, declared_dtypes(call)

    @ms.jit(dynamic=1)
    def construct(self, *inputs: ms.Tensor) -> Any:
        values = inputs + self.attributes
        given: tuple[Any, ...] = ()
        for place in self.operands:
            if isinstance(place, tuple):
                given += (values[place[0] : place[-1] + 1],)
            else:
                given += (stand_in(self.dtypes[-1 - place]) if place < 0 else values[place],)
        return self.primitive(*given)


def _refusal(spec: Spec, action: str) -> ValueError:
    return ValueError(f"{spec.name}: on the ascend backend, MindSpore's ops.Custom cannot {action}")
