"""Plants mistakes of meaning in operators. All are compiled at once, and the variable MUTANT says which is live."""

import ast
import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Optional
from unittest import mock

import yaml

from ms_custom_ops._language import derivatives
from ms_custom_ops._language.expression import in_order
from ms_custom_ops._language.folders import formula_files, write_folder
from ms_custom_ops._language.primitives import COMPARISONS
from ms_custom_ops._spec import read_spec

# While MUTANT is negative, none is live, and each library prints the numbers of those that it reaches.
SWITCH = """#pragma once
#include <stdio.h>
#include <stdlib.h>
inline bool IsLive(int mutant) {
  static int printed_in_run[2000];
  const int live = atoi(getenv("MUTANT"));
  if (live < 0 && printed_in_run[mutant] != live) printed_in_run[mutant] = live, dprintf(1, "%d ", mutant);
  return live == mutant;
}
template <typename Target, typename Source, typename... Dropped>
void KeepFirst(int count, const Target& target, const Source& first, const Dropped&...) {
  Adds(target, first, static_cast<typename Target::PrimType>(-0.0f), count);
}
template <typename Target, typename Source, typename Dropped>
void KeepProduct(int count, const Target& target, const Source& factor, const Dropped&) {
  Mul(target, target, factor, count);
}
"""
# Not a zero, and not what a constexpr names, which is a limit and no amount.
CONSTANT = re.compile(r"(?P<skipped>//.*|constexpr float.*)|(?<![\w.])(?!0\.0f)\d+\.\d+(?:e-?\d+)?f")
TERM = re.compile(
    r"(?P<skipped>//.*|Adds\(.*, -0\.0f.*|Muls\(\w+, \w+, (?:1\.0f,|\(IsLive).*)"  # which are copies
    r"|(?<![\w.:])(?<!void )(?P<call>(?:Add|Mul|Max|Min)s?|Sub|Div|Abs|Axpy|FusedMulAdd)"
    r"\((?P<operands>[^;]*?), (?P<count>[\w.]+)\);"
)
READ = re.compile(r"\*context->GetAttrs\(\)->GetAttrPointer<(\w+)>\((\w+)\)")
FACTORS = {"1.5% off": 1.015, "with the wrong sign": -1.0, "dropped": 0.0}
MARK = 7001.0  # a constant that stands for a switch, until the files are written


@dataclass(frozen=True)
class Mutant:
    kind: str
    name: str
    file: Path  # op.yaml, for one in a gradient
    document: Optional[str] = None  # to take the place of op.yaml

    @property
    def is_in_gradient(self):
        return self.file.name == "op.yaml"


