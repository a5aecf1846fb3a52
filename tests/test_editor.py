"""What `new` and `editor` set up, held to the real clangd and to a JSON Schema validator."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml
from support import ROOT, edit, run_process, write_operator

import ms_custom_ops as mco
from ms_custom_ops._cli import main
from ms_custom_ops._language.folders import TEMPLATE_NAMES
from ms_custom_ops._spec import read_spec
from ms_custom_ops._spec.document import read_document
from ms_custom_ops._spec.schema import SCHEMA

needs_clangd = pytest.mark.skipif(not (shutil.which("clangd") or os.environ.get("CI")), reason="needs clangd")
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def diagnostics(file):
    """The lines after the first would only be tried for refactorings."""
    log = run_process("clangd", f"--check={Path(file).resolve()}", "--check-lines=1", status=None).stderr
    assert "Compile command from CDB" in log and "All checks completed" in log, log
    return [line for line in log.splitlines() if line.startswith("E[")]


def completions(file, after):
    """What clangd offers with the cursor behind some text."""
    text, uri = file.read_text(), file.resolve().as_uri()
    *above, line = text[: text.index(after) + len(after)].split("\n")
    place = {"textDocument": {"uri": uri}, "position": {"line": len(above), "character": len(line)}}
    opened = {"textDocument": {"uri": uri, "languageId": "cpp", "version": 1, "text": text}}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": opened},
        {"id": 2, "method": "textDocument/completion", "params": place},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **each}) for each in messages]
    requests = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    command = ["clangd", "--sync", "--background-index=false"]
    replies = subprocess.run(command, input=requests, capture_output=True, text=True, timeout=300).stdout
    reply = json.JSONDecoder().raw_decode(replies[replies.index('{"id":2') :])[0]
    return {each["filterText"] for each in reply["result"]["items"]}


@needs_clangd
@pytest.mark.thorough
def test_a_new_operator_has_diagnostics_and_completion():
    assert main(["new", "norm", "--template", "layer-norm", "--out", "a place"]) == 0
    folder = Path("a place/norm")
    for file in ("kernel.cpp", "host.cpp", "moments.h", "norm_grad/kernel.cpp"):
        assert diagnostics(folder / file) == []
    assert {"GetTilingData", "SetBlockDim"} <= completions(folder / "host.cpp", "context->")
    with open(folder / "kernel.cpp", "a") as kernel:
        kernel.write("void Wrong(AscendC::LocalTensor<DTYPE_X> x) { x.GetVlaue(0); }\n")
    [error] = diagnostics(folder / "kernel.cpp")
    assert "no member named 'GetVlaue' in 'AscendC::LocalTensor<float>'" in error
    assert {"GetValue", "ReinterpretCast"} <= completions(folder / "kernel.cpp", "{ x.")


@needs_clangd
@pytest.mark.thorough
@pytest.mark.exhaustive
@pytest.mark.parametrize("template", TEMPLATE_NAMES)
def test_no_template_has_a_diagnostic(template):
    assert main(["new", "made", "--template", template]) == 0
    for command in json.loads(Path("made/.editor/compile_commands.json").read_text()):
        assert diagnostics(command["file"]) == []


@needs_clangd
@pytest.mark.thorough
def test_a_cann_project():
    shutil.copytree(ROOT / "tests/operators/project", "project")
    assert main(["editor", "project"]) == 0
    for file in ("op_kernel/scale_in_place.cpp", "op_host/scale_tiling.cpp"):
        assert diagnostics(f"project/{file}") == []


def test_an_existing_folder_keeps_its_files(tmp_path, capsys):
    good, bad = write_operator(tmp_path / "good"), write_operator(tmp_path / "bad")
    edit(bad / "op.yaml", "inputs", "imputs")
    Path(".clangd").write_text("Index: {Background: Skip}\n")
    before = {file: file.read_bytes() for file in tmp_path.glob("**/*") if file.is_file()}
    assert main(["editor", "--dtype", "fp16", "-D", "TILE=8"]) == 1
    assert {file: file.read_bytes() for file in before} == before
    output, errors = capsys.readouterr()
    assert "did you mean inputs?" in errors and "CompilationDatabase: .editor" in output
    assert f"add to {good}/op.yaml: # yaml-language-server: $schema=../.editor/op.schema.json" in output
    kernel, host = json.loads(Path(".editor/compile_commands.json").read_text())
    assert (kernel["file"], host["file"]) == (f"{good}/kernel.cpp", f"{good}/host.cpp")
    assert {"-DDTYPE_A=half", "-DTILE=8"} <= set(kernel["arguments"])
    Path("empty").mkdir()
    assert main(["editor", "empty"]) == 2 and os.listdir("empty") == []


def test_each_new_op_yaml_names_its_schema():
    assert main(["new", "square", "--formula", "x * x"]) == 0
    for file in Path("square/op.yaml"), Path("square/square_grad/op.yaml"):
        schema = json.loads((file.parent / file.read_text().splitlines()[0].partition("$schema=")[2]).read_text())
        jsonschema.validate(yaml.safe_load(file.read_text()), schema)


def test_the_schema_accepts_every_op_yaml():
    files = [
        file for each in ("op_impl", "ms_custom_ops", "tests", "examples") for file in (ROOT / each).rglob("op.yaml")
    ]
    assert len(files) > 40
    assert [(file, error.message) for file in files for error in read_document(file, VALIDATOR.iter_errors)] == []


@pytest.mark.parametrize(
    ("old", "new", "is_right"),
    [
        ("[float32, float16,", "[FP32, half,", True),
        ("summary: a + b", "summary:", True),
        ("summary", "sumary", False),
        ("version: 2", "version: 3", False),
        ("[float32,", "[float23,", False),
        ("a: {type: T,", "a: {type: T, optinal: true,", False),
        ("a: {type: T,", "a: {type: flaot,", False),
        ("y: {type: T,", "y: {type: T, zeroed: 1,", False),
        ("{ulp: 0.5}", "{ulp: -1}", False),
        ("{shape: [3, 65]}", "{shape: 3x65}", False),
        ("gradient:", "attributes: {k: integer}\ngradient:", False),
    ],
)
def test_the_schema_and_the_reader_agree(old, new, is_right, tmp_path):
    file = write_operator(tmp_path / "add") / "op.yaml"
    edit(file, old, new)
    assert VALIDATOR.is_valid(yaml.safe_load(file.read_text())) == is_right
    assert (main(["list", str(file.parent)]) == 0) == is_right


def tensor(name, *types, **more):
    return {"name": name, "param_type": "required", "format": ["ND"] * len(types), "type": list(types), **more}


def describe(**keys):
    scaled = {
        "op": "ScaledCustom",
        "input_desc": [tensor("x", "float", "fp16")],
        "output_desc": [tensor("y", "float", "fp16")],
        "attr": [{"name": "scale", "param_type": "optional", "type": "float", "default_value": "2.0"}],
    }
    Path("op.json").write_text(json.dumps([scaled | keys]), "utf-8-sig")


@pytest.mark.thorough
def test_a_description_becomes_an_operator_once_its_arithmetic_is_written():
    describe()
    assert main(["new", "scaled", "--from", "op.json"]) == 0
    edit(Path("scaled/golden.py"), 'raise NotImplementedError("write the golden of scaled")', "return x * scale")
    edit(
        Path("scaled/kernel.cpp"),
        'ascendc_assert(false, "write the kernel of scaled");',
        "kernels::RunElementwise<DTYPE_X>(Scale{plan.scale}, plan.elements, x, y);",
    )
    arithmetic = """struct Scale {
      static constexpr uint32_t kInputs = 1, kOutputs = 1, kScratch = 0;
      float scale;
      __aicore__ void Compute(const kernels::Tile<Scale>& tile) const {
        Muls(tile.out[0], tile.in[0], scale, tile.count);
      }
    };
    extern "C" """
    edit(Path("scaled/kernel.cpp"), 'extern "C" ', arithmetic)
    assert "passed" in mco.check("scaled", "float16")


def test_all_that_a_description_may_say(capsys):
    describe(
        input_desc=[
            tensor("bias", "float", "float", param_type="optional"),
            tensor("parts", "float16", "bf16", param_type="dynamic"),
            tensor("index", "int32", "int64"),
            {"name": "state", "type": "bool"},
        ],
        output_desc=[tensor("y", "float16", "bf16", param_type="dynamic"), tensor("state", "bool")],
        attr=[
            {"name": "axes", "param_type": "optional", "type": "listInt", "default_value": [1, 2]},
            {"name": "on", "param_type": "optional", "type": "bool", "default_value": "False"},
            {"name": "lambda", "param_type": "required", "type": "list_float"},
            {"name": "mode", "param_type": "required", "type": "string"},
        ],
    )
    assert main(["new", "wide", "--from", "op.json"]) == 0
    assert "allows 4 combinations of dtypes, and the description 2" in capsys.readouterr().err
    spec = read_spec("wide")
    assert (spec.type, spec.dtypes[-1]) == ("ScaledCustom", "bfloat16+int64")
    assert [each.dtype("bfloat16+int64") for each in spec.inputs] == ["float32", "bfloat16", "int64", "bool"]
    assert spec.inputs[0].is_optional and spec.outputs[0].list_of == "parts" and spec.outputs[1].is_in_place
    assert [(each.name, each.type, each.is_list, each.default) for each in spec.attributes] == [
        ("axes", "int", True, (1, 2)),
        ("on", "bool", False, False),
        ("lambda", "float", True, None),
        ("mode", "string", False, None),
    ]


def test_a_description_as_people_write_it(capsys):
    describe(
        input_desc=[{"name": "self", "format": "ND,ND", "type": "float, fp16"}],
        output_desc=[tensor("out", "float", "fp16", param_type="optional")],
        attr=[
            {"name": "shape", "type": "list_int", "default_value": "{1, 2}"},
            {"name": "eps", "type": "float", "default_value": "0.5f"},
            {"name": "flag", "type": "bool", "default_value": 0},
            {"name": "mode", "param_type": "required", "type": "string", "default_value": ""},
        ],
    )
    assert main(["new", "scaled", "--from", "op.json"]) == 0
    notes, spec = capsys.readouterr().err, read_spec("scaled")
    assert "out is a reserved name, and so is out_ here" in notes and "out_ is not optional" in notes
    assert (spec.inputs[0].name, spec.dtypes) == ("self_", ("float32", "float16"))
    assert [each.default for each in spec.attributes] == [(1, 2), 0.5, False, None]
    Path("op.json").write_text("[\n\u00a0{}]", "utf-8")
    assert main(["new", "other", "--from", "op.json"]) == 2
    assert r"line 2 is not JSON at '\xa0{}]'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"op": "A); abort("}, "must be a letter and then"),
        ({"input_desc": None}, "input_desc must be a list"),
        ({"input_desc": [tensor("x", "complex64")]}, "the type of x has 'complex64'"),
        ({"input_desc": [tensor("x", "float", format=["FRACTAL_NZ"])]}, "the format of x has 'FRACTAL_NZ'"),
        ({"output_desc": [tensor("y", "fp16", "float")]}, "the types of y are not those of an input"),
        ({"output_desc": [tensor("y", "fp16", "float", "int8")]}, "must have one length"),
        ({"output_desc": [tensor("x", "int8")]}, "must have its types"),
        ({"attr": [{"name": "k", "type": "int", "default_value": "many"}]}, "k must be an integer"),
    ],
)
def test_wrong_descriptions(keys, message, capsys):
    describe(**keys)
    assert main(["new", "scaled", "--from", "op.json"]) == 2
    assert message in capsys.readouterr().err and not Path("scaled").exists()
