"""The bound of `computed_in` holds numpy's own float32, for random formulas and their gradients."""

import numpy as np
import pytest
from support import noise

from benchmarks.random_formulas import random_formula
from ms_custom_ops._language.derivatives import gradient_formula
from ms_custom_ops._language.expression import in_order
from ms_custom_ops._language.folders import formula_files
from ms_custom_ops._language.primitives import ARITHMETIC, COMPARISONS
from ms_custom_ops._spec import Tolerance
from ms_custom_ops._tools.verify.accuracy import Accuracy, Expected
from ms_custom_ops._tools.verify.rounding import Rounded, value_and_slack

STEPS = {
    **dict(zip(ARITHMETIC, (np.add, np.subtract, np.multiply, np.divide))),
    **dict(zip(COMPARISONS, (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal))),
    "neg": np.negative,
    "sigmoid": lambda x: np.exp(-np.logaddexp(0, -x.astype(np.float64))),
}
INPUTS = np.concatenate([noise((4, 500), "float32", values) for values in ("random", "special", "finite")], 1)


def in_float32(formula, arguments):
    values = {}
    for node in in_order(formula.outputs.values()):
        if node.operands:
            value = (STEPS.get(node.action) or getattr(np, node.action))(*(values[each] for each in node.operands))
        else:
            value = arguments.get(node.label, node.label)
        values[node] = np.asarray(value, np.float32)
    return [np.broadcast_to(values[node], INPUTS[0].shape) for node in formula.outputs.values()]


def failures(seed):
    forward = random_formula(seed)
    files = formula_files("f", forward)
    for formula, source in ((forward, files["golden.py"]), (gradient_formula(forward), files["f_grad/golden.py"])):
        names, arguments = {}, dict(zip(formula.inputs, INPUTS))
        arguments |= {
            each.name: np.float32(each.default if seed % 2 else each.default - 1) for each in formula.attributes
        }
        exec(source, names)
        with np.errstate(all="ignore"):
            followed, results = names["golden"](*map(Rounded, arguments.values())), in_float32(formula, arguments)
        for result, rounded in zip(results, followed if isinstance(followed, tuple) else [followed]):
            value, slack = value_and_slack(rounded)
            if failure := Accuracy().add(result, Expected(value, None, slack), Tolerance(0.5)).failure:
                yield f"{seed}: {formula.text} {failure}"


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 2000), marks=pytest.mark.thorough)], ids=str)
def test_float32_stays_within_the_bound(seeds):
    assert [failure for seed in seeds for failure in failures(seed)] == []
