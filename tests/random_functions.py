"""Seeded random numpy functions for `fuse`, and arguments that broadcast in random ways."""

import random

import numpy as np

HEAD = "import numpy as np\nfrom scipy.special import erf, expit\n\n\n"
# v is a whole row of n, and o another operand. Each form keeps the values moderate.
FORMS = (
    "v + {o}",
    "v * {o}",
    "{o} - v",
    "v / (1 + {o} ** 2)",
    "np.tanh(v) + np.sin({o})",
    "erf(v) * np.cos({o})",
    "expit(v * {o}) + np.expm1(-np.abs(v))",
    "np.log1p(v * v) - np.sqrt(1 + np.square({o}))",
    "(1 + v * v) ** np.tanh({o}) / (1 + np.abs(v))",
    "np.where((v > {o}) | ~mask, v, np.exp(-v * v))",
    "np.maximum(v, {o}) + np.clip(v, -0.5, 0.75) * np.sign({o})",
    "v - v.{reduction}(-1, keepdims=True) * np.tanh({o})",
    "v * np.tanh((v * {o}).{reduction}(-1)[..., None])",
    "np.exp(v - v.max(-1, keepdims=True)) * {o}",
    "(p := np.exp(v - v.max(-1)[..., None])) / p.sum(-1, keepdims=True) + {o}",
    "v + np.take_along_axis(v * {o}, labels[..., None], -1)",
    "v + np.take_along_axis(np.concatenate([x, v], -1), labels[..., None], -1) * {o}",
    "np.split(np.concatenate([v, v * {o}], -1) * x, 2, -1)[{part}]",
    "v * np.tanh(x.{reduction}(-1, keepdims=True)) + {o}",
    "v * {o} if b is None else v * b - {o}",
    "v + {o} if flag else v.mean(-1, keepdims=True) * v - {o}",
)
_OPERANDS = ("w", "w", "r[..., None]", "other", "other", "s", "0.75", "np.sqrt(s)", "v.shape[-1] ** -0.5")
_PARAMETERS = {
    **{name: name for name in ("x", "w", "r", "mask", "labels")},
    **{"b": "b=None", "s": "s: float = 1.25", "flag": "flag: bool = True"},
}


def random_function(seed, form_count=4):
    """The source of f. Any run of seeds that is as long as FORMS has each of them."""
    choices = random.Random(seed)
    forms = [FORMS[seed % len(FORMS)], *choices.choices(FORMS, k=form_count - 1)]
    lines = ["v, other = np.split(x, 2, -1)"]
    for form in forms:
        reduction = choices.choice(["sum", "mean", "var", "max", "min"])
        lines.append("v = " + form.format(o=choices.choice(_OPERANDS), reduction=reduction, part=choices.randrange(2)))
    endings = ["v", "v, v.mean(-1)", "np.concatenate([v, other], -1), (v * v).max(-1, keepdims=True)"]
    lines.append(f"return {choices.choice(endings)}")
    body = "".join(f"    {line}\n" for line in lines)
    used = set(compile(f"def f():\n{body}", "f", "exec").co_consts[0].co_names)
    return f"{HEAD}def f({', '.join(text for name, text in _PARAMETERS.items() if name in used)}):\n{body}"


def random_arguments(names, seed, lengths):
    """By name. The floats are float32."""
    choices, generator = random.Random(seed), np.random.default_rng(seed)
    rows, length = [choices.choice([1, 2, 3, 5]) for _ in range(choices.randrange(4))], choices.choice(lengths)

    def some_rows():
        return [choices.choice([size, 1]) for size in rows[choices.randrange(len(rows) + 1) :]]

    def floats(shape):
        return np.asarray(generator.standard_normal(shape), np.float32)

    def broadcast():
        return choices.choice([[*rows, length], [length], [*some_rows(), length], [*some_rows(), 1], []])

    arguments = {
        "x": floats([*rows, 2 * length]),
        "w": floats(broadcast()),
        "r": floats(some_rows()),
        "mask": np.asarray(generator.random(broadcast()) < 0.7),
        "labels": np.asarray(generator.integers(-length, length, [choices.choice([size, size, 1]) for size in rows])),
        "b": choices.choice([None, floats(broadcast())]),
        "s": choices.choice([0.5, 1.75]),
        "flag": choices.random() < 0.5,
    }
    return {name: arguments[name] for name in names}
