"""What goes into each library. There is one for each operator and dtype, and they share one with the runtime."""

from __future__ import annotations

import ctypes
import functools
import hashlib
import os
import platform
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ms_custom_ops._base import paths
from ms_custom_ops._base.dtypes import DTYPES
from ms_custom_ops._base.targets import Target, cpu_target
from ms_custom_ops._spec import Parameter, Spec
from ms_custom_ops._spec.model import Launch
from ms_custom_ops._spec.socs import Rules, choose_rules
from ms_custom_ops._spec.source_options import SourceOptions
from ms_custom_ops._spec.waivers import KINDS, Waiver
from ms_custom_ops._toolchain.api_headers import api_header_flags
from ms_custom_ops._toolchain.compiler import KEEP_ENDLESS_LOOPS, configured_flags, folders_in
from ms_custom_ops._toolchain.cube import device_code, entries_flag, uses_cube
from ms_custom_ops._toolchain.isa import InstructionSet
from ms_custom_ops._toolchain.launches import without_launches
from ms_custom_ops._toolchain.sources import code_of, digest_sources, mentions
from ms_custom_ops._toolchain.stated_shapes import infer_function, inference_source

COMPILE_FLAGS = (
    "-std=c++17",
    "-fPIC",
    "-fvisibility=hidden",
    "-ffp-contract=off",  # a Mul and then an Add round twice on the device too
    "-fno-strict-aliasing",  # ReinterpretCast views one buffer as several types
    "-fwrapv",  # integer vector instructions wrap around
    "-fno-math-errno",
    "-Wno-psabi",  # g++ would remark on our vectors of 64-bit elements
    "-ffunction-sections",  # so that a launcher, which calls ACL, is dropped
    "-D_GLIBCXX_USE_CXX11_ABI=0",  # MindSpore's strings
)
# A finding in a helper is traced to the author's line through these frames, and with an addr2line of any age.
_FRAME_FLAGS = ("-fno-omit-frame-pointer", "-fno-optimize-sibling-calls")
BACKEND_FLAGS = {"cpu": ("-O2",), "checked": ("-O1", "-gdwarf-4", *_FRAME_FLAGS, KEEP_ENDLESS_LOOPS, "-DMCO_CHECKED")}
_HOST_FLAGS = ("-O1", "-g1", KEEP_ENDLESS_LOOPS)
_PROJECT_HOST_FLAGS = ("-O0", "-g1")  # much code, which runs for microseconds
# MindSpore closes a library with its graph, while the pool's threads are in it. And a kernel named hypot is not libm's.
LINK_FLAGS = (
    "-shared",
    "-pthread",
    "-Wl,-z,nodelete",
    "-Wl,-Bsymbolic-functions",
    "-Wl,--gc-sections",
    "-Wl,-rpath,$ORIGIN",
)

_RUNTIME_FOLDERS = (paths.RUNTIME, paths.RUNTIME / "include")
_KERNEL_HEADER, _HOST_HEADER = "kernel_operator.h", "register/op_def_registry.h"
_GUARD = rb"\s*#\s*(?:pragma\s+once|ifndef\s+(\w+)\s+#\s*define\s+\1\b)"
_FIRST_INCLUDE = re.compile(rb'(?:%s)?\s*#\s*include\s*["<](?P<name>[\w/.]+)[">]' % _GUARD)
_MOST_LEADING_HEADERS = 4
# The vendor's compiler finds an unqualified ReduceSum<float> by its arguments, which g++ does from C++20 on.
_DIALECT = "-std=c++2a"
_KERNEL_MACROS = (b"DTYPE_", b"__CCE_AICORE__", b"__NPU_ARCH__")
_BACKEND_SOURCES = ("call", "c_interface", "mindspore")  # what all backends have


@dataclass(frozen=True)
class Unit:
    """One run of the compiler, over the sources as if they were one file."""

    sources: tuple[Path, ...]
    include_folders: tuple[Path, ...]
    flags: tuple[str, ...]
    written: str = ""  # source that is written from the operator's definition
    written_place: int = 0  # how many of the sources come before it
    written_includes: tuple[Path, ...] = ()
    is_shared: bool = False  # other libraries have it too, so its object is worth keeping
    header: Unit | None = None  # what its sources start with, and so may be precompiled

    def digest(self) -> bytes:
        sources = digest_sources(
            (*self.sources, *self.written_includes), (*folders_in(self.flags), *self.include_folders)
        )
        return hashlib.sha256(repr((self.flags, self.written, self.written_place, sources)).encode()).digest()

    def arguments(self, scratch: Path) -> list[str]:
        """What has to be written for the compiler goes into files whose names start with `scratch`."""
        pieces: list[tuple[bytes | None, Path | None]] = [(without_launches(each), each) for each in self.sources]
        pieces.insert(self.written_place, (self.written.encode(), None))
        files = []
        for at, (text, source) in enumerate(pieces):
            if text:
                source = Path(f"{scratch}.{at}.cpp")
                source.write_bytes(text)
            files += ["-include", str(source)] if source else []
        del files[-2]
        api_headers = api_header_flags(self.sources, self.include_folders, Path(f"{scratch}.include"))
        return [*self.flags, *(f"-I{folder}" for folder in self.include_folders), *api_headers, *files]


