"""All that an OpDef can say, read and written, and the op.yaml that points at a project. Nothing runs on an NPU."""

import dataclasses
import pickle
import shutil

import numpy as np
import pytest
from support import ROOT, edit, run_cli

import ms_custom_ops as mco
from ms_custom_ops._runtime.project import find_operator
from ms_custom_ops._spec import Attribute, Parameter, read_spec
from ms_custom_ops._toolchain.sources import with_headers_renamed
from ms_custom_ops._tools.ascend.project import write_project

INTERFACES, SCALE, HYPOT = (ROOT / "tests/operators" / each for each in ("interfaces", "project", "project_hypot"))
X, BIAS, COUNTS = np.float32([[1, 2], [3, 4]]), np.float32([10, 20]), np.int32([100, 200])
DECLARATION = "namespace ge { static graphStatus InferDataType(gert::InferDataTypeContext*); }\n"
thorough = pytest.mark.thorough


def written(name, folder, **changes):
    """Only a device calls InferDataType, so here tiling does. It fails for another type than the OpDef's."""
    spec = dataclasses.replace(read_spec(INTERFACES / name), **changes)
    write_project(folder, {spec: spec.dtypes}, "ascend910b")
    host, head = folder / f"op_host/{name}.cpp", "TilingFunc(gert::TilingContext* context) {"
    edit(host, "namespace optiling {", DECLARATION + "namespace optiling {")
    edit(
        host, head, head + "gert::InferDataTypeContext types(context->call()); if (ge::InferDataType(&types)) return 1;"
    )
    return folder


def pointer(folder, project, text=""):
    folder.mkdir(exist_ok=True)
    (folder / "op.yaml").write_text(f"version: 2\nproject: {project}\n{text}")
    return folder


def declaring(tmp_path, statements):
    """The spec of a project that has an OpDef and nothing else."""
    for folder in ("op_host", "op_kernel"):
        (tmp_path / folder).mkdir()
    (tmp_path / "op_kernel/f.cpp").touch()
    (tmp_path / "op_host/f.cpp").write_text(
        '#include "register/op_def_registry.h"\nusing namespace ge;\n'
        f"namespace ops {{ struct F : OpDef {{ F(const char* name) : OpDef(name) {{ {statements} }} }}; OP_ADD(F); }}"
    )
    return find_operator(tmp_path)


def test_an_optional_input_and_every_kind_of_attribute(tmp_path):
    blend = mco.load(written("blend", tmp_path)).numpy
    assert blend(X, BIAS, COUNTS).tolist() == [[112.5, 124.5], [216.5, 228.5]]
    assert blend(X, None, COUNTS).tolist() == blend(X, counts=COUNTS).tolist() == [[102.5, 104.5], [206.5, 208.5]]
    y = blend(X, None, COUNTS, lambda_=3, mode="subtract", fractions=[0.25, 1], wholes=[4, 6], truths=[True, False])
    np.testing.assert_array_equal(y, X * 3 - 12.25 + COUNTS[:, None])
    with pytest.raises(ValueError, match=r"bias has shape \(1,\), but must have \[n\], where n = 2"):
        blend(X, BIAS[:1], COUNTS)


def test_lists(tmp_path):
    joined, scaled = mco.load(written("join", tmp_path)).numpy([X[0], X[0, :0], BIAS], scale=3)
    assert (joined.tolist(), [each.tolist() for each in scaled]) == ([1, 2, 10, 20], [[3, 6], [], [30, 60]])


@thorough
def test_zeros_and_an_output_in_place(tmp_path):
    project, table = written("store", tmp_path), X.copy()
    assert "SetNeedAtomic(true)" in (project / "op_host/store.cpp").read_text()
    out = tuple(np.full(shape, 7, dtype) for shape, dtype in (((2, 2), "f4"), (2, "i4"), (2, "f4")))
    changed, hits, _ = mco.load(project).numpy(table, BIAS, at=1, out=out)
    assert (table.tolist(), changed.tolist(), hits.tolist()) == (X.tolist(), [[1, 2], [13, 24]], [0, 1])
    assert mco.load(project, in_place=True).numpy(table, BIAS)[0] is table
    assert table.tolist() == [[11, 22], [3, 4]]


