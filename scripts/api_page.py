"""Writes docs/ascend-c.md from the runtime's headers, and from targets/."""

from __future__ import annotations

import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ms_custom_ops._base.targets import Target, by_name, socs

ROOT = Path(__file__).resolve().parents[1]
RUNTIME = ROOT / "cpu_runtime"
PUBLIC = ("AscendC", "ge", "gert", "ops", "platform_ascendc", "matmul_tiling")
INTERNAL = re.compile(
    r"Data|Mco.*|View|Keep|Pieces|CountShares|BitsOf|MultipleOf|ShareOf|BaseOf|Axis|MoveTo|ConfigOf|Set|Position|Named|SlotOf|InfoOf|Take|Here|[A-Z]"
)
INTRODUCTION = """# The Ascend C that runs here

```cpp
AscendC::Add(z, x, y, 256);                        // the count form: 256 elements
AscendC::Add(z, x, y, 64, 4, {1, 1, 1, 8, 8, 8});  // the mask form: 4 repeats of 64 floats
```

Every name on this page works on the `cpu` and `checked` backends, and a vector call has both of those forms. A name
that is not here, such as one of the communication APIs, fails to compile with an error that names it. You may include
an API's own header, such as `lib/math/erf.h`, but you do not need to.

These are not in the tables, and work too:

- the compiler's own instructions, such as `pipe_barrier`, `copy_gm_to_ubuf`, `vadd`, `vcadd` and `vconv_f322f16`;
- its `block_idx`, `min`, `max` and `sqrt`, and literals such as `2.0h`;
- constants such as `ONE_BLK_SIZE`.

Tiling data may take up to 2048 bytes, or 32768 in [a CANN project](projects.md). A tensor may have up to 32 dimensions.

`scripts/api_page.py` writes this page from the runtime's headers and from `targets/`.
"""
SUPPORT_INTRODUCTION = """`Exp` takes `half` and `float` on every SoC, for example, and the 310P has no `DataCopyPad`.
The `checked` backend reports a call or a type that [the chosen SoC](ascend.md#the-socs) lacks. The `cpu` backend
accepts more than these tables list, so a kernel that runs there may still not build for a device.
"""


def preprocessed(source: Path) -> Iterator[tuple[Path, str]]:
    command = ["c++", "-std=c++17", "-E", "-w", "-x", "c++", f"-I{RUNTIME}", f"-I{RUNTIME}/include", str(source)]
    pieces = re.split(r'^# \d+ "(.*)".*$', subprocess.check_output(command, text=True), flags=re.MULTILINE)
    return ((Path(file), text) for file, text in zip(pieces[1::2], pieces[2::2]) if file.startswith(str(RUNTIME)))


def declared_names(source: Path) -> dict[Path, set[str]]:
    """The functions, types and methods in the vendor's namespaces, and the macros."""
    names: dict[Path, set[str]] = defaultdict(set)
    scopes: list[str] = []
    statement: list[str] = []
    for file, text in preprocessed(source):
        text = re.sub(r"__attribute__\(\(\w+\)\)|= \{\}", "", text)
        for token in re.findall(r'"(?:\\.|[^"\\])*"|\w+|\S', text):
            is_public = ((scopes[:1] and scopes[0] in PUBLIC) or scopes == ["mco", "View"]) and "code" not in scopes
            if token == "(" and is_public and "(" not in statement:
                names[file].update(statement[-1:])
            if token == "{":
                head = re.search(r"\b(namespace|class|struct|enum)( class)? (\w+)[^()]*$", " ".join(statement))
                names[file].update([head[3]] if head and is_public else [])
                scopes.append(head[3] if head and head[1] != "enum" else "code")
            if token == "}":
                scopes.pop()
            statement = [] if token in "{};" else [*statement, token]
    for file in names:
        macros = re.findall(r"^#define (?!MCO_|DT_|__[A-Z])(\w+)", file.read_text(), re.MULTILINE)
        names[file] = {
            name for name in names[file] if (name[0].isupper() or name == "printf") and not INTERNAL.fullmatch(name)
        } | set(macros)
    return names


def names_table(header: str, within: str = "") -> list[str]:
    rows = [
        f"| {file.read_text().splitlines()[0][3:].split('. ')[0].split(':')[0].rstrip('.')} "
        f"| {', '.join(f'`{name}`' for name in sorted(names))} |"
        for file, names in sorted(declared_names(RUNTIME / "include" / header).items())
        if names and file.is_relative_to(RUNTIME / within)
    ]
    return ["| Topic | Names |", "|---|---|", *rows]


def support_table(heading: str, table_of: Callable[[Target], Mapping[str, str]]) -> list[str]:
    """Names that the SoCs treat alike share a row, and SoCs that have the same table share a column."""
    columns: dict[str, dict[str, str]] = {}
    for soc in (each for each in socs().values() if each.name == each.family):
        table, title = by_name(table_of(soc)), soc.name.removeprefix("ascend").upper()
        twin = next((other for other in columns if columns[other] == table), None)
        columns[f"{twin}, {title}" if twin else title] = table
        if twin:
            del columns[twin]
    titles = sorted(columns, reverse=True)
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in dict.fromkeys(name for title in titles for name in columns[title]):
        cells = (columns[title].get(name, "no").replace("any", "yes") for title in titles)
        rows[tuple(", ".join(cell.split()) for cell in cells)].append(name.replace(">", " to "))
    lines = [f"| {' | '.join([', '.join(names), *cells])} |" for cells, names in rows.items()]
    return [f"| {' | '.join([heading, *titles])} |", "|---" * (len(titles) + 1) + "|", *lines]


def page() -> str:
    lines = [INTRODUCTION, "## Kernel side\n", *names_table("lib/matmul_intf.h")]
    lines += ["\n## Host side\n", *names_table("register/op_def_registry.h")]
    lines += ["\n## The library's host side\n", *names_table("tiling/tiling_api.h", within="cann/library")]
    lines += ["\n## What each SoC has\n", SUPPORT_INTRODUCTION]
    calls, casts = (
        support_table("Calls", lambda soc: soc.calls),
        support_table("Cast, with CAST_", lambda soc: soc.casts),
    )
    return "\n".join([*lines, *calls, "", *casts, ""])


if __name__ == "__main__":
    (ROOT / "docs/ascend-c.md").write_text(page())