@dataclass(frozen=True)
class Recipe:
    label: str  # for people
    stem: str
    units: tuple[Unit, ...]
    link_flags: tuple[str, ...]
    runtime: Recipe | None = None
    later: Unit | None = None  # what is built next. If this one fails, what that lacks is reported too

    @property
    def linked(self) -> list[Recipe]:
        """Its runtime, that one's, and so on."""
        return [self.runtime, *self.runtime.linked] if self.runtime else []

    @functools.cached_property
    def file_name(self) -> str:
        return self.current_file_name()

    def current_file_name(self) -> str:
        """Named by all that goes into it, but not by the compiler: a machine without one can find it too."""
        linked = self.runtime.file_name if self.runtime else ""
        digest = hashlib.sha256(repr((platform.machine(), self.link_flags, linked)).encode())
        for unit in self.units:
            digest.update(unit.digest())
        return f"{self.stem}-{digest.hexdigest()[:20]}.so"


def runtime_recipe(backend: str) -> Recipe:
    return _runtime_recipe(backend, configured_flags())


@functools.cache  # so that its sources are hashed once, and not for each library
def _runtime_recipe(backend: str, user_flags: tuple[str, ...]) -> Recipe:
    # Few units, since most of the time goes on the standard library's headers.
    flags = (*COMPILE_FLAGS, "-O2", *user_flags)
    shared = (paths.RUNTIME / f"backends/{name}.cpp" for name in _BACKEND_SOURCES)
    common = (*_sources_in("base"), *_sources_in("machine"), *_sources_in("cann"), *shared)
    checks = _sources_in("checks") if backend == "checked" else []
    own = (paths.RUNTIME / f"backends/{backend}.cpp", *checks)
    # The checks run as fast at -O1, and compile in two thirds of the time.
    own_flags = (*COMPILE_FLAGS, "-O1", *_FRAME_FLAGS, *user_flags) if checks else flags
    units = (Unit(own, _RUNTIME_FOLDERS, own_flags), Unit(common, _RUNTIME_FOLDERS, flags, is_shared=True))
    return Recipe(f"the {backend} runtime", f"libmco_runtime-{backend}", units, (*LINK_FLAGS, *user_flags))


def cube_recipe(backend: str, isa: InstructionSet, runtime: Recipe) -> Recipe:
    """The Cube unit's calls and the Matmul API, for all kernels that use them."""
    checking = ("-DMCO_CHECKED",) if backend == "checked" else ()
    flags = (*COMPILE_FLAGS, "-O2", *checking, *isa.flags, *configured_flags())
    sources = (*_sources_in("ascendc/cube"), *_sources_in("ascendc/library/matmul"))
    units = (Unit(sources, _RUNTIME_FOLDERS, flags, is_shared=True),)
    link_flags = (*LINK_FLAGS, *configured_flags())
    return Recipe(f"the {backend} Cube unit", f"libmco_cube-{backend}-{isa.name}", units, link_flags, runtime)


def for_cube_cores(unit: Unit, target: Target, more_flags: Sequence[str] = ()) -> Unit:
    """With the macros that the device's compiler defines for those."""
    vector_macros = _definitions(target.macros)
    flags = (*(flag for flag in unit.flags if flag not in vector_macros), *_definitions(target.cube_macros))
    return replace(unit, flags=(*flags, *more_flags), header=unit.header and for_cube_cores(unit.header, target))


