// The frame of an elementwise kernel. An operator supplies only its arithmetic:
//
//   struct Square {
//     static constexpr uint32_t kInputs = 1, kOutputs = 1, kScratch = 0;
//     __aicore__ inline void Compute(const Tile<Square>& tile) const { Mul(tile.out[0], tile.in[0], tile.in[0],
//     tile.count); }
//   };
#pragma once

#include "common/elementwise_tiling.h"
#include "common/tile.h"
#include "common/tile_pipeline.h"

namespace kernels {

// `tensors` are the inputs and then the outputs, all of type T and of one shape.
template <typename T, typename Op, typename... Addresses>
__aicore__ inline void RunElementwise(const Op& op, const ElementwiseTiling& tiling, Addresses... tensors) {
  static_assert(sizeof...(tensors) == Op::kInputs + Op::kOutputs, "pass each input and each output");
  GM_ADDR addresses[] = {tensors...};
  const uint64_t first = GetBlockIdx() * tiling.elements_per_core;
  Share<Op, T> share;
  share.count = Least(tiling.elements_per_core, tiling.element_count - first);
  for (uint32_t i = 0; i < Op::kInputs; ++i) share.in[i] = GlobalAt<T>(addresses[i], tiling.element_count)[first];
  for (uint32_t i = 0; i < Op::kOutputs; ++i) {
    share.out[i] = GlobalAt<T>(addresses[Op::kInputs + i], tiling.element_count)[first];
  }
  TPipe pipe;
  TilePipeline<Op, T>(pipe, tiling).Run(op, share);
}

}  // namespace kernels
