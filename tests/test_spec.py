"""op.yaml, as people type it."""

import dataclasses

import pytest
from support import copy_of_version_1, edit

from ms_custom_ops._spec import Tolerance, read_spec


@pytest.fixture
def file(tmp_path):
    return copy_of_version_1(tmp_path / "add") / "op.yaml"


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("# \u5411\u91cf\u52a0\u6cd5\n" + text).encode(),
        lambda text: ("# \u5411\u91cf\u52a0\u6cd5\n" + text).encode("gbk"),
        lambda text: text.replace(" float16", " fp16").replace("bfloat16", "BF16").encode(),
        lambda text: (
            text.replace(" float16,", " half,").replace(" float16:", " Float16:").replace("float32", "float").encode()
        ),
        lambda text: text.replace(": ", "\uff1a").replace(", ", "\uff0c").encode(),
        lambda text: text.replace(": ", ":\u00a0").replace("\n  ", "\n\u00a0\u00a0").encode(),
        lambda text: (text + "attributes:\nextra_dtypes:\n").encode(),
        lambda text: text.replace("0.501", "501e-3").replace("[3, 65]", "[03, 065]").encode(),
    ],
)
def test_spellings(file, retype):
    expected = dataclasses.asdict(read_spec(file))
    file.write_bytes(retype(file.read_text()))
    assert dataclasses.asdict(read_spec(file)) == expected


def test_free_text_keeps_its_punctuation(file):
    edit(file, "summary: a + b", "summary\uff1a\u548c\uff1aa\uff0c\n  b\uff08c\uff09")
    assert read_spec(file).summary == "\u548c\uff1aa\uff0c b\uff08c\uff09"
    edit(file, "\u548c\uff1aa\uff0c\n  b\uff08c\uff09", "")
    assert read_spec(file).summary == ""


def test_only_punctuation_is_translated(file):
    text = "\u6a21\u5f0f\uff08\u4e00\uff09\uff0cm\u00b2"
    edit(
        file,
        "tolerance:",
        f"attributes:\n  mode:\n    type: string\n    default: {text}\n  null: {{type: int, default: 1}}\ntolerance:",
    )
    assert [(each.name, each.default) for each in read_spec(file).attributes] == [("mode", text), ("null", 1)]
    edit(file, f"default: {text}", f'default\uff1a"{text}"\n  kernel\uff1a{{type\uff1aint\uff0cdefault\uff1a2}}')
    assert [each.default for each in read_spec(file).attributes] == [text, 2, 1]
    edit(file, "{ulp: 0.5}", "{ulp: 2\u00b2}")
    with pytest.raises(ValueError, match="must be a number"):
        read_spec(file)


def test_names_that_yaml_takes_for_truths(file):
    edit(file, "tolerance:", "attributes: {on: {type: bool, default: on}, no: {type: int, default: 2}}\ntolerance:")
    edit(file, "{shape: []}", "{shape: [], on: off}")
    spec = read_spec(file)
    assert [(each.name, each.default) for each in spec.attributes] == [("on", True), ("no", 2)]
    assert spec.cases[0].values == {"on": False}


def test_an_exponent_without_a_point(file):
    edit(file, "{ulp: 0.5}", "{absolute: 1e-3}")
    assert read_spec(file).tolerances["float32"] == Tolerance(0, 0.001)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("outputs:", "ouputs:", "line 8: .* unknown key 'ouputs'; did you mean outputs?"),
        ("{ulp: 0.5}", "{upl: 0.5}", "line 12: .* did you mean ulp?"),
        ("summary:", "name:", "line 3: the key name repeats line 2"),
        ("version: 1", "version: 3", "newer than this release"),
        ("version: 1\n", "", "lacks the key version"),
        ("name: add", "name: a; rm -r x", "must be a letter and then"),
        ("type: AddCustom", 'type: "A\\"B"', "must be a letter and then"),
        ("{a: T, b: T}", "{a: T, A: T}", "used twice"),
        ("b: T}", "b: {type: T, stand_in: true}}", "must be optional"),
        ("b: T}", "b: {type: T, optional: true, number: {}}}", "its type must be float32 or int32"),
        ("[float32,", "[float64,", "'float64', which is not one of"),
        ("{a: dy,", "{a: __import__('os').getcwd(),", "is not supported"),
        ("[3, 65]", "[3, -65]", "whole numbers"),
        ("[3, 65]", "[" * 5000 + "]" * 5000, "limit of 16 levels"),
        ("summary: a + b", "summary: &a [x]\nkernel: *a", "aliases"),
        ("a + b", "x" * 70000, "limit of 64 KiB"),
        ("a + b", "!!python/object/apply:os.getcwd []", "line 3"),
        ("summary: a + b", "kernel: gone.cpp", "gone.cpp, which is not a file"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(file, old, new, message):
    edit(file, old, new)
    with pytest.raises(ValueError, match=rf"op\.yaml: .*{message}"):
        read_spec(file)