def operator_recipe(spec: Spec, dtype: str, backend: str, isa: InstructionSet, rules: Rules | None = None) -> Recipe:
    """`rules` are for the checked backend and for a project, and by default come from the environment."""
    if spec.launch:
        bare, described = (spec.kernel, _entry("bare_kernel")), (_entry("described_host"), _entry("host"))
        return _recipe(spec, dtype, backend, isa, rules, bare, described, _launch_macros(spec.launch))
    host = (_entry("registered"), _entry("host")) if spec.is_project else (*spec.hosts, _entry("host"))
    arguments = _template_arguments(spec)
    kernel = (spec.kernel, _entry("keyed_kernel" if arguments else "kernel"))
    return _recipe(
        spec, dtype, backend, isa, rules, kernel, host, {"MCO_TEMPLATE_ARGUMENTS": arguments} if arguments else {}
    )


def bare_recipe(spec: Spec, entry: str, kinds: str, backend: str, isa: InstructionSet) -> Recipe:
    """For a kernel with no host code, all of whose arrays are inputs."""
    macros = _argument_macros(entry, kinds, [kinds.count("a", 0, at) for at in range(len(kinds))])
    kernel, host = (spec.kernel, _entry("bare_kernel")), (_entry("bare_host"), _entry("host"))
    return _recipe(spec, spec.dtypes[0], backend, isa, None, kernel, host, macros)


def definition_recipe(
    folder: Path, type_: str, hosts: Sequence[Path], options: SourceOptions, kernel: Path | None
) -> Recipe:
    """A library that says what a CANN project's OpDef holds."""
    folders = _project_folders(folder, options)
    host_folders = _search_path(folders, "op_kernel")
    units = tuple(_project_host((source,), host_folders, options) for source in (*hosts, _entry("definition")))
    flags = (*COMPILE_FLAGS, *_definitions(cpu_target().macros), *configured_flags(), *options.macro_flags, _DIALECT)
    later = Unit((kernel,), _search_path(folders, "op_host"), flags) if kernel else None
    link_flags = (*LINK_FLAGS, *configured_flags())
    return Recipe(f"the definition of {type_}", f"{type_}-definition", units, link_flags, runtime_recipe("cpu"), later)


def aot_function(spec: Spec) -> str:
    """The function that ops.Custom is told to call."""
    return f"Run{spec.type}"


def own_folders(spec: Spec) -> tuple[Path, ...]:
    """Where an operator's sources find their headers, apart from the runtime's."""
    if spec.project:
        return _project_folders(spec.project, spec.options)
    beside = (source.parent for source in (spec.kernel, *spec.hosts))
    return tuple(dict.fromkeys((*spec.options.include_dirs, *beside, spec.folder, paths.KERNELS, paths.OPERATORS)))


def _project_folders(folder: Path, options: SourceOptions) -> tuple[Path, ...]:
    return (*options.include_dirs, folder / "op_kernel", folder / "op_host", folder)


def _search_path(own: Sequence[Path], other_side: str) -> tuple[Path, ...]:
    """A header of the operator's comes before one of CANN's with the same name, such as log/log.h.

    And kernels and hosts each have a common.h, so the folders of the other side come last.
    """
    runtime, vendors_names = _RUNTIME_FOLDERS
    return (runtime, *sorted(own, key=lambda folder: other_side in folder.parts), vendors_names)


