// The memories that a core has to itself.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/finding.h"
#include "base/soc.h"
#include "machine/group.h"

namespace mco {

enum class Space : uint8_t { kUb, kL1, kL0A, kL0B, kL0C, kBiasTable, kFixpipeBuffer };

struct SpaceInfo {
  Space space;
  CoreKind core;  // which has one of these
  const char *short_name, *name;
  Kind when_full;
  size_t MemorySizes::* bytes;
  size_t alignment;  // of an operand's start
};

// In the order of Space. ms_custom_ops/_runtime/trace.py reads the short names.
inline constexpr SpaceInfo kSpaces[] = {
    {Space::kUb, CoreKind::kVector, "UB", "the Unified Buffer", Kind::kUbExhausted, &MemorySizes::ub, 32},
    {Space::kL1, CoreKind::kCube, "L1", "L1", Kind::kLimit, &MemorySizes::l1, 32},
    {Space::kL0A, CoreKind::kCube, "L0A", "L0A", Kind::kLimit, &MemorySizes::l0_a, 512},
    {Space::kL0B, CoreKind::kCube, "L0B", "L0B", Kind::kLimit, &MemorySizes::l0_b, 512},
    {Space::kL0C, CoreKind::kCube, "L0C", "L0C", Kind::kLimit, &MemorySizes::l0_c, 64},
    {Space::kBiasTable, CoreKind::kCube, "BT", "the bias table", Kind::kLimit, &MemorySizes::bias_table, 64},
    {Space::kFixpipeBuffer, CoreKind::kCube, "FB", "the Fixpipe buffer", Kind::kLimit, &MemorySizes::fixpipe, 128},
};

constexpr const SpaceInfo& InfoOf(Space space) { return kSpaces[static_cast<int>(space)]; }

template <typename T>
struct PerSpace {
  T items[sizeof(kSpaces) / sizeof(kSpaces[0])] = {};

  T& operator[](Space space) { return items[static_cast<int>(space)]; }
  const T& operator[](Space space) const { return items[static_cast<int>(space)]; }
};

// Both kinds of core run one source, which may cut buffers for both. So with cube cores, each core gets every space.
inline PerSpace<size_t> LocalBytes(const Soc& soc, Group group) {
  PerSpace<size_t> bytes;
  for (const SpaceInfo& info : kSpaces) {
    if (group.cube_cores > 0 || info.core == CoreKind::kVector) bytes[info.space] = soc.memory_bytes.*info.bytes;
  }
  return bytes;
}

}  // namespace mco