@thorough
@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("blend", ""),
        ("join", ""),
        ("scale_each", ""),
        ("store", "in_place: true\noutputs: {positive: {partial: true}}"),
    ],
)
def test_a_written_project_passes_its_operators_check(name, keys, tmp_path):
    """With the cases, the golden and the gradient of the op.yaml that it was written from."""
    own = (INTERFACES / name / "op.yaml").read_text()
    testing = own[min(own.index(key) for key in ("gradient:", "tolerance:") if key in own) :]
    cases = {
        "blend": "[{shapes: {x: [3, 5], bias: [5], counts: [3]}}, {shapes: {x: [2, 7], bias: null, counts: [2]}}]",
        "store": "[{shapes: {table: [3, 5], row: [5]}, at: 1}]",
    }
    if name in cases:  # a project states no shapes, so these give them all
        testing = f"{testing[: testing.index('cases:')]}cases: {cases[name]}\n"
    pointer(written(name, tmp_path / name), ".", f"golden: {INTERFACES / name / 'golden.py'}\n{keys}\n{testing}")
    report = mco.check(tmp_path / name)
    assert ("agrees with finite differences" in report) == ("gradient:" in own)


def test_defaults_come_back_as_they_were_written(tmp_path):
    attributes = (
        Attribute("text", "string", '"); OP_ADD(G); /* \\ ??/ \n\t$type %s 中7'),
        Attribute("empty", "string", ""),
        Attribute("needed", "string", None),
        Attribute("from", "int", (2**63 - 1, -(2**63) + 1), is_list=True),
        Attribute("reals", "float", (0.5, 2.0**-140, 2.0**100, -np.inf), is_list=True),
        Attribute("truths", "bool", (True, False), is_list=True),
        Attribute("none", "int", (), is_list=True),
    )
    read = find_operator(written("scale_each", tmp_path, attributes=attributes)).attributes
    reals = dataclasses.replace(read[4], default=tuple(np.float32(read[4].default).tolist()))
    assert (*read[:4], reals, *read[5:]) == attributes


@thorough
def test_zeros_of_a_type_that_a_plain_0_does_not_cover(tmp_path):
    project = written("store", tmp_path, outputs=(Parameter("y", "bfloat16", shape=(), is_zeroed=True),))
    assert "InitValue(std::vector<ScalarVar>{{ScalarType::INT16, 0}})" in (project / "op_host/store.cpp").read_text()
    assert find_operator(project).outputs[0].is_zeroed


def test_only_the_names_of_headers_change(tmp_path):
    text = b'#include <vector>\r\n/* a */ # inc\\\r\nlude /* b */ %s // "a.h"\r\n/*\n#include "a.h"\n*/\r#include %s'
    (tmp_path / "a.h").touch()
    (tmp_path / "f.cpp").write_bytes(text % (b'"a.h"', b"<a\\\n.h>"))
    renamed = with_headers_renamed(tmp_path / "f.cpp", [tmp_path], lambda header: f"new_{header.name}")
    assert renamed == text % (b'"new_a.h"', b'\\\n"new_a.h"')


def test_lists_of_types_and_the_socs(tmp_path):
    spec = declaring(
        tmp_path,
        """Input("x").DataType({DT_FLOAT});
        Input("in").DataTypeList({DT_INT32, DT_INT64}).ParamType(OPTIONAL);
        Output("y").Follow("in", FollowType::DTYPE).InitValue({{ScalarType::INT16, 0}, {ScalarType::FLOAT32, 0.0}});
        OpAICoreConfig small, large;
        small.Input("x").DataType({DT_INT8});
        large.Input("x").DataType({DT_FLOAT16, DT_BF16});
        AICore().AddConfig("ascend310p", small).AddConfig("ascend910b", large);""",
    )
    assert spec.socs == ("ascend310p", "ascend910b")
    assert spec.dtypes == ("float16+int32", "float16+int64", "bfloat16+int32", "bfloat16+int64")
    assert [spec.outputs[0].dtype(each) for each in spec.dtypes] == ["int32", "int64"] * 2
    assert spec.inputs[1].is_optional and spec.outputs[0].is_zeroed


