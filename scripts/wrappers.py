"""Writes the public functions and cells of the built-in operators, from each one's op.yaml and wrappers.yaml.

They are written out, and not made at run time, so that editors, mypy and MindSpore's compiler can read them.
"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

import yaml

from ms_custom_ops._spec import SIZE, builtin_folders, read_spec
from ms_custom_ops._spec.model import python_name

PACKAGE = Path(__file__).resolve().parents[1] / "ms_custom_ops"
MARK = "# From here on, written by scripts/wrappers.py from op_impl/*/wrappers.yaml.\n"
TENSORS = {"numpy": "np.ndarray", "mindspore": "ms.Tensor"}
SIZES = {"numpy": "int | np.integer | np.ndarray", "mindspore": "int | ms.Tensor"}


class Wrapper:
    def __init__(self, folder):
        self.spec, self.texts = read_spec(folder), yaml.safe_load((folder / "wrappers.yaml").read_text("utf-8"))
        self.name, self.cell, self.key = self.spec.name, self.texts["cell"], self.spec.name.upper()
        self.inputs = [python_name(each.name) for each in self.spec.inputs]
        self.attributes = [python_name(each.name) for each in self.spec.attributes]

    def numpy_function(self):
        return f"""
def {self.name}({self.signature("numpy")}, *, out: {self.result("numpy")} | None = None, backend: _Backend | None = None
) -> {self.result("numpy")}:
{self.docstring("numpy")}
    return _function({self.name!r})({as_tuple(self.inputs + self.attributes)}, out, backend)
"""

    def mindspore_function(self):
        if self.texts.get("takes_input"):
            return self.mindspore_function_with_input()
        return f"""
def {self.name}({self.signature("mindspore")}, *, backend: Backend | None = None) -> {self.result("mindspore")}:
{self.docstring("mindspore")}
    return {self.applied(self.key, "backend", self.attributes)}
{self.refusing_twin()}"""

    def refusing_twin(self):
        """For a function whose namesake in MindSpore is called in another way. Type checkers see the plain one."""
        if not (theirs := self.texts.get("mindspore_function")):
            return ""
        defaults = [f"{name}={default}" for name, _, default in self.attribute_parameters()]
        words = [
            *(f"{name}=None" for name in self.inputs),
            *defaults,
            "*",
            *(f"{name}=None" for name in theirs["keywords"]),
        ]
        signs = [f"{name} is not None" for name in theirs["keywords"]]
        signs += [f"{self.inputs[-1]} is None", f"isinstance({self.inputs[-1]}, int)"]
        message = f"{self.name} takes {', '.join(self.inputs + self.attributes)}; {theirs['advice']}"
        return f"""
if not TYPE_CHECKING:
    @in_place_of({self.name})
    def {self.name}({", ".join(words)}, backend=None):
        if {" or ".join(signs)}:
            raise TypeError({literal(message)})
        return {self.applied(self.key, "backend", self.attributes)}
