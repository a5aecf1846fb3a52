"""The files of a new operator, and how they reach the disk."""

from __future__ import annotations

import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from string import Template

import yaml

from ms_custom_ops._language.derivatives import gradient_formula
from ms_custom_ops._language.expression import Formula
from ms_custom_ops._language.golden_writer import golden_body, golden_helpers
from ms_custom_ops._language.kernel_writer import elementwise_kernel
from ms_custom_ops._language.statements import as_comment, cpp_name
from ms_custom_ops._spec import Attribute, read_spec
from ms_custom_ops._spec.model import entry_of
from ms_custom_ops._spec.nodes import identifier

_TEMPLATES = Path(__file__).with_name("templates")
TEMPLATE_NAMES = ("elementwise", "row", "index-row", "index-element", "sort", "pool", "cache", "layer-norm", "matmul")
_LONGEST_NAME = 48  # which leaves room for _grad and Custom
CPP_TYPES = {"float": "float", "int": "int64_t", "bool": "bool"}
_SAMPLES = {"float": "1.5", "int": "3", "bool": "true"}

Files = Mapping[str, str]


def template_files(name: str, template: str) -> Files:
    """A template is a working operator named my_op, which may have that of its gradient in a subfolder."""
    type_ = type_of(name)
    stem, folder = type_[: -len("Custom")], _TEMPLATES / template
    words = {"my_op_custom": entry_of(type_), "my_op_grad_custom": entry_of(f"{stem}GradCustom")}
    words |= {"MyOp": stem, "my_op": name}
    sources = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*") if path.suffix != ".pyc"}
    sources["test_my_op.py"] = _TEMPLATES / "test_my_op.py"

    def renamed(text: str) -> str:
        return re.sub("|".join(words), lambda match: words[match[0]], text)

    return {renamed(path): renamed(source.read_text("utf-8")) for path, source in sources.items()}


def write_folder(folder: Path, files: Files) -> None:
    """All of it or nothing, and never over something else."""
    if folder.exists() or folder.is_symlink():
        raise FileExistsError(f"{folder} exists already, and is left as it is")
    folder.parent.mkdir(0o755, parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".new-", dir=folder.parent))
    try:
        for path, text in files.items():
            (scratch / folder.name / path).parent.mkdir(exist_ok=True)
            (scratch / folder.name / path).write_text(text, "utf-8")
        for spec in scratch.glob("**/op.yaml"):
            try:
                read_spec(spec)
            except ValueError as error:
                raise ValueError(str(error).removeprefix(f"{spec.resolve()}: ")) from None
        (scratch / folder.name).rename(folder)
    finally:
        shutil.rmtree(scratch)


def type_of(name: str) -> str:
    """The suffix keeps it apart from CANN's own operators, and its function from the C library's."""
    if len(identifier(name, "the name").removesuffix("_grad")) > _LONGEST_NAME:
        raise ValueError(f"the name has {len(name)} characters, and the limit is {_LONGEST_NAME}")
    return "".join(word.capitalize() for word in name.split("_")).removesuffix("Custom") + "Custom"


def formula_files(name: str, formula: Formula) -> Files:
    """With its gradient, as an operator in a subfolder."""
    backward, grad = gradient_formula(formula), f"{name}_grad"
    gradient = gradient_text(grad, [*backward.inputs, *(each.name for each in formula.attributes)], formula.inputs)
    return with_gradient(name, _formula_files(name, formula, gradient), _formula_files(grad, backward, ""))


def with_gradient(name: str, files: Files, of_gradient: Files) -> Files:
    """And with a test."""
    return {**with_test(name, files), **{f"{name}_grad/{path}": text for path, text in of_gradient.items()}}


def with_test(name: str, files: Files) -> Files:
    test = {path: text for path, text in template_files(name, "elementwise").items() if path.startswith("test_")}
    return {**files, **test}


def filled_in(template: str, name: str, attributes: Sequence[Attribute], words: Mapping[str, str]) -> Files:
    """The files of a template with $words. Those that follow from the name and the attributes are added here."""
    type_ = type_of(name)
    described = {
        each.name: {"type": each.type} | ({} if each.default is None else {"default": each.default})
        for each in attributes
    }
    own = {
        "name": name,
        "type": type_,
        "stem": type_[: -len("Custom")],
        "entry": entry_of(type_),
        "attributes": f"attributes: {flow(described)}\n" if attributes else "",
        "reads": "".join(
            f"  tiling.{cpp_name(each.name)} = *context->GetAttrs()->GetAttrPointer<{CPP_TYPES[each.type]}>({at});\n"
            for at, each in enumerate(attributes)
        ),
    }
    sources = (_TEMPLATES / template).glob("*.in")
    return {source.stem: Template(source.read_text("utf-8")).substitute(own, **words) for source in sources}


def gradient_text(operator: str, arguments: Sequence[str], inputs: Sequence[str]) -> str:
    """For op.yaml, where the operator gives the gradient of each of those inputs."""
    call = f"{operator}({', '.join(arguments)})"
    picks = [f"[{at}]" for at in range(len(inputs))] if len(inputs) > 1 else [""]
    return "gradient:\n" + "".join(f"  {key(name)}: {call}{pick}\n" for name, pick in zip(inputs, picks))


def case_values(attributes: Sequence[Attribute]) -> str:
    """Of those that have no default."""
    return "".join(f", {key(each.name)}: {_SAMPLES[each.type]}" for each in attributes if each.default is None)


def flow(node: object) -> str:
    """As YAML, with quotes only where a name such as `on` would be read as something else."""
    return yaml.safe_dump(node, default_flow_style=True, sort_keys=False, width=1 << 20).strip()


def key(name: str) -> str:
    return flow({name: 0})[1 : -len(": 0}")]


def indented(lines: Iterable[str]) -> str:
    return "\n".join(f"    {line}" if line else "" for line in lines)


def _formula_files(name: str, formula: Formula, gradient: str) -> Files:
    kernel, stem = elementwise_kernel(formula), type_of(name)[: -len("Custom")]
    attributes, tensors = formula.attributes, [cpp_name(each) for each in (*formula.inputs, *formula.outputs)]
    words = {
        "summary": json.dumps(formula.text),
        "comment": as_comment(formula.text),
        "inputs": _of_one_shape(formula.inputs),
        "outputs": _of_one_shape(formula.outputs),
        "gradient": gradient,
        "case_values": case_values(attributes),
        "counts": f"kInputs = {len(formula.inputs)}, kOutputs = {len(formula.outputs)}, "
        f"kScratch = {kernel.scratch_count}",
        "fields": "".join(f"  float {cpp_name(each.name)};\n" for each in attributes),
        "scalars": ", ".join(f"plan.{cpp_name(each.name)}" for each in attributes),
        "form": "kTwoStages" if "Prepare" in kernel.bodies else "kAnyCount",
        "stages": "\n".join(
            f"  __aicore__ inline void {function}(const Tile<{stem}Op>& tile) const {{\n{indented(body)}\n  }}\n"
            for function, body in kernel.bodies.items()
        ),
        "addresses": ", ".join(f"GM_ADDR {each}" for each in tensors),
        "tensors": ", ".join(tensors),
        "dtype": f"DTYPE_{formula.inputs[0].upper()}",
        "parameters": ", ".join([*formula.inputs, *(each.name for each in attributes)]),
        "helpers": golden_helpers(list(formula.outputs.values())),
        "golden": indented(golden_body(formula)),
    }
    return filled_in("formula", name, attributes, words)


def _of_one_shape(names: Iterable[str]) -> str:
    return "".join(f"  {key(name)}: {{type: T, shape: [...]}}\n" for name in names)
