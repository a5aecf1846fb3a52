"""Our own kernels with one synchronisation dropped, or one length off by one. Each mutant has to be caught."""

import collections
import functools
import itertools
import re
import warnings

import pytest
import yaml
from support import ROOT, copy_of

from ms_custom_ops._runtime.implementation import Implementation
from ms_custom_ops._spec import Case, read_spec
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._toolchain.sources import included_files
from ms_custom_ops._tools.verify.trial import Trial

pytestmark = pytest.mark.thorough

SYNCHRONISATION = re.compile(
    r"(?<![\w>] )\b(Await<[\w:]+>|PipeBarrier<\w+>|AwaitAllCores|FlushScalarCache|\w+\.FreeTensor)\(\w*\);"
)
LENGTH = re.compile(
    r"(?<!void )\b((?:CopyIn|CopyOut|GatherByIndex|Narrow|Widen|Gather|GatherBits|Duplicate)\([^;{\n]*, )([\w *]+)\);"
)
# All mutants are compiled at once. The environment says which is live, or if negative has a run print those it reaches.
SWITCH = """
#include <stdlib.h>
inline bool IsLive(int mutant) {
  static int printed_in_run[1000];
  const int live = atoi(getenv("MUTANT"));
  if (live < 0 && printed_in_run[mutant] != live) printed_in_run[mutant] = live, AscendC::printf("%d ", mutant);
  return live == mutant;
}
"""
CASES = {
    "topk": [
        ({"x": shape}, {"k": k, "dim": dim, "largest": largest})
        for shape, k, dim, largest in [
            ((70, 9), 3, -1, True),
            ((9, 130), 3, 0, False),
            ((100, 300), 9, -1, False),
            ((600, 200), 9, 0, True),
            ((50, 150, 3), 70, 1, True),
            ((1, 20003), 9, -1, True),
            ((12, 16400), 1, -1, True),  # in some row, the last of the segments' results wins
            ((25, 13001), 9, -1, False),
            ((1, 9001), 9001, -1, True),
            ((1, 30000), 2000, -1, False),
        ]
    ],
    "fused_silu": [({"x": (700001,), "residual": (700001,)}, {})],
    "sigmoid_derivatives": [({"x": (700001,)}, {})],
    "add_rms_norm_backward": [
        ({**dict.fromkeys(("x", "residual", "dy", "dsum"), shape), "weight": shape[1:]}, {})
        for shape in [(0, 64), (200, 67), (100, 128), (1, 20001), (50, 20032)]
    ],
}
BUILDS = [
    ("fused_silu", "float16", "ascend910b"),
    ("fused_silu", "float32", "ascend310p"),
    ("sigmoid_derivatives", "float16", "ascend910b"),
    ("add_rms_norm_backward", "float16", "ascend910b"),
    ("add_rms_norm_backward", "float16", "ascend310b"),
    ("topk", "float32", "ascend910b"),
    ("topk", "float16", "ascend310p"),
    ("topk", "int64", "ascend910b"),
    ("topk", "int16", "ascend310p"),
    ("topk", "bfloat16", "ascend310b"),
]


def plant(folder):
    """Returns each mutant's description, by its number."""
    mutants = []

    def number(file, match, change):
        mutants.append(f"{file.relative_to(folder)} {' '.join(match[0].split())} {change}")
        return len(mutants) - 1

    kernels = [folder / f"{name}.cpp" for name in CASES]
    for file in sorted({file for kernel in kernels for file in (kernel, *included_files(kernel, [folder]))}):
        text = SYNCHRONISATION.sub(
            lambda m, f=file: f"{{ if (!IsLive({number(f, m, 'dropped')})) {m[0]} }}", file.read_text()
        )
        shift = lambda m, f=file: f"{m[1]}{m[2]} + IsLive({number(f, m, '+1')}) - IsLive({number(f, m, '-1')}));"  # noqa: E731
        file.write_text(LENGTH.sub(shift, text))
    with (folder / "common/soc.h").open("a") as header:
        header.write(SWITCH)
    return mutants


def runs_that_reach(folders, monkeypatch, capfd):
    """By the mutant's number."""
    reaching = collections.defaultdict(list)
    for at, (name, dtype, soc) in enumerate(BUILDS):
        trial = Trial(Implementation(read_spec(folders[name]), Rules(soc)), dtype, ["checked"])
        for place, case in enumerate(Case(*each) for each in CASES[name]):
            run = functools.partial(trial.run, [case], ["random", "finite" if "310" in soc else "special"], False)
            monkeypatch.setenv("MUTANT", str(-1 - 100 * at - place))
            assert run() is None
            for mutant in capfd.readouterr().out.split():
                reaching[int(mutant)].append(run)
    return reaching


def is_caught(mutant, runs, monkeypatch):
    monkeypatch.setenv("MUTANT", str(mutant))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return any(run() for run in runs)


def test_every_survivor_is_accounted_for(tmp_path, monkeypatch, capfd):
    folders = {name: copy_of(name, tmp_path) for name in CASES}
    mutants = plant(tmp_path / "aicore_kernels")
    reaching = runs_that_reach(folders, monkeypatch, capfd)
    unreached = [f"{each} unreached" for at, each in enumerate(mutants) if at not in reaching]
    survivors = [mutants[at] for at, runs in sorted(reaching.items()) if not is_caught(at, runs, monkeypatch)]
    print(f"Of {len(mutants)} mutants, {len(survivors)} survive and {len(unreached)} are never reached:")
    print(*survivors, *unreached, sep="\n")
    reasons = yaml.safe_load((ROOT / "tests/surviving_mutants.yaml").read_text())
    assert len(reaching) > 100
    assert sorted(survivors + unreached) == sorted(itertools.chain(*reasons.values()))