def _recipe(
    spec: Spec,
    dtype: str,
    backend: str,
    isa: InstructionSet,
    rules: Rules | None,
    kernel: tuple[Path, ...],
    host: tuple[Path, ...],
    macros: Mapping[str, object],
) -> Recipe:
    is_checked = backend == "checked"
    if is_checked:
        rules = rules or choose_rules(spec=spec)
        rules.require_calls_of(spec)
    elif spec.is_foreign:
        rules = choose_rules(rules.soc if rules else None, strict=False, spec=spec)
    else:
        rules = Rules()
    # The twins come first, and so take the place of the device's files of the same names.
    twins = () if is_checked or spec.is_foreign else (paths.KERNELS / "cpu_twins",)
    folders = (*twins, *_search_path(own_folders(spec), "op_host"))
    interface, types = _definitions({**_interface_macros(spec), **macros}), _definitions(_type_macros(spec, dtype))
    target = rules.target if is_checked or spec.is_foreign else cpu_target()
    architecture = _definitions(target.macros)
    dialect = (_DIALECT,) if spec.golden is None or spec.is_foreign else ()
    user_flags = (*configured_flags(), *spec.options.macro_flags)
    language = (*COMPILE_FLAGS, *BACKEND_FLAGS[backend], *architecture, *user_flags, *isa.flags, *dialect)
    entry = str(macros.get("MCO_KERNEL_ENTRY", spec.entry))
    if _is_in_c_library(entry):  # it can overload that function only if it is not extern "C"
        language += ('-D__global__=extern "C++"',)
    flags = (*language, *interface, *types, f'-DMCO_SOC="{rules.soc}"', f"-DMCO_STRICT={int(rules.strict)}")
    flags += (waivers_flag(spec.waivers, is_checked),)
    if is_checked:  # findings name the files, so a copy of them elsewhere needs its own library
        location = hashlib.sha256(os.fsencode(repr((folders, spec.kernel))))
        flags += (f"-DMCO_LOCATION={location.hexdigest()[:16]}",)
    header = _leading_header(spec.kernel, _KERNEL_HEADER, language)
    units = [Unit((*kernel, _entry("variant")), folders, flags, spec.tiling_source or "", header=header)]
    host_folders, entry_flags = _search_path(own_folders(spec), "op_kernel"), (*interface, *isa.guard_flags)
    if spec.is_project:  # each file may have its own static TilingFunc
        units += [_project_host((source,), host_folders, spec.options) for source in spec.hosts]
        units.append(_project_host(host, host_folders, spec.options, entry_flags))
    else:
        # CANN compiles host code once for all dtypes. So do we, unless it asks for what only a kernel is told there.
        if mentions(host, host_folders, _KERNEL_MACROS):
            entry_flags += (*types, *architecture)
        units.append(_host(spec, host, host_folders, entry_flags))
    variant = [backend, rules.soc] if is_checked else [backend]
    if rules.strict:
        variant.append("strict")
    recipe = Recipe(
        f"{spec.name} ({dtype}, {' '.join(variant)}, {isa.name})",
        f"{spec.name}-{dtype}-{'_'.join(variant)}-{isa.name}",
        tuple(units),
        (*LINK_FLAGS, *configured_flags()),
        runtime_recipe(backend),
    )
    code = device_code(spec.kernel, (*twins, *own_folders(spec)))
    if not uses_cube(code):
        return recipe
    recipe = replace(recipe, runtime=cube_recipe(backend, isa, runtime_recipe(backend)))
    return _with_cube_side(recipe, target, code) if target.cube_macros else recipe


def _with_cube_side(recipe: Recipe, target: Target, code: bytes) -> Recipe:
    """A library of its own, since the kernel's functions have the same names on both kinds of core."""
    kernel, *hosts = recipe.units
    symbol = f"-DMCO_CUBE_SIDE=mco_cube_side_{kernel.digest().hex()[:20]}"
    cube_kernel = replace(kernel, sources=(*kernel.sources[:-1], _entry("cube_side")))
    units = (for_cube_cores(cube_kernel, target, (symbol, entries_flag([code]))),)
    cube_side = replace(recipe, label=f"{recipe.label} for cube cores", stem=f"cube-{recipe.stem}", units=units)
    return replace(recipe, units=(replace(kernel, flags=(*kernel.flags, symbol)), *hosts), runtime=cube_side)


@functools.cache
def _is_in_c_library(name: str) -> bool:
    return hasattr(ctypes.CDLL("libm.so.6"), name)  # which finds libc's too


def _host(spec: Spec, sources: tuple[Path, ...], folders: tuple[Path, ...], flags: Sequence[str]) -> Unit:
    language = (*COMPILE_FLAGS, *_HOST_FLAGS, *configured_flags(), *spec.options.macro_flags)
    inference = inference_source(spec)
    includes = (paths.OPERATORS / "common/shapes.h",) if inference else ()
    header = _leading_header(sources[0], _HOST_HEADER, language)
    return Unit(
        sources, folders, (*language, *flags), inference, len(sources) - 1, includes, is_shared=True, header=header
    )


def _project_host(
    sources: tuple[Path, ...], folders: tuple[Path, ...], options: SourceOptions, flags: Sequence[str] = ()
) -> Unit:
    """The definition's library and the operator's share the objects."""
    language = (*COMPILE_FLAGS, *_PROJECT_HOST_FLAGS, *configured_flags(), *options.macro_flags)
    header = Unit((paths.RUNTIME / "cann/project_host.h",), (paths.RUNTIME,), language)
    return Unit((*header.sources, *sources), folders, (*language, *flags), is_shared=True, header=header)


def _leading_header(source: Path, name: str, flags: tuple[str, ...]) -> Unit | None:
    """Only a source that starts with it, or with one of ours, is sure to mean the same with it in front."""
    if any(flag.startswith("-W") for flag in configured_flags()):  # g++ forgets a precompiled header's pragmas
        return None
    for _ in range(_MOST_LEADING_HEADERS):
        if not (first := _FIRST_INCLUDE.match(code_of(source))):
            break
        included = os.fsdecode(first["name"])
        if included == name or included.startswith("common/"):
            return Unit((paths.RUNTIME / "include" / name,), _RUNTIME_FOLDERS, flags)
        if not (source := source.parent / included).is_file():
            break
    return None


