"""Makes the ops.Custom for a checked call: aot for a compiled kernel, or pyfunc for the golden."""

from __future__ import annotations

import functools
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import ops
from mindspore._c_expression import MSContext
from mindspore._c_expression.typing import type_to_type_id
from mindspore.ops.signature import make_sig, sig_rw

from ms_custom_ops._base.dtypes import numpy_dtype, round_to, widen_bfloat16
from ms_custom_ops._base.targets import find_soc
from ms_custom_ops._mindspore.scratch import scratch_folder
from ms_custom_ops._mindspore.updates import updated_inputs
from ms_custom_ops._runtime.call import Call, RunTimeSize, Tensor
from ms_custom_ops._runtime.package import build_command, require_package
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.flat import output_counts
from ms_custom_ops._spec.model import Parameter, Shape
from ms_custom_ops._spec.values import attribute_words
from ms_custom_ops._toolchain.deployment import stable_twin
from ms_custom_ops._toolchain.recipes import aot_function


def mindspore_dtype(name: str) -> Any:
    return ms.bool_ if name == "bool" else getattr(ms, name)


def golden_dtype(name: str) -> str:
    """pyfunc has no bfloat16."""
    return "float32" if name == "bfloat16" else name


def library_path(call: Call) -> str:
    path = stable_twin(call.library.path)
    return str(_without_colon(path) if ":" in str(path) else path)


def kernel_primitive(call: Call, path: str, has_scalar_output: bool, bprop: Callable[..., Any]) -> ops.Custom:
    """Its callbacks are the library's InferShape and InferType, since those in Python fail for dynamic shapes."""
    spec = call.spec
    names = [each.dtype(call.dtype) for each in spec.outputs]
    # But InferType would turn a 0-d tensor into a Python number.
    types = _tensor_types(names)
    out_dtype = (lambda *_: types if returns_tuple(spec) else types[0]) if has_scalar_output else None
    primitive = (_aclnn_primitive if call.backend == "ascend" else _cpu_primitive)(call, path, out_dtype, bprop)
    words = _aclnn_words(call) if call.backend == "ascend" else call.words
    # On a device, PyNative mode runs a copy that was made in the constructor.
    for each in (primitive, getattr(primitive, "custom_pyboost", primitive)):
        each.add_prim_attr("output_types", [type_to_type_id(mindspore_dtype(name)) for name in names])
        if words:
            each.add_prim_attr("attribute_words", words)
    return primitive


def _aclnn_words(call: Call) -> list[int]:
    """Shape inference is shown the stand-ins too."""
    spec = call.spec.declared
    if spec is None or not spec.is_variadic:
        return call.words
    counts = tuple(max(count, 1) for count in call.spec.counts)
    return attribute_words(call.attributes, counts + output_counts(spec, counts))


def cpu_layout(call: Call) -> tuple[int, ...]:
    """The inputs, and then again those that are updated, by which the library tells a view from a Parameter."""
    return (*range(len(call.spec.inputs)), *updated_inputs(call.operator.key))


def _cpu_primitive(call: Call, path: str, out_dtype: Any, bprop: Callable[..., Any]) -> ops.Custom:
    spec = call.spec
    inputs = [replace(spec.inputs[place], name=f"input{at}") for at, place in enumerate(cpu_layout(call))]
    registration = _cpu_registration(call, inputs)
    primitive = ops.Custom(f"{path}:{aot_function(spec)}", None, out_dtype, "aot", bprop, registration)
    primitive.add_prim_attr("multi_output", returns_tuple(spec))
    for attribute in ("input_names", "pure_input_names"):  # MindSpore has put those of the function's first call
        primitive.add_prim_attr(attribute, [each.name for each in inputs])
    if updated_inputs(call.operator.key):
        # ops.Custom allocates every output. So the library asks for a placeholder, and writes to the input.
        primitive.add_prim_attr("updates_in_place", True)
        primitive.add_prim_attr("side_effect_mem", True)  # keeps it in a graph, and in its order
    return primitive


def returns_tuple(spec: Spec) -> bool:
    """One library serves lists of any length, and so a list of one is a tuple too."""
    outputs = (spec.declared or spec).outputs
    return len(outputs) > 1 or bool(outputs[0].list_of)


