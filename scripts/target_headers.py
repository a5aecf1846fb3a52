"""Writes the C++ headers that say what is in targets/. They are committed, since CANN's build knows no YAML."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ms_custom_ops._base.targets import DEFAULT_SOC, Target, by_name, cpu_target, socs

ROOT = Path(__file__).resolve().parents[1]
MEMORIES = ("UB", "L1", "L0_A", "L0_B", "L0_C", "L2", "HBM", "FB", "BT")
# What each file states.
STATED = {
    "has_separate_cores": "A core has either a vector unit or a cube unit",
    "saturates": "Arithmetic turns an infinity into the largest finite number and NaN into 0, and integers do not wrap",
    "counts_merged_records": "GetMrgSortResult says what a merge took from each list. Otherwise it gives 0",
    "gather_mask_counts_all_repeats": "In counter mode, GatherMask's mask is the length of all repeats, not of one",
    "gather_mask_can_keep_all": "GatherMask has the pattern 7",
    "gather_has_short_offsets": "Gather and Scatter reach only 65,536 elements of 8 or 16 bits",
    "reduce_sum_is_sequential": "ReduceSum's count form adds its repeats in sequence, and needs no scratch",
    "fills_masked_groups": "A block or a pair that is wholly masked off is still given a result",
    "compare_obeys_mask": "Compare's mask form leaves out the elements that are masked off",
    "compare_orders_int32": "Compare takes int32_t in every mode, and not only for EQ",
    "select_needs_reserve": "Select takes 8 KiB of the Unified Buffer in modes 1 and 2",
    "brcb_needs_reserve": "Brcb takes 8 KiB of the Unified Buffer",
    "broadcast_needs_whole_columns": "Broadcast spreads a column only if it fills whole blocks",
}
# What follows from having a call or a cast.
DERIVED = {
    "has_padded_copy": "DataCopyPad",
    "has_local_copy": "DataCopy(UB-to-UB)",
    "has_barrier": "SyncAll",
    "has_soft_barrier": "SyncAll(with-workspaces)",
    "has_events": "FetchEventID",
    "has_kernel_types": "KERNEL_TASK_TYPE",
    "has_cube_calls": "Mmad",
    "has_library_sort": "Sort",
    "has_tanh": "Tanh",
    "has_block_broadcast": "Brcb",
    "sorts_proposals": "RpSort16",
    "has_brcb": "Brcb",
    "casts_int16_to_float": "int16_t>float",
}
MEANINGS = {**STATED, **{name: f"It has {call}" for name, call in DERIVED.items()}}
CROSSOVERS = {
    "lane_steps": "The most steps, about length * k, for which each lane of a vector takes a row",
    "column_lane_steps": "The same where the rows are a matrix's columns, which another search has to transpose",
    "short_row_length": "The longest row for common/best_k_of_rows.h",
    "short_row_k": "The largest k for it, of floats",
    "stream_length": "The shortest row that is read only once, with a rising bound",
    "stream_length_per_k": "How much longer that row has to be for each result",
    "stream_tile_length": "Its longest tile. The first of them is searched whole",
    "segment_length": "The least of a row that is worth a core of its own",
}


def capabilities(target: Target) -> dict[str, bool]:
    if set(target.capabilities) != set(STATED):
        raise ValueError(f"{target.name} and this script disagree about {set(target.capabilities) ^ set(STATED)}")
    derived = {name: call in by_name({**target.calls, **target.casts}) for name, call in DERIVED.items()}
    return {**{name: target.capabilities[name] for name in STATED}, **derived}


def one_for_each(key: Callable[[Target], object]) -> dict[object, Target]:
    """Code that can ask only for `key` cannot tell the SoCs that share it apart, so they must agree."""
    first: dict[object, Target] = {}
    for target in (*socs().values(), cpu_target()):
        other = first.setdefault(key(target), target)
        if (capabilities(target), target.memories) != (capabilities(other), other.memories):
            raise ValueError(f"{target.name} differs from {other.name}, but C++ sees {key(target)} on both")
    return first


def core_of(target: Target) -> int:
    return target.macros["__CCE_AICORE__"]


def device_header() -> Iterator[str]:
    yield "// Macros, since a toolkit need not declare a call that the SoC lacks. Each is 0 or 1.\n//"
    yield from (f"// SOC_{name.upper()}\n//   {meaning}." for name, meaning in MEANINGS.items())
    yield '\n#include "kernel_operator.h"\n'
    for at, (core, target) in enumerate(one_for_each(core_of).items()):
        yield f"#{'elif' if at else 'if'} __CCE_AICORE__ == {core}  // {target.family}"
        yield from (f"#define SOC_{name.upper()} {int(value)}" for name, value in capabilities(target).items())
    yield '#else\n#error "targets/ describes no SoC with this __CCE_AICORE__"\n#endif'


def host_header() -> Iterator[str]:
    yield '#include "tiling/platform/platform_ascendc.h"\n\nnamespace host {\n'
    yield from capabilities_struct()
    yield "inline Capabilities CapabilitiesOf(const platform_ascendc::PlatformAscendC& platform) {"
    yield "  switch (platform.GetSocVersion()) {"
    for version, target in one_for_each(lambda each: each.soc_version).items():
        yield f"    case platform_ascendc::SocVersion::{version}:\n      return {{"
        yield from capability_values(target, " " * 10)
        yield "      };"
    yield "    default:  // no kernel compiles for it\n      return {};\n  }\n}\n"
    yield from crossovers()
    yield "}  // namespace host"


def crossovers() -> Iterator[str]:
    def values(target: Target) -> str:
        stated = target.crossovers or socs()[DEFAULT_SOC].crossovers
        return "{" + ", ".join(f"/*{name}=*/{stated[name]}" for name in CROSSOVERS) + "}"

    platform = "const platform_ascendc::PlatformAscendC& platform"
    yield f"// Whether the kernel will run with its twins.\ninline bool IsCpu([[maybe_unused]] {platform}) {{"
    yield "#ifdef MCO_IS_CPU\n  return MCO_IS_CPU(platform);\n#else\n  return false;\n#endif\n}\n"
    yield "struct Crossovers {"
    yield from (f"  // {meaning}.\n  uint32_t {name};" for name, meaning in CROSSOVERS.items())
    yield f"}};\n\ninline Crossovers CrossoversOf({platform}) {{"
    yield f"  if (IsCpu(platform)) return {values(cpu_target())};\n  switch (platform.GetSocVersion()) {{"
    for version, target in one_for_each(lambda each: each.soc_version).items():
        if values(target) != values(socs()[DEFAULT_SOC]):
            yield f"    case platform_ascendc::SocVersion::{version}:\n      return {values(target)};"
    yield f"    default:\n      return {values(socs()[DEFAULT_SOC])};\n  }}\n}}\n"


def runtime_capabilities_header() -> Iterator[str]:
    yield "namespace mco {\n"
    yield from capabilities_struct()
    yield "}  // namespace mco"


def runtime_header() -> Iterator[str]:
    yield '#include "base/soc.h"\n\nnamespace mco::targets {\n'
    owners: dict[str, str] = {}  # what is inherited is written once
    rows = {}
    for target in (*socs().values(), cpu_target()):
        text = "\n".join(architecture(target))
        if text not in owners:
            owners[text] = target.name
            yield f"namespace {target.name} {{\n{text}\n}}  // namespace {target.name}\n"
        rows[target] = soc_row(target, owners[text])
    cpu_row = rows.pop(cpu_target())
    yield "inline constexpr Soc kSocs[] = {"
    yield from (f"    {row}," for row in rows.values())
    yield f"}};\n\ninline constexpr Soc kCpu = {cpu_row};"
    for name, value in cpu_target().threads.items():
        yield f"constexpr uint32_t k{name.title().replace('_', '')} = {value};"
    yield "\n}  // namespace mco::targets"


def capabilities_struct() -> Iterator[str]:
    yield "struct Capabilities {"
    yield from (f"  // {meaning}.\n  bool {name};" for name, meaning in MEANINGS.items())
    yield "};\n"


def capability_values(target: Target, indent: str) -> Iterator[str]:
    return (f"{indent}/*{name}=*/{str(value).lower()}," for name, value in capabilities(target).items())


def architecture(target: Target) -> Iterator[str]:
    yield "inline constexpr Support kCalls[] = {"
    yield from support_rows((names, "" if types == "any" else types) for names, types in target.calls.items())
    yield "inline constexpr Support kCasts[] = {"
    yield from support_rows((pairs, f"CAST_{modes.replace(' ', ' CAST_')}") for pairs, modes in target.casts.items())
    yield "inline constexpr Architecture kArchitecture = {"
    yield f"    {core_of(target)}, {target.macros['__NPU_ARCH__']}, SocVersion::{target.soc_version}, kCalls, kCasts,"
    yield f"    {{{', '.join(f'/*{name}=*/{target.memories.get(name, 0)}' for name in MEMORIES)}}},\n    {{"
    yield from capability_values(target, " " * 8)
    yield "    },\n};"


def support_rows(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Last to first, since the later row holds and C++ takes the first that it finds."""
    for names, words in reversed(list(rows)):
        yield f'    {{"{names}",\n     "{words}"}},'
    yield "    {},\n};"


def soc_row(target: Target, owner: str) -> str:
    return f'{{{owner}::kArchitecture, "{target.name}", {target.cores["vector"]}, {target.cores["cube"]}}}'


def headers() -> dict[Path, str]:
    parts = {
        "aicore_kernels/common/capabilities.h": ("What the SoC can do, for device code", device_header()),
        "op_impl/common/host_capabilities.h": ("What the SoC can do, for host code", host_header()),
        "cpu_runtime/base/capabilities.h": ("The ways in which SoCs differ", runtime_capabilities_header()),
        "cpu_runtime/base/targets.h": ("Each SoC, and the CPU", runtime_header()),
    }
    opening = "// {}. scripts/target_headers.py writes this from targets/.\n// clang-format off\n#pragma once\n"
    return {ROOT / name: "\n".join([opening.format(title), *lines, ""]) for name, (title, lines) in parts.items()}


if __name__ == "__main__":
    for file, text in headers().items():
        file.write_text(text, "utf-8")
