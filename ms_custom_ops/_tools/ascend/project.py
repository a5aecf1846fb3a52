"""Writes operators as a CANN operator project."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ms_custom_ops._base import paths
from ms_custom_ops._base.targets import by_name, find_soc
from ms_custom_ops._runtime.package import VENDOR
from ms_custom_ops._spec import Spec
from ms_custom_ops._spec.socs import Rules
from ms_custom_ops._toolchain.recipes import own_folders
from ms_custom_ops._toolchain.sources import included_files, with_headers_renamed
from ms_custom_ops._toolchain.stated_shapes import INFERENCE_HEADER, inference_source
from ms_custom_ops._tools.ascend.definition import definition_source

_FILES = Path(__file__).with_name("files")
_MANIFEST = ".written-files"


def write_project(folder: Path, operators: Mapping[Spec, Sequence[str]], family: str) -> None:
    """Each operator comes with its dtypes. It replaces what an earlier call wrote there, and nothing else."""
    files: dict[str, bytes] = {}
    for spec, dtypes in operators.items():
        if spec.is_project:
            raise ValueError(f"{spec.project} is a CANN project already; build it with its own build files")
        Rules(family).require_calls_of(spec)
        if any(each.list_of for each in spec.inputs) and "ListTensorDesc" not in by_name(find_soc(family).calls):
            raise ValueError(f"{spec.name} takes a list of tensors, but {family} has no ListTensorDesc to read one")
        if f"op_host/{spec.entry}.cpp" in files:
            raise ValueError(f"two of the operators have the type {spec.type}; give one another `type` in its op.yaml")
        files |= _sources(spec)
        files[f"op_host/{spec.entry}.cpp"] += definition_source(spec, dtypes, family).encode()
    has_sigmoid = any(spec.type == "SigmoidCustom" and "float32" in dtypes for spec, dtypes in operators.items())
    for source in sorted(filter(Path.is_file, _FILES.glob("project/**/*"))):
        name = source.relative_to(_FILES / "project").as_posix()
        if has_sigmoid or not name.startswith("example/"):
            files[name] = (
                source.read_bytes().replace(b"@FAMILY@", family.encode()).replace(b"@VENDOR@", VENDOR.encode())
            )

    manifest = folder / _MANIFEST
    earlier = set(manifest.read_text().split()) if manifest.is_file() else set()
    for name in files:
        if name not in earlier and os.path.lexists(folder / name):
            raise ValueError(f"{folder / name} exists, and this command did not write it; choose another --out")
    for path in folder.glob("*/*"):
        if path.relative_to(folder).as_posix() in earlier - set(files):
            path.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    manifest.write_text("".join(f"{name}\n" for name in sorted(files)))
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def _sources(spec: Spec) -> dict[str, bytes]:
    """CANN wants two flat folders. Every line keeps its number, and only the names in #include change."""
    folders, [host], inference = own_folders(spec), spec.hosts, inference_source(spec)
    kernel_headers = included_files(spec.kernel, folders)
    inference_headers = [INFERENCE_HEADER, *included_files(INFERENCE_HEADER, folders)] if inference else []
    places = {
        header: f"op_{'kernel' if header in kernel_headers or paths.KERNELS in header.parents else 'host'}/"
        + _flat_name(spec, header)
        for header in (*kernel_headers, *included_files(host, folders), *inference_headers)
    }
    if len(set(places.values())) < len(places):
        raise ValueError(f"{spec.name} has two headers whose names would be the same in a flat folder")
    places |= {spec.kernel: f"op_kernel/{spec.entry}.cpp", host: f"op_host/{spec.entry}.cpp"}

    def moved(source: Path) -> bytes:
        folder = os.path.dirname(places[source])
        appended = f"\n\n// From here on, written from op.yaml.\n{inference}" if source == host else ""
        text = with_headers_renamed(
            source, folders, lambda each: os.path.relpath(places[each], folder), appended.encode()
        )
        if spec.options.defines and source in (spec.kernel, host):
            return os.fsencode(f"{spec.options.directives}#line 1\n") + text
        return text

    return {place: moved(source) for source, place in places.items()}


def _flat_name(spec: Spec, header: Path) -> str:
    """Each ends in .h, since CANN compiles every .cpp that it finds."""
    roots = (paths.KERNELS, paths.OPERATORS, spec.folder, *spec.options.include_dirs)
    root = next((each for each in roots if each in header.parents), header.parent)
    name = re.sub(r"\W", "_", str(header.relative_to(root)).removesuffix(".h"), flags=re.ASCII)
    return f"{name}.h" if root in (paths.KERNELS, paths.OPERATORS) else f"{spec.entry}_{name}.h"