def _cpu_registration(call: Call, inputs: Sequence[Parameter]) -> Any:
    """A dtype that is missing here would be cast silently. MindSpore keeps the first under each name."""
    spec = call.spec
    info = ops.CustomRegOp("_".join(["Custom", *map(str, (*spec.counts, len(inputs)))])).target("CPU")
    for at, parameter in enumerate(inputs):
        info.input(at, parameter.name)
    for at, parameter in enumerate(spec.outputs):
        info.output(at, parameter.name)
    info.dtype_format(*((each.dtype(call.dtype), "DefaultFormat") for each in (*inputs, *spec.outputs)))
    return info.get_op_info()


def _aclnn_primitive(call: Call, path: str, out_dtype: Any, bprop: Callable[..., Any]) -> ops.Custom:
    """MindSpore reads its registration from the package. It takes the attributes after the inputs."""
    spec = call.spec.declared or call.spec
    soc = find_soc(MSContext.get_instance().get_ascend_soc_version(), "the card's SoC").name
    require_package(spec, soc)
    primitive = ops.Custom(f"{path}:aclnn{spec.type}", None, out_dtype, "aot", bprop)
    wanted = [each.dtype(call.dtype) for each in spec.inputs + spec.outputs]
    if wanted not in ([dtype for dtype, _ in column] for column in primitive.reg_info["dtype_format"]):
        if not all(map(find_soc(soc).has_dtype, wanted)):
            raise TypeError(f"{spec.name}: {soc} has no bfloat16; cast to float16 or float32")
        command = build_command(spec, soc, f" --dtype {call.dtype}")
        raise TypeError(f"{spec.name}: its package was built without {call.dtype}; run: {command}")
    return primitive


def golden_shapes(call: Call) -> tuple[Shape, ...]:
    spec = call.spec
    for parameter, each in zip(spec.inputs, call.inputs):
        if each is RunTimeSize or (isinstance(each, Tensor) and min(each.shape, default=0) < 0):
            raise ValueError(
                f"{spec.name}: in a graph, the pyfunc backend needs static shapes and a constant int for each size, "
                f"but {parameter.name} is known only at run time; use backend='cpu', or PyNative mode"
            )
    return tuple(call.output_shapes())


def golden_primitive(call: Call, shapes: tuple[Shape, ...], bprop: Callable[..., Any]) -> ops.Custom:
    """It takes the tensor inputs only. pyfunc cannot return 0-d tensors, so the results are flat."""
    spec = call.spec
    if any(0 in shape for shape in (*shapes, *(call.shapes[at] for at in spec.tensor_places))):
        raise ValueError(f"{spec.name}: the pyfunc backend takes empty tensors only if every result is empty")
    names = [each.dtype(call.dtype) for each in spec.outputs]

    def golden(*arrays: Any) -> Any:
        given = iter(arrays)
        inputs = [
            np.asarray(next(given), golden_dtype(each.dtype)) if isinstance(each, Tensor) else each
            for each in call.inputs
        ]
        results = call.operator.golden.results(inputs, call.attributes)
        if tuple(result.shape for result in results) != shapes:  # MindSpore would leave garbage in the rest
            raise ValueError(f"{spec.name}: the shapes of the golden's results must not depend on its inputs' values")
        rounded = [round_to(np.ma.filled(each, 0), numpy_dtype(name)) for each, name in zip(results, names)]
        return _one_or_all([widen_bfloat16(each).reshape(-1) for each in rounded])

    flat_shapes = _one_or_all([(int(np.prod(shape)),) for shape in shapes])
    dtypes = _one_or_all(_tensor_types([golden_dtype(name) for name in names]))
    primitive = ops.Custom(golden, lambda *_: flat_shapes, lambda *_: dtypes, "pyfunc", bprop)
    if updated := updated_inputs(call.operator.key):
        # So MindSpore refuses a view here. The assignment that follows would refuse it too, but write all the same.
        access = {at: sig_rw.RW_WRITE if at in updated else sig_rw.RW_READ for at in spec.tensor_places}
        primitive.set_signatures(tuple(make_sig(spec.inputs[at].name, rw) for at, rw in access.items()))
        primitive.add_prim_attr("side_effect_mem", True)
    return primitive.add_prim_attr("inputs_num", len(spec.tensor_places))


def _tensor_types(names: list[str]) -> tuple[Any, ...]:
    return tuple(ms.dtype.TensorType(mindspore_dtype(name)) for name in names)


def _one_or_all(items: Sequence[Any]) -> Any:
    return items[0] if len(items) == 1 else tuple(items)


@functools.cache
def _without_colon(path: Path) -> Path:
    """MindSpore cuts "library:function" at the first colon."""
    link = Path(tempfile.mkdtemp(dir=scratch_folder()), path.name)
    link.symlink_to(path)
    return link
