"""What `check` says of a wrong result, and whose line a finding or a profile names."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from support import ROOT, noise, run_cli

import ms_custom_ops as mco
from ms_custom_ops._base.paths import KERNELS
from ms_custom_ops._cli import main
from ms_custom_ops._tools.verify.patterns import in_the_tensor

FOLDER = ROOT / "tests/operators/mistaken"
KERNEL = FOLDER / "kernel.cpp"
MISTAKES = re.search(r"enum Mistake \{ (.*) \}", KERNEL.read_text())[1].split(", ")


def line_of(text, file=KERNEL):
    return next(number for number, line in enumerate(file.read_text().splitlines(), 1) if text in line)


OUR_COPY = line_of("DataCopyPad(target, source, row);", KERNELS / "common/copies.h")


def options(mistake):
    """Eight blocks of four rows, each of which is a tile."""
    return [str(FOLDER), "--shape=32x71", f"--attr=mistake={MISTAKES.index(mistake)}"]


@pytest.fixture
def check(capsys):
    def run(*words, status=1):
        assert main(["check", *map(str, words), "--values=random", "--backend=checked"]) == status
        printed = capsys.readouterr().out
        return json.loads(printed)["rows"][0] if "--json" in words else printed

    return run


@pytest.mark.parametrize(
    ("mistake", "last_step", "statements"),
    [
        (
            "kTail",
            "Sub(",
            [
                "only the last 7 columns of each row",
                "in all 8 blocks",
                "only the last 7 of each such tile",
                "they are the golden times 0.33333",
            ],
        ),
        (
            "kOffset",
            "Muls(",
            [
                "only rows 12 to 15",
                "all of block 3, and none of the other 7 blocks",
                "they are the golden's from 71 elements earlier",
            ],
        ),
        ("kSwap", "Muls(", ["everywhere", "in all 8 blocks", "they are what the golden gives with a and b swapped"]),
        (
            "kHalf",
            "Widen(",
            [
                "nearly everywhere",
                "in all 8 blocks",
                r"they are close: about 1[12] of float32's 24 bits are right, and each is a float16 number",
            ],
        ),
        (
            "kLastTile",
            "Muls(",
            ["only 1 in every 4 rows, from 3 to 31", "in all 8 blocks", "only in a core's last tile"],
        ),
        (
            "kClamp",
            "Muls(",
            ["scattered .*", "in all 8 blocks", r"in \d+ of .* 32 tiles", r"only where a is from 5\.0\d* to .*"],
        ),
        ("kFactor", "Muls(", ["everywhere", "in all 8 blocks", "they are the golden times 1.01"]),
    ],
)
def test_a_planted_mistake_is_described(mistake, last_step, statements, check):
    explanation = check(*options(mistake), "--json")["failure"]["explanation"]
    assert re.fullmatch("\n".join(statements), "\n".join(explanation["pattern"]))
    maker, *_, copy = explanation["writers"]
    assert (maker["file"], maker["line"]) == (str(KERNEL), line_of(last_step))
    assert (copy["file"], copy["line"], copy["helper_line"]) == (str(KERNEL), line_of("CopyOut("), OUR_COPY)


def test_the_call_before_our_conversion_is_named(check):
    _, before, _ = check(*options("kHalf"), "--json")["failure"]["explanation"]["writers"]
    assert (before["instruction"], before["line"]) == ("Muls", line_of("Muls("))


def test_the_values_come_from_the_smallest_case_and_the_pattern_from_the_largest(check):
    report = check(FOLDER, "--dump=failure.npz")
    a, b = (np.load("failure.npz")[name].item() for name in "ab")
    assert f"\n  inputs there: a[0, 0] = {np.float32(a)!s}; b[0, 0] = {np.float32(b)!s}\n" in report
    assert "with shape 32x71, mistake=1, random values: 224 of 2,272 elements are wrong\n" in report
    assert f"kernel.cpp:{line_of('Muls(')}: Muls is the last step of right ones, and of no wrong one\n" in report
    assert "smallest failing case: shape 1x1" in report


def test_the_dump_has_the_inputs_the_result_and_the_golden(check):
    check(*options("kTail"), "--dump=tail")
    saved = np.load("tail")
    assert sorted(saved) == ["a", "b", "mistake", "y.golden", "y.result", "y.wrong"]
    a, b, is_tail = saved["a"], saved["b"], np.arange(71) >= 64
    assert np.array_equal(saved["y.golden"], (a.astype(np.float64) - b) * 3)
    assert np.array_equal(saved["y.result"], np.where(is_tail, a - b, (a - b) * np.float32(3)))
    assert (saved["y.wrong"] == is_tail).all()
    check(*options("kNone"), "--dump=tail", status=0)
    assert not np.load("tail")["y.wrong"].any()
    assert "It has no results" in check(*options("kNoWait"), "--dump=tail")
    assert sorted(np.load("tail")) == ["a", "b", "mistake", "y.golden"]


@pytest.mark.thorough
def test_the_plot_has_the_wrong_rows_where_they_are(check):
    from matplotlib.image import imread

    check(*options("kOffset"), "--plot=errors.png")
    column = imread("errors.png")[:, 600, :3]
    is_wrong = np.abs(column - np.array([0x7B, 0x10, 0x20]) / 255).max(1) < 0.01
    top, bottom = np.flatnonzero(column.max(1) < 0.3)[[-2, -1]]  # the frame
    assert (np.flatnonzero(is_wrong)[[0, -1]] - top) / (bottom - top) == pytest.approx([12 / 32, 16 / 32], abs=0.02)
    check(*options("kNoWait"), "--plot=errors.svg")
    assert "no result to compare" in "".join(ElementTree.parse("errors.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--dump=absent/x.npz", "there is no folder absent"), ("--dump=.", "a folder"), ("--plot=x", "has to end in")],
)
def test_a_file_that_cannot_be_written_is_refused_at_once(option, cause, capsys):
    assert main(["check", str(FOLDER), option]) != 0
    printed = capsys.readouterr().err
    assert cause in printed and "ran " not in printed


@pytest.mark.parametrize(
    ("shape", "index", "words"),
    [
        ((), (), "everywhere"),
        ((1000,), np.s_[-7:], "only the last 7 elements"),
        ((1000,), np.s_[0], "only the first element"),
        ((1000,), np.s_[1::2], "only 1 in every 2 elements, from 1 to 999"),
        ((9, 50), np.s_[4, 7], "only at [4, 7]"),
        ((9, 50), np.s_[:, 0], "only the first column of each row"),
        ((9, 50), np.s_[[1, 6]], "only rows 1, 6"),
        ((300, 530), np.s_[256:, 128:256], "only columns 128 to 255 of the last 44 rows"),
        ((4, 9, 50), np.s_[2], "only axis-0 slice 2"),
        (
            (9, 50),
            np.unravel_index(range(120, 230), (9, 50)),
            "only elements 120 to 229 in memory order, from [2, 20] to [4, 29]",
        ),
    ],
)
def test_regions_in_words(shape, index, words):
    wrong = np.zeros(shape, bool)
    wrong[index] = True
    assert in_the_tensor(wrong) == words


@pytest.mark.parametrize("share", [0.002, 0.02, 0.3, 0.7])
def test_noise_has_no_pattern(share):
    for seed in range(20):
        assert in_the_tensor(np.random.default_rng(seed).random((64, 200)) < share).startswith("scattered")


def test_a_finding_in_a_helper_names_the_authors_line_first(check):
    [finding] = check(*options("kNoWait"), "--json")["findings"]
    assert (finding["file"], finding["line"]) == (str(KERNEL), line_of("CopyOut("))
    assert (finding["helper_file"], finding["helper_line"]) == (str(KERNELS / "common/copies.h"), OUR_COPY)
    beneath = rf"\| CopyOut\(.*\n      in our helper .*copies\.h:{OUR_COPY}\n +{OUR_COPY} \| DataCopyPad"
    assert re.search(beneath, check(*options("kNoWait")))


@pytest.mark.parametrize(
    "place", [f"copies.h:{OUR_COPY}", pytest.param(f"kernel.cpp:{line_of('CopyOut(')}", marks=pytest.mark.thorough)]
)
def test_a_waiver_may_name_either_line(place):
    a, b = noise((8, 9)), noise((8, 9), seed=1)
    waived = mco.load(FOLDER, waivers=[f"{place}: race: planted"])
    assert np.array_equal(waived.numpy(a, b, MISTAKES.index("kNoWait"), backend="checked"), (a - b) * np.float32(3))


def test_a_profile_counts_a_helper_at_each_line_that_calls_it(capsys):
    assert main(["profile", *options("kHalf"), "--json"]) == 0
    lines = {each["line"]: each for each in json.loads(capsys.readouterr().out)["lines"]}
    assert {each["file"] for each in lines.values()} == {str(KERNEL)}
    assert [lines[line_of(f"CopyIn({each}")]["calls"] for each in ("left", "right")] == [32, 32]
    casts = lines[line_of("Narrow(")]["helpers"]
    assert [(each["file"], each["calls"]) for each in casts] == [(str(KERNELS / "common/basics.h"), 32)] * 2
    assert lines[line_of("Muls(")]["helpers"] == []


@pytest.mark.thorough
def test_without_addr2line_a_finding_names_the_helper(check):
    check(*options("kNoWait"))  # which compiles it
    report = run_cli("check", *options("kNoWait"), "--backend=checked", PATH="", status=1).stdout
    assert f"copies.h:{OUR_COPY}: race: " in report


@pytest.mark.thorough
@pytest.mark.exhaustive
def test_clang_leads_to_the_same_line():
    """The flag gives it libraries of its own."""
    done = run_cli("check", *options("kNoWait"), "--backend=checked", CXX="clang++ -DWITH_CLANG", status=1)
    assert f"kernel.cpp:{line_of('CopyOut(')}: race: " in done.stdout
