"""Decides, outside the graph, all that traced.py then does inside it. Its answers are tuples of constants."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import mindspore as ms

from ms_custom_ops._mindspore import aclnn, eager, onnx, primitives, updates
from ms_custom_ops._mindspore.arguments import checked_call, concrete_call, from_abstract, size_places
from ms_custom_ops._mindspore.gradients import Backward, Forms, Layout
from ms_custom_ops._runtime.call import Call, RunTimeSize, Tensor
from ms_custom_ops._runtime.implementation import BY_KEY


class Plan(NamedTuple):
    primitive: Any
    operands: tuple[tuple[str, Any], ...]  # the kind of each, and its value, or its place or places among the arguments
    results: Forms = ()  # only for pyfunc, whose primitive returns other ones
    updated: tuple[int, ...] = ()  # if any output is in place, for each the input that it is, or -1


class Planner:
    direct_backend = staticmethod(eager.direct_backend)

    def __init__(self, make_bprop: Callable[[Backward], Callable[..., Any]]) -> None:
        self._make_bprop = make_bprop
        self._serial_numbers = itertools.count()
        self._kernel_primitive = functools.lru_cache(1024)(self._new_kernel_primitive)
        self._in_graph = functools.lru_cache(1024)(self._new_in_graph)
        self._recorded = functools.lru_cache(1024)(self._new_recorded)
        self._golden_plan = functools.lru_cache(1024)(self._new_golden_plan)

    def plan_in_graph(self, *abstracts: Any) -> tuple[Any, ...]:
        key, backend, *arguments = map(from_abstract, abstracts)
        call = checked_call(key, backend, arguments)
        updates.require_parameters_in_graph(key, abstracts[2:])
        return tuple(_onnx_plan(call)) if onnx.is_exporting() else self._plan(call, is_eager=False)

    def plan_in_python(self, key: str, backend: str | None, *arguments: Any) -> tuple[Any, ...]:
        if eager.is_tracing():
            _require_traceable(key, arguments)
        plan = self._plan(concrete_call(key, backend, arguments), is_eager=True)
        if updates.updated_inputs(key):
            _require_updatable(key, arguments)
        return plan

    def run_directly(self, key: str, backend: str, arguments: Sequence[Any]) -> Any:
        if backend == eager.REPLAY:
            return eager.placeholders(key)
        if updates.updated_inputs(key):
            _require_updatable(key, arguments)
        try:
            return (
                self._run_on_tape(key, backend, arguments)
                if eager.is_recording()
                else eager.run(key, backend, arguments)
            )
        except TypeError:
            cast = eager.with_ambient_casts(key, arguments)
            if all(getattr(a, "dtype", None) == getattr(b, "dtype", None) for a, b in zip(cast, arguments)):
                raise
        return self.run_directly(key, backend, cast)

    def _run_on_tape(self, key: str, backend: str, arguments: Sequence[Any]) -> Any:
        call = concrete_call(key, backend, arguments)
        places, sizes = call.spec.tensor_places, tuple(each if isinstance(each, int) else None for each in call.inputs)
        backward = Backward(key, call.dtype, places, backend, call.attributes, len(call.spec.outputs) > 1)
        cell = self._recorded(backward, sizes, repr(call.attributes))
        return cell(*(arguments[at] for at in places))

    def _new_recorded(self, call: Backward, sizes: tuple[int | None, ...], _: str) -> eager.Recorded:
        forward = functools.partial(eager.run_on_tensors, call.key, call.backend, sizes + call.attributes)
        return eager.Recorded(forward, self._make_bprop(call))

    def _plan(self, call: Call, is_eager: bool) -> tuple[Any, ...]:
        if call.backend == "pyfunc":
            return tuple(self._golden_plan(call, repr(call.attributes)))
        has_scalar_output = () in call.output_shapes()
        layout = aclnn.layout(call.spec) if call.backend == "ascend" else primitives.cpu_layout(call)
        any_shape = dataclasses.replace(call, inputs=())
        path = primitives.library_path(call)
        primitive = self._kernel_primitive(any_shape, repr(call.attributes), layout, path, has_scalar_output)
        if is_eager and call.backend == "ascend" and (eager.is_tracing() or not aclnn.runs_eagerly(call.spec)):
            # A trace would miss the primitive's own call. And it takes a graph apart, which then cannot run again.
            in_graph = self._new_in_graph if eager.is_tracing() else self._in_graph
            primitive, layout = in_graph(any_shape, primitive), tuple(range(len(call.inputs)))
        return tuple(Plan(primitive, tuple(_operand(call, each) for each in layout), (), _updated(call)))

    # These get the attributes' repr only for the sake of their caches, to which -0.0 equals 0.0.
    def _new_kernel_primitive(self, call: Call, _: str, layout: Layout, path: str, has_scalar_output: bool) -> Any:
        bprop = self._bprop(call, layout, primitives.returns_tuple(call.spec), ())
        return self._finished(primitives.kernel_primitive(call, path, has_scalar_output, bprop), call.operator.key)

    def _new_in_graph(self, call: Call, primitive: Any) -> eager.Recorded:
        bprop = self._bprop(call, tuple(range(len(call.spec.inputs))), primitives.returns_tuple(call.spec), ())
        return eager.Recorded(aclnn.InGraph(primitive, call), bprop)

    def _new_golden_plan(self, call: Call, _: str) -> Plan:
        spec, shapes = call.spec, primitives.golden_shapes(call)
        dtypes = [primitives.mindspore_dtype(each.dtype(call.dtype)) for each in spec.inputs + spec.outputs]
        results = tuple(zip(shapes, dtypes[len(spec.inputs) :]))
        if all(0 in shape for shape in shapes):
            return Plan(False, (), results)
        inputs = tuple((call.shapes[at], dtypes[at]) for at in spec.tensor_places)
        bprop = self._bprop(call, spec.tensor_places, len(results) > 1, inputs + results + results)
        kinds = ["widened" if each.dtype(call.dtype) == "bfloat16" else "tensor" for each in spec.inputs]
        primitive = self._finished(primitives.golden_primitive(call, shapes, bprop), call.operator.key)
        return Plan(primitive, tuple((kinds[at], at) for at in spec.tensor_places), results, _updated(call))

    def _bprop(self, call: Call, layout: Layout, is_tuple: bool, forms: Forms) -> Callable[..., Any]:
        backward = Backward(call.operator.key, call.dtype, layout, call.backend, call.attributes, is_tuple, forms)
        return self._make_bprop(backward)

    def _finished(self, primitive: Any, key: str) -> Any:
        # Primitives with equal attributes would share one bprop.
        primitive.add_prim_attr("mco_serial_number", next(self._serial_numbers))
        if updates.updated_inputs(key):
            # A bprop that raised would be dropped unless a result is used, while this is always asked for.
            primitive.get_bprop = functools.partial(updates.refuse_gradient, key)
        return primitive


def _require_traceable(key: str, arguments: Sequence[Any]) -> None:
    spec = BY_KEY[key].spec
    for at in size_places(key):
        if isinstance(arguments[at], ms.Tensor):
            raise TypeError(
                f"{spec.name}: {spec.inputs[at].name} is a Tensor, which ms.jit(capture_mode='trace') would freeze; "
                "use another capture mode, or an int"
            )
    for at in updates.updated_inputs(key):
        raise TypeError(updates.refusal(key, at, "which ms.jit(capture_mode='trace') cannot do; use another mode"))


def _require_updatable(key: str, arguments: Sequence[Any]) -> None:
    if eager.is_recording():
        eager.stop_recording()
        updates.refuse_gradient(key)
    updates.require_parameters(key, arguments)


def _onnx_plan(call: Call) -> Plan:
    form = onnx.exportable_form(call)
    if call.backend == "pyfunc":
        primitives.golden_shapes(call)
    call.output_shapes()
    arguments = enumerate(call.inputs + call.attributes)
    operands: list[tuple[str, Any]]
    operands = [("tensor", at) if isinstance(x, Tensor) else ("constant", x) for at, x in arguments]
    for at, count in enumerate(call.spec.counts):
        if count == 0:
            operands.insert(at, ("constant", None))
    return Plan(form, tuple(operands))


def _operand(call: Call, place: int | tuple[int, ...]) -> tuple[str, Any]:
    if isinstance(place, tuple):
        return "list", place
    if place < 0:
        return "stand-in", aclnn.declared_dtypes(call)[~place]
    if place >= len(call.inputs):
        return "constant", call.attributes[place - len(call.inputs)]
    if isinstance(call.inputs[place], int):
        return "constant size", call.inputs[place]
    return "size" if call.inputs[place] is RunTimeSize else "tensor", place


def _updated(call: Call) -> tuple[int, ...]:
    places = call.spec.updated_places if updates.updated_inputs(call.operator.key) else ()
    return tuple(-1 if at is None else at for at in places)
