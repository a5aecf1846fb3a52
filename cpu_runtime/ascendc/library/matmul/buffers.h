// Shares a cube core's memories out among a product's base blocks, for host tiling and for constant tiling.
#pragma once

#include <cstdint>

#include "base/soc.h"

namespace mco::library {

// The tiling has its base block and singleCoreK. False if not even one block of each factor fits.
template <typename Tiling>
constexpr bool PlanCubeBuffers(Tiling& tiling, int64_t element_bits, const MemorySizes& bytes) {
  const int64_t a = element_bits * tiling.baseM * tiling.baseK / 8, b = element_bits * tiling.baseN * tiling.baseK / 8;
  const int64_t sums = int64_t{4} * tiling.baseM * tiling.baseN;
  const auto copies_in = [](size_t room, int64_t block) {
    return static_cast<int32_t>(room / block < 2 ? room / block : 2);
  };
  if (a <= 0 || b <= 0) return false;
  tiling.dbL0A = copies_in(bytes.l0_a, a);
  tiling.dbL0B = copies_in(bytes.l0_b, b);
  tiling.dbL0C = copies_in(bytes.l0_c, sums);
  const int64_t pairs = (static_cast<int64_t>(bytes.l1) - (tiling.isBias > 0 ? 4 * tiling.baseN : 0)) / (a + b);
  const int64_t blocks = (tiling.singleCoreK + tiling.baseK - 1) / tiling.baseK;
  // All of k if that fits twice, and else as much as does.
  const int64_t buffers = pairs >= 2 ? 2 : 1, most = pairs / buffers;
  tiling.stepKa = tiling.stepKb = static_cast<int32_t>(blocks > 0 && blocks < most ? blocks : most);
  tiling.depthA1 = tiling.depthB1 = static_cast<int32_t>(tiling.stepKa * buffers);
  tiling.stepM = tiling.stepN = 1;
  return pairs > 0 && tiling.dbL0A > 0 && tiling.dbL0B > 0 && tiling.dbL0C > 0;
}

}  // namespace mco::library