def _template_arguments(spec: Spec) -> str:
    """Empty unless the entry is a template with tiling keys. C++ cannot ask which of its parameters are types."""
    code = device_code(spec.kernel, own_folders(spec))
    head = re.search(rb"template\s*<([^;{}()#]*)>[\w\s]*\b%s\s*\(" % spec.entry.encode(), code)
    if not (head and b"ASCENDC_TPL_SEL" in code):
        return ""
    kinds = ("TYPE" if re.match(rb"\s*(typename|class)\b", each) else "VALUE" for each in head[1].split(b","))
    return ",".join(f"MCO_{kind}_AT({at})" for at, kind in enumerate(kinds))


def _sources_in(folder: str) -> list[Path]:
    return sorted((paths.RUNTIME / folder).glob("*.cpp"))


def _entry(name: str) -> Path:
    return paths.RUNTIME / f"entry/{name}.cpp"


def _definitions(macros: Mapping[str, object]) -> list[str]:
    return [f"-D{name}={value}" for name, value in macros.items()]


def _interface_macros(spec: Spec) -> dict[str, object]:
    """What C++ learns from op.yaml. The names in it are identifiers, which the spec's reader has seen to."""
    return {
        "MCO_NAME": f'"{spec.name}"',
        "MCO_TYPE": f'"{spec.type}"',
        "MCO_ACLNN_FUNCTION": f"aclnn{spec.type}",
        "MCO_KERNEL_ENTRY": spec.entry,
        "MCO_AOT_FUNCTION": aot_function(spec),
        "MCO_INPUT_COUNT": len(spec.inputs),
        "MCO_OUTPUT_COUNT": len(spec.outputs),
        "MCO_ATTRIBUTE_COUNT": len(spec.attributes),
        "MCO_IS_PROJECT": int(spec.is_foreign),
        "MCO_INFER_SHAPE": infer_function(spec),
        "MCO_PARAMETERS": ",".join(map(_parameter, spec.inputs + spec.outputs)),
    }


def _launch_macros(launch: Launch) -> dict[str, object]:
    shapes = (",".join(map(str, shape)) for shape in launch.output_shapes)
    return {
        **_argument_macros(launch.entry, launch.kinds, launch.places),
        "MCO_BLOCKS": launch.blocks,
        "MCO_WORDS": ",".join(hex(word % 2**64) for word in launch.words),
        "MCO_OUTPUT_SHAPES": ",".join(f"{{{sizes}}}" for sizes in shapes),
        "MCO_WORKSPACE_BYTES": launch.workspace_bytes,
    }


def _argument_macros(entry: str, kinds: str, places: Sequence[int]) -> dict[str, object]:
    return {"MCO_KERNEL_ENTRY": entry, "MCO_KINDS": f'"{kinds}"', "MCO_PLACES": ",".join(map(str, places))}


def _parameter(parameter: Parameter) -> str:
    """As an mco::Parameter."""
    flags = (parameter.is_optional, bool(parameter.list_of), parameter.is_zeroed, parameter.is_partial)
    return f'{{"{parameter.name}",{",".join(str(flag).lower() for flag in flags)}}}'


def waivers_flag(given: Sequence[Waiver], is_checked: bool) -> str:
    """As mco::Waivers, each with a comma after it. All that cpu has to know is whether to pad the tensors."""
    if is_checked:
        waivers = [(each.file, each.line, each.kind) for each in given]
    else:
        waivers = sorted({("", 0, each.kind) for each in given if each.kind == "out of bounds"})
    text = ""
    for file, line, kind in waivers:
        escaped = "".join(f"\\{byte:03o}" for byte in os.fsencode(file))
        text += f'{{{{"{escaped}",{line}}},Kind({KINDS.index(kind)})}},'
    return f"-DMCO_WAIVERS={text}"


def _type_macros(spec: Spec, dtype: str) -> dict[str, object]:
    types = [(parameter.name, DTYPES[parameter.dtype(dtype)]) for parameter in spec.inputs + spec.outputs]
    return {
        "MCO_ELEMENT_TYPES": ",".join(str(type_.host_number) for _, type_ in types),
        **{f"DTYPE_{name.upper()}": type_.kernel_type for name, type_ in types},
        **{f"ORIG_DTYPE_{name.upper()}": type_.host_number for name, type_ in types},
    }