@thorough
@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ('Output("y").InitValue({ScalarType::INT16, 1});', "y has an InitValue other than 0"),
        ('Output("y").OutputShapeDependOnCompute();', "y has OutputShapeDependOnCompute"),
        ('Output("y").ParamType(DYNAMIC);', "y is a DYNAMIC output, which is supported only if"),
        ('Output("y").Follow("w");', "y follows w, which is not an input before it"),
        ('Attr("a").ListListInt({{1}});', "the attribute a is a ListListInt"),
        ('Attr("a").String("\\xff");', "has text that is not UTF-8"),
    ],
)
def test_what_a_project_cannot_have(statements, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        declaring(tmp_path, 'Input("x").DataType({DT_FLOAT}); Output("y").DataType({DT_FLOAT});' + statements)


def test_a_list_whose_length_has_to_be_stated(tmp_path):
    statements = """for (const char* name : {"a", "b"}) Input(name).ParamType(DYNAMIC).DataType({DT_FLOAT});
        Output("y").ParamType(DYNAMIC).DataType({DT_FLOAT});"""
    with pytest.raises(ValueError, match="y is a DYNAMIC output, and may be as long as a or b; say which"):
        declaring(tmp_path, statements)
    [y] = find_operator(pointer(tmp_path, ".", "outputs: {y: {list: b, zeroed: true, partial: true}}")).outputs
    assert (y.list_of, y.is_zeroed, y.is_partial) == ("b", True, True)


def test_in_place_is_asked_for_and_survives_a_pickle(tmp_path):
    asked = [mco.load(SCALE, in_place=True), mco.load(pointer(tmp_path, SCALE, "in_place: true"))]
    for operator, is_in_place in [(mco.load(SCALE), False), *((each, True) for each in asked)]:
        x = np.full(16, 4, np.float32)
        y = pickle.loads(pickle.dumps(operator)).numpy(x, np.int32([3]), shifts=True)
        assert (y is x, x[0], y[0]) == (is_in_place, 5 if is_in_place else 4, 5)


def test_in_place_where_nothing_is():
    with pytest.raises(ValueError, match="no output of Hypot has an input's name"):
        mco.load(HYPOT, in_place=True)
    with pytest.raises(ValueError, match="in_place=True is for a CANN project"):
        mco.load(INTERFACES / "blend", in_place=True)
    assert mco.load(INTERFACES / "store", in_place=True).name == "store"


@pytest.mark.thorough
def test_a_gradient_from_the_projects_other_operator(tmp_path):
    import mindspore as ms

    x, y = ms.Tensor([3.0, 0], ms.float32), ms.Tensor([4.0, 2], ms.float32)
    dx, dy = ms.grad(pickle.loads(pickle.dumps(mco.load(HYPOT))), (0, 1))(x, y)
    np.testing.assert_array_equal([dx.asnumpy(), dy.asnumpy()], np.float32([[0.6, 0], [0.8, 1]]))
    with pytest.raises(Exception, match=r"hypot_grad cannot be differentiated: .* write an op.yaml"):
        ms.grad(mco.load(HYPOT, "HypotGrad"))(x, y, x)


@thorough
def test_check_holds_a_projects_gradient_to_finite_differences(tmp_path):
    for name in ("op.yaml", "golden.py"):
        shutil.copy(HYPOT / name, tmp_path)
    edit(tmp_path / "op.yaml", "project: .", f"project: {HYPOT}")
    assert "the gradient of x, y agrees with finite differences" in run_cli("check", tmp_path).stdout
    called = pointer(tmp_path / "hypot_grad", HYPOT, "type: HypotGrad")
    (called / "golden.py").write_text("def golden(side, z, dz):\n    return dz * side / z\n")
    assert "hypot_grad: all of it, since no op.yaml gives it a case" in run_cli("check", tmp_path).stdout
    shutil.rmtree(called)
    edit(tmp_path / "op.yaml", "hypot_grad(y,", "hypot_grad(x,")
    assert "gradient of y" in run_cli("check", tmp_path, status=1).stdout


@pytest.mark.parametrize(
    ("project", "text", "message"),
    [
        (".", "", "which has no folder op_host"),
        (SCALE, "type: Other", "it has no operator 'Other': it has ScaleInPlace"),
        (SCALE, "inputs: {x: T}", "unknown key 'inputs'"),
        (SCALE, "outputs: {y: {partial: true}}", "outputs has 'y', which is not one of x"),
        (SCALE, "outputs: {x: {list: shift}}", "outputs.x.list is for a DYNAMIC output"),
        (SCALE, "outputs: {x: {zeroed: true}}", "cannot be zeroed"),
        (SCALE, "in_place: true\ngradient: {x: dx * factor}", "updates x in place, and so cannot have a gradient"),
    ],
)
def test_a_wrong_pointer(project, text, message, tmp_path):
    with pytest.raises(ValueError, match=f"op.yaml: .*{message}"):
        mco.load(pointer(tmp_path, project, text))


def test_a_pointer_that_changed_since_loading(tmp_path):
    operator = mco.load(pointer(tmp_path, SCALE))
    pointer(tmp_path, SCALE, "in_place: true")
    with pytest.raises(mco.BuildError, match=r"op\.yaml has changed since the operator was loaded"):
        operator.numpy(np.ones(16, np.float32), np.int32([3]), shifts=True)
