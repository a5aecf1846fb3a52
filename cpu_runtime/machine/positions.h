// Where a buffer lies, and which pipes a queue orders.
#pragma once

#include "machine/block.h"
#include "machine/pipes.h"
#include "machine/report.h"
#include "machine/spaces.h"

namespace AscendC {

// clang-format off
enum class TPosition : uint8_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, SPM, TSCM, C2PIPE2GM, C2PIPE2LOCAL, MAX,
  LCM = VECCALC, SHM = SPM,
};
// clang-format on
using QuePosition = TPosition;

}  // namespace AscendC

namespace mco {

struct PositionInfo {
  AscendC::TPosition position;
  Space space;
  AscendC::TPosition from, to;  // a TQue at this position is a TQueBind between these
};

struct Route {
  AscendC::TPosition from, to;
  Space space;
  Pipe producer, consumer;
};

namespace positions {

using P = AscendC::TPosition;
constexpr P kAny = P::MAX;

inline constexpr const char* kNames[] = {"GM",  "A1",   "A2",        "B1",           "B2",     "C1",
                                         "C2",  "CO1",  "CO2",       "VECIN",        "VECOUT", "VECCALC",
                                         "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "MAX"};

inline constexpr PositionInfo kLocal[] = {
    {P::VECIN, Space::kUb, P::GM, P::VECIN},
    {P::VECOUT, Space::kUb, P::VECOUT, P::GM},
    {P::VECCALC, Space::kUb, P::VECCALC, P::VECCALC},
    {P::A1, Space::kL1, P::GM, P::A1},
    {P::B1, Space::kL1, P::GM, P::B1},
    {P::C1, Space::kL1, P::GM, P::C1},
    {P::TSCM, Space::kL1, P::GM, P::TSCM},
    {P::A2, Space::kL0A, P::A1, P::A2},
    {P::B2, Space::kL0B, P::B1, P::B2},
    {P::C2, Space::kBiasTable, P::C1, P::C2},
    {P::C2PIPE2GM, Space::kFixpipeBuffer, P::C1, P::C2PIPE2GM},
    {P::CO1, Space::kL0C, P::CO1, P::GM},
};

// The first row that fits counts.
inline constexpr Route kRoutes[] = {
    {P::CO1, kAny, Space::kL0C, Pipe::kMatrix, Pipe::kFix},
    {P::GM, P::A2, Space::kL0A, Pipe::kMte2, Pipe::kMatrix},
    {P::GM, P::B2, Space::kL0B, Pipe::kMte2, Pipe::kMatrix},
    {kAny, P::A1, Space::kL1, Pipe::kMte2, Pipe::kMte1},
    {kAny, P::B1, Space::kL1, Pipe::kMte2, Pipe::kMte1},
    {kAny, P::C1, Space::kL1, Pipe::kMte2, Pipe::kMte1},
    {kAny, P::TSCM, Space::kL1, Pipe::kMte2, Pipe::kMte1},
    {kAny, P::A2, Space::kL0A, Pipe::kMte1, Pipe::kMatrix},
    {kAny, P::B2, Space::kL0B, Pipe::kMte1, Pipe::kMatrix},
    {kAny, P::C2, Space::kBiasTable, Pipe::kMte1, Pipe::kMatrix},
    {kAny, P::C2PIPE2GM, Space::kFixpipeBuffer, Pipe::kFix, Pipe::kFix},
    {P::VECIN, P::VECOUT, Space::kUb, Pipe::kMte2, Pipe::kMte3},
    {P::GM, kAny, Space::kUb, Pipe::kMte2, Pipe::kVector},
    {kAny, P::GM, Space::kUb, Pipe::kVector, Pipe::kMte3},
    {kAny, kAny, Space::kUb, Pipe::kVector, Pipe::kVector},
};

constexpr bool Fits(P pattern, P position) { return pattern == kAny || pattern == position; }

}  // namespace positions

// A kernel may name any position. RequireLocal refuses the others when they are given memory.
constexpr PositionInfo InfoOf(AscendC::TPosition position) {
  for (const PositionInfo& row : positions::kLocal) {
    if (row.position == position) return row;
  }
  return {position, Space::kUb, position, position};
}

// In a kernel with cube cores, the device skips a call on the kind of core that lacks it. Any other kernel is refused.
MCO_EXPORT void RequireCubeCores(Place place, const char* what, const char* name);

inline void RequireLocal(Place place, AscendC::TPosition position) {
  const char* const name = positions::kNames[static_cast<int>(position)];
  for (const PositionInfo& row : positions::kLocal) {
    if (row.position != position) continue;
    if (row.space != Space::kUb && CurrentBlock().group.cube_cores == 0) {
      RequireCubeCores(place, "memory at TPosition::", name);
    }
    return;
  }
  Report(place, Kind::kUnsupported, "Use VECIN, VECOUT or VECCALC, or on a cube core A1, B1, C1, A2, B2, C2 or CO1",
         "a core has no memory of its own at TPosition::%s", name);
}

constexpr Route RouteOf(AscendC::TPosition from, AscendC::TPosition to) {
  const Route* row = positions::kRoutes;
  while (!positions::Fits(row->from, from) || !positions::Fits(row->to, to)) ++row;
  return *row;
}

// Where the buffers of a TQueBind lie.
constexpr AscendC::TPosition BufferPositionOf(AscendC::TPosition from, AscendC::TPosition to) {
  return from != AscendC::TPosition::GM && InfoOf(from).space == RouteOf(from, to).space ? from : to;
}

}  // namespace mco
