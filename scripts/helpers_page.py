"""Writes docs/helpers.md from the headers in aicore_kernels/common/ and op_impl/common/."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ms_custom_ops._toolchain.sources import included_files

ROOT = Path(__file__).resolve().parents[1]
KERNELS, HOSTS = ROOT / "aicore_kernels/common", ROOT / "op_impl/common"
# The headers that are meant for authors. The others serve these, or a built-in operator.
SECTIONS = {
    "Basics": (KERNELS, "basics copies soc"),
    "Elementwise kernels": (KERNELS, "elementwise tile elementwise_tiling"),
    "Kernels on rows": (KERNELS, "row_frame column_sums row_piece row_tiling"),
    "Kernels on tensors that broadcast": (KERNELS, "view_frame view_sums view view_tiling"),
    "Kernels that walk through tiles": (KERNELS, "tiles tile_reader tile_writer tile_sum chain pairwise_sum"),
    "Functions": (KERNELS, "logistic tanh bounded_exp functions round_to_whole"),
    "Sorting": (KERNELS, "records record_layout run_merger"),
    "Products": (KERNELS, "product product_job product_tiling"),
    "Host code": (HOSTS, "plans host optional view_plans view_shapes"),
}
# In those headers, what only our own frames use.
INTERNAL = {
    *("Declared", "kHasPerRow", "RowFrame", "RowLayout", "RowPiece", "kAtLeastOne", "kIdentityOf", "PaddedLength"),
    *("CoreMeeting", "GroupSums", "GroupAdder", "SumGroups", "kRowGroupLength", "kLeastRowGroups", "ColumnSumBytes"),
    *("kComputeFormOf", "RunStages", "Share", "WordsOf", "SpreadTerms", "GradientAdder", "kViewsOf", "Views"),
    *("RowWidth", "RowIndex", "TermsAt", "Spread", "Placement", "ViewLayout", "ProductTile", "Axis", "MergedAxes"),
    *("CutLongRows", "PlacementOf", "ShareIfOneRow", "CommonShape", "Sizes", "kStandInRank"),
}
INTRODUCTION = """# The helpers in `common/`

`scripts/helpers_page.py` writes this page from the headers. A kernel or its host code includes one by its name:

```cpp
#include "common/tiles.h"
```

A kernel's helpers are in the namespace `kernels`, and its functions are `__aicore__ inline`. Those of host code are in
`host`, and the tiling structs that both share are global. A header that comes with another need not be included.
"""
_NOT_CODE = re.compile(r'//.*|"[^"\n]*"')
_PARAGRAPH_END = re.compile(r"\n\n(?!    )")  # a blank line inside an example is followed by a deeper one
_NAME = re.compile(r"(?:struct|class|enum) (?!class)(\w+)|(\w+)(?:<.*>)? =|(\w+)\(")


def declarations(code: str, is_public: bool = True) -> Iterator[str]:
    """Each with the comment above it, and with no function's body. The code is as clang-format leaves it."""
    lines, above = iter(code.splitlines()), []
    for line in lines:
        text = line.strip()
        if text.startswith("//"):
            above.append(line)
            continue
        if text in ("public:", "private:", "protected:"):
            is_public = text == "public:"
        elif macro := re.match(r"#define (\w+\([^)]*\))", text):
            yield "\n".join([*above, f"#define {macro[1]}"])
        elif text and not re.match(r"#|namespace (kernels|host) |\}|using namespace", text):
            statement = line
            while not _is_whole(_NOT_CODE.sub("", statement).rstrip()):
                statement += "\n" + next(lines)
            if is_public and not re.match(r"namespace|static_assert", text) and _name(statement) not in INTERNAL:
                yield "\n".join([*above, _without_body(statement)])
        above = []


def _is_whole(code: str) -> bool:
    return code.endswith((";", "}")) and all(code.count(left) == code.count(right) for left, right in ("()", "{}"))


def _name(statement: str) -> str:
    match = _NAME.search(re.sub(r"^\s*template <.*>\n", "", statement))
    return match[match.lastindex] if match else ""


def _without_body(statement: str) -> str:
    if record := re.match(r"((?:\s*template <[^{]*>\n)?\s*(struct|class) [^{;]*\{.*)\n((?s:.*))\n(\s*\};)", statement):
        members = declarations(record[3], is_public=record[2] == "struct")
        return "\n".join([record[1], *[" public:"] * (record[2] == "class"), *members, record[4]])
    if not _NOT_CODE.sub("", statement).rstrip().endswith("}"):
        return statement
    head = re.split(r"(?<=\))( const)?\s+(?:\{|: )", statement, maxsplit=1)
    return _rewrapped(head[0] + (head[1] or "") + ";")


def _rewrapped(signature: str) -> str:
    """Without the qualifiers that all have, its lines no longer align."""
    template, rest = re.match(r"(\s*template <.*>\n)?((?s:.*))", signature).groups("")
    indent = rest[: len(rest) - len(rest.lstrip())]
    words = " ".join(re.sub(r"__aicore__ |\binline |\[\[maybe_unused\]\] ", "", rest).split()).replace("( ", "(")
    unbreakable = re.sub(r"(?<!,) ", "\0", words)
    lines = textwrap.wrap(unbreakable, 120, initial_indent=indent, subsequent_indent=indent + 4 * " ")
    return template + "\n".join(lines).replace("\0", " ")


def header_text(file: Path, others: list[Path]) -> str:
    purpose, _, code = file.read_text().partition("#pragma once\n")
    parent = next((each for each in others if file in included_files(each, [file.parents[1]])), None)
    paragraphs = [
        f"```cpp\n{textwrap.dedent(each)}\n```" if each.startswith(" ") else each.replace("<", "&lt;")
        for each in _PARAGRAPH_END.split(re.sub(r"^// ?", "", purpose, flags=re.MULTILINE).strip())
    ]
    note = [f"It comes with `{parent.name}`."] if parent else []
    listed = "\n\n".join(dict.fromkeys(declarations(code)))
    return "\n\n".join([f"### {file.name}", *paragraphs, *note, f"```cpp\n{listed}\n```"])


def page() -> str:
    parts = [INTRODUCTION.rstrip()]
    for title, (folder, names) in SECTIONS.items():
        files = [folder / f"{name}.h" for name in names.split()]
        parts += [f"## {title}", *(header_text(file, files[:at]) for at, file in enumerate(files))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    (ROOT / "docs/helpers.md").write_text(page())