"""

    def mindspore_function_with_input(self):
        """Its first argument may also be given as `input`, as MindSpore's function of the same job calls it."""
        first, *others = declared = [*self.input_parameters("mindspore"), *self.attribute_parameters()]
        ending = f"backend: Backend | None = None) -> {self.result('mindspore')}:"
        lenient = [(name, type_, default) if default else (name, "Any", "None") for name, type_, default in declared]
        return f"""
@overload
def {self.name}({parameters(declared)}, *, {ending} ...
@overload
def {self.name}(*, {parameters([("input", *first[1:]), *others])}, {ending} ...
@shown_as({self.key})
def {self.name}({parameters(lenient)}, *, input: Any = None, {ending}
{self.docstring("mindspore")}
    {first[0]} = {first[0]} if input is None else given_as_input({first[0]}, input)
    return {self.applied(self.key, "backend", self.attributes)}
"""

    def cell_class(self):
        stored = [f"self.{name}" for name in self.attributes]
        *others, last = self.inputs
        initialiser = f"""
    def __init__(self, {parameters(self.attribute_parameters())}, backend: Backend | None = None) -> None:
        {self.first_argument_guard()}super().__init__(backend)
        [{", ".join(stored)}] = attribute_values(BY_KEY[functions.{self.key}].spec, [{", ".join(self.attributes)}])
"""
        return f"""
class {self.cell}(_OperatorCell):
    \"""`{self.name}` as a cell, which is called with {f"{', '.join(others)} and {last}" if others else last}.\"""
{initialiser if stored else ""}
    def construct(self, {parameters(self.input_parameters("mindspore"))}) -> {self.result("mindspore")}:
        return {self.applied(f"functions.{self.key}", "self.backend", stored)}

    def _operator(self) -> tuple[str, tuple[Any, ...]]:
        return functions.{self.key}, {as_tuple(stored)}
"""

    def first_argument_guard(self):
        """For a cell whose namesake in MindSpore takes something else first, which its type gives away."""
        if not (theirs := self.texts.get("mindspore_cell")):
            return ""
        first = self.attributes[0]
        message = literal(f"{self.cell} takes {first} first; {theirs['advice']}")
        return f"if isinstance({first}, {theirs['first']}):\n            raise TypeError({message})\n        "

    def applied(self, key, backend, attributes):
        if self.spec.is_variadic:
            return f"apply_by_name({key}, {backend}, {as_tuple(self.inputs + attributes)}, ())"
        return f"apply({key}, {backend}, {', '.join(self.inputs + attributes)})"

    def signature(self, library):
        return parameters([*self.input_parameters(library), *self.attribute_parameters()])

    def input_parameters(self, library):
        for name, each in zip(self.inputs, self.spec.inputs):
            type_ = SIZES[library] if each.type == SIZE else tensors(each, library)
            if each.takes_number:
                type_ = f"{'int' if each.dtype(self.spec.dtypes[0]) == 'int32' else 'float'} | {type_}"
            yield (name, f"{type_} | None", "None") if each.is_optional else (name, type_, None)

    def attribute_parameters(self):
        for name, each in zip(self.attributes, self.spec.attributes):
            type_ = "str" if each.type == "string" else f"tuple[{each.type}, ...]" if each.is_list else each.type
            if each.takes_none:
                yield name, f"{type_} | None", "None"
            else:
                yield name, type_, None if each.default is None else repr(each.default)

    def result(self, library):
        results = [tensors(each, library) for each in self.spec.outputs]
        return results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]"

    def docstring(self, library):
        return textwrap.indent(f'"""{self.texts["doc"]}\n{self.texts[library]}"""', "    ")


def tensors(parameter, library):
    return f"list[{TENSORS[library]}]" if parameter.list_of else TENSORS[library]


def parameters(triples):
    """Of names, types and defaults. Python allows a default only after the last parameter without one."""
    words, has_default = [], True
    for name, type_, default in reversed(list(triples)):
        has_default &= default is not None
        words.insert(0, f"{name}: {type_}" + (f" = {default}" if has_default else ""))
    return ", ".join(words)


def literal(text):
    """In pieces that fit a line. Braces make it an f-string."""
    return " ".join("f" * ("{" in piece) + repr(piece) for piece in textwrap.wrap(text, 96, drop_whitespace=False))


def as_tuple(items):
    return f"({', '.join(items)}{',' if len(items) == 1 else ''})"


def endings(wrappers):
    """What follows the mark in each file."""
    names, cells = [each.name for each in wrappers], sorted(each.cell for each in wrappers)
    keys = "".join(f"{each.key} = builtin({each.name!r}).key\n" for each in wrappers)
    used = sorted({"apply_by_name" if each.spec.is_variadic else "apply" for each in wrappers})
    imports = f"""from ms_custom_ops._base.backends import Backend
from ms_custom_ops._mindspore.input_keyword import given_as_input, in_place_of, shown_as
from ms_custom_ops._mindspore.traced import {", ".join(used)}
from ms_custom_ops._runtime.implementation import builtin

"""
    return {
        "__init__.py": f"""
if _typing.TYPE_CHECKING:
    from ms_custom_ops._mindspore.cells import {", ".join(sorted(cells, key=str.lower))}
    from ms_custom_ops._mindspore.functions import {", ".join(names)}

__all__ += {cells + names}
_CELLS = {cells}
_FUNCTIONS = {names}
""",
        "numpy.py": f"__all__ = {names}\n" + "".join(each.numpy_function() for each in wrappers),
        "_mindspore/functions.py": imports + keys + "".join(each.mindspore_function() for each in wrappers),
        "_mindspore/cells.py": "".join(each.cell_class() for each in wrappers),
    }


def files(folders):
    """The whole text of each, as ruff formats it."""
    wrappers = [Wrapper(folder) for folder in folders if (folder / "wrappers.yaml").is_file()]
    for name, ending in endings(wrappers).items():
        text = re.sub(f"(?s)(?<={re.escape(MARK)}).*", "", (PACKAGE / name).read_text("utf-8")) + ending
        command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(PACKAGE / name)]
        yield PACKAGE / name, subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


if __name__ == "__main__":
    for path, text in files(builtin_folders().values()):
        path.write_text(text, "utf-8")