class Planter:
    def __init__(self, root):
        self.mutants, self._root = [], root
        (root / "switch.h").write_text(SWITCH)

    def in_kernel(self, file, most=None):
        """Wrong constants and dropped terms: all, or a seeded sample of each."""
        text, name = file.read_text(), self._name(file)

        def sites(pattern):
            found = [match for match in pattern.finditer(text) if not match["skipped"]]
            return random.Random(name).sample(found, min(most or len(found), len(found)))

        def number(kind, match, change):
            start, end = text.rfind("\n", 0, match.start()) + 1, text.find("\n", match.end())
            return self._add(kind, f"{name} `{text[start:end].split('//')[0].strip()}` {change}", file)

        # Insertions, so that a constant may lie inside a term.
        insertions = []
        for match in sites(CONSTANT):
            live = number("wrong constant", match, f"{match[0]} 1.5% off")
            insertions += [(match.start(), f"(IsLive({live}) ? 1.015f * {match[0]} : "), (match.end(), ")")]
        for match in sites(TERM):
            live = number("dropped term", match, "dropped")
            keep = "KeepProduct" if match["call"] == "FusedMulAdd" else "KeepFirst"
            rest = "" if match["call"] == "Axpy" else f"{keep}({match['count']}, {match['operands']});"
            insertions += [(match.start(), f"{{ if (IsLive({live})) {{ {rest} }} else "), (match.end(), " }")]
        for at, inserted in sorted(insertions, reverse=True):
            text = text[:at] + inserted + text[at:]
        self._write(file, text)

    def in_host(self, folder):
        """Reads an attribute's default, whatever it is."""
        spec, numbers = read_spec(folder), {}

        def ignoring(match):
            names = [f"k{each.name.capitalize()}" for each in spec.attributes]
            attribute = spec.attributes[int(match[2]) if match[2].isdigit() else names.index(match[2])]
            if attribute not in numbers:
                numbers[attribute] = self._add(
                    "ignored attribute", f"{spec.name} ignores {attribute.name}", spec.hosts[0]
                )
            return f"(IsLive({numbers[attribute]}) ? {match[1]}({float(attribute.default)}) : {match[0]})"

        if spec.attributes and spec.hosts[0].parent == folder:
            self._write(spec.hosts[0], READ.sub(ignoring, spec.hosts[0].read_text()))

    def in_gradient(self, folder, most=None, constant=()):
        """`constant` names the inputs whose gradient is 0, and stays so whatever it is multiplied by."""
        document, variants = yaml.safe_load((folder / "op.yaml").read_text()), []
        for name, formula in (document.get("gradient") or {}).items():
            wrong = (f"1.015 * ({formula})", f"-({formula})", *_without_a_term(formula))
            variants += [(name, each) for each in wrong if name not in constant]
        for name, wrong in random.Random(folder.name).sample(variants, min(most or len(variants), len(variants))):
            changed = yaml.safe_dump({**document, "gradient": {**document["gradient"], name: wrong}}, sort_keys=False)
            self._add("wrong gradient", f"{folder.name} has the gradient {name}: {wrong}", folder / "op.yaml", changed)

    def write_formula(self, folder, formula):
        """With one derivative rule that can go wrong, in its gradient's kernel and golden alike."""
        actions = sorted({node.action for node in _differentiated(formula)})
        action, right = random.Random(folder.name).choice(actions), derivatives._shares

        def marked(graph, node, adjoint):
            return right(graph, node, graph.apply("*", adjoint, MARK) if node.action == action else adjoint)

        with mock.patch.object(derivatives, "_shares", marked):
            write_folder(folder, formula_files(folder.name, formula))
        factors = {
            self._add(
                "wrong derivative rule", f"{folder.name} has the rule for {action} {change}", folder / "op.yaml"
            ): factor
            for change, factor in FACTORS.items()
        }
        kernel, golden = (folder / f"{folder.name}_grad" / name for name in ("kernel.cpp", "golden.py"))
        switch = "".join(f"IsLive({live}) ? float({factor}) : " for live, factor in factors.items())
        kernel.write_text(kernel.read_text().replace(f"{MARK}f", f"({switch}float(1))"))
        lookup = f"{factors}.get(int(os.environ['MUTANT']), 1.0)"
        golden.write_text("import os\n" + golden.read_text().replace(str(MARK), lookup))

    def _add(self, kind, name, *more):
        self.mutants.append(Mutant(kind, name, *more))
        return len(self.mutants) - 1

    def _name(self, file):
        return str(file.relative_to(self._root)).removeprefix("aicore_kernels/")

    def _write(self, file, text):
        file.write_text(re.sub(r"#include .*\n", rf'\g<0>#include "{self._root}/switch.h"\n', text, count=1))


def _without_a_term(formula):
    tree = ast.parse(formula, mode="eval")
    sums = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub))]
    terms = [term for node in sums for term in (node.left, node.right)] or [tree.body]
    return [
        f"{formula[: t.col_offset]}0 * ({formula[t.col_offset : t.end_col_offset]}){formula[t.end_col_offset :]}"
        for t in terms
    ]


def inputs_without_a_slope(formula):
    """Those that only steer a choice."""
    gradients = derivatives.gradient_formula(formula).outputs.values()
    return [name for name, gradient in zip(formula.inputs, gradients) if gradient.equals(0)]


def _differentiated(formula):
    """The steps through which a gradient reaches an input."""
    pending = list(formula.outputs.values())
    while pending:
        node = pending.pop()
        if node.operands and node.action not in COMPARISONS and any(n.action == "input" for n in in_order([node])):
            yield node
            pending += node.operands[node.action == "where" :]
