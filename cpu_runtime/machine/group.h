// The cores that make up one block of a launch.
#pragma once

#include <cstdint>

namespace mco {

enum class CoreKind : uint8_t { kVector, kCube };

constexpr const char* NameOf(CoreKind core) { return core == CoreKind::kCube ? "cube" : "vector"; }

// A launch numbers its cores block by block, and a block's cube core comes first.
struct Group {
  uint32_t cube_cores = 0, vector_cores = 1;

  constexpr uint32_t size() const { return cube_cores + vector_cores; }
  constexpr uint32_t CountOf(CoreKind core) const { return core == CoreKind::kCube ? cube_cores : vector_cores; }
  constexpr uint32_t BlockOf(uint32_t number) const { return number / size(); }
  constexpr CoreKind KindOf(uint32_t number) const {
    return number % size() < cube_cores ? CoreKind::kCube : CoreKind::kVector;
  }
  // Among the block's cores of that kind.
  constexpr uint32_t PlaceOf(uint32_t number) const {
    return KindOf(number) == CoreKind::kCube ? 0 : number % size() - cube_cores;
  }
};

// As on the device, a kernel that uses cube cores is compiled a second time for them.
struct CubeSide {
  void (*kernel)(uint8_t* const* arguments);
  Group (*group_for)(uint64_t tiling_key);
};

}  // namespace mco
