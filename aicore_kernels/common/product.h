// A matrix product with an elementwise epilogue, in one launch. common/product_job.h says what it computes.
//
//   KERNEL_WITH_PRODUCT();
//   TPipe pipe;
//   ProductPipeline<T>(pipe, workspace).Run(AddOp(), {y, {a, false}, {b, false}, m, n, k});
//
// A cube core sums tile after tile into a ring in the workspace, and its two vector cores finish them meanwhile. The
// blocks and the workspace come from host::PlanProduct.
//
// The cpu backend has a twin of this file, which calls a register-blocked product.
#pragma once

#include "common/cube_product.h"
#include "common/product_epilogue.h"

#define KERNEL_WITH_PRODUCT() KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2)

namespace kernels {

template <typename T, uint32_t kMostScratch = 0>
class ProductPipeline {
 public:
  __aicore__ inline ProductPipeline(TPipe& pipe, GM_ADDR workspace) {
    constexpr uint32_t kRingLength = kProductRingSlots * kProductSlotLength;
    if ASCEND_IS_AIC {
      group_ = GetBlockIdx();
      cube_.Init(pipe);
    }
    if ASCEND_IS_AIV {
      group_ = GetBlockIdx() / 2;
      epilogue_.Init(pipe);
    }
    ring_ = GlobalAt<float>(GetUserWorkspace(workspace), GetBlockNum() * kRingLength)[group_ * kRingLength];
  }

  template <typename Op>
  __aicore__ inline void Run(const Op& op, const ProductJob& job) {
    if (job.m == 0 || job.n == 0) return;
    const uint64_t tiles_down = CeilDivide(job.m, kProductTileRows);
    const uint32_t width = TileWidth(job.n, tiles_down);
    const uint64_t tile_count = tiles_down * CeilDivide(job.n, width);
    uint64_t turn = 0;
    // Cores that work at the same time share columns of b, and so find them in L2.
    for (uint64_t at = group_; at < tile_count; at += GetBlockNum(), ++turn) {
      const uint64_t row = at % tiles_down * kProductTileRows, column = at / tiles_down * width;
      const ProductTile tile = {row, column, PieceLength(row, job.m, kProductTileRows),
                                PieceLength(column, job.n, width)};
      const uint32_t slot = turn % kProductRingSlots, pitch = RoundUpTo(tile.columns, kFractalRows);
      if ASCEND_IS_AIC {
        if (job.k > 0) cube_.Multiply(job, tile);
        if (turn >= kProductRingSlots) CrossCoreWaitFlag(kSlotIsFree + slot);
        if (job.k > 0) cube_.Write(ring_[slot * kProductSlotLength], pitch, tile);
        CrossCoreSetFlag<kWithinGroup, PIPE_FIX>(kSlotIsFull + slot);
      }
      if ASCEND_IS_AIV {
        CrossCoreWaitFlag(kSlotIsFull + slot);
        epilogue_.Run(op, job, tile, ring_[slot * kProductSlotLength], pitch);
        CrossCoreSetFlag<kWithinGroup, PIPE_MTE2>(kSlotIsFree + slot);
      }
    }
    if ASCEND_IS_AIC {
      for (uint32_t slot = 0; slot < kProductRingSlots && slot < turn; ++slot) CrossCoreWaitFlag(kSlotIsFree + slot);
    }
  }

  // After this, any core's jobs may read what all earlier ones wrote.
  __aicore__ inline void AwaitResults() { SyncAll<false>(); }

 private:
  static constexpr uint8_t kWithinGroup = 2;
  static constexpr uint16_t kSlotIsFull = 0, kSlotIsFree = kProductRingSlots;

  // Few rows get narrower tiles, so that each core reads a share of b.
  __aicore__ inline static uint32_t TileWidth(uint64_t n, uint64_t tiles_down) {
    const uint32_t cores_across = CeilDivide<uint64_t>(GetBlockNum(), Least<uint64_t>(tiles_down, GetBlockNum()));
    const uint64_t share = CeilDivide(n, cores_across);
    return RoundUpTo(CeilDivide(share, CeilDivide(share, kProductTileColumns)), kLeastProductTileColumns);
  }

  CubeProduct<T> cube_;
  ProductEpilogue<T, kMostScratch> epilogue_;
  GlobalTensor<float> ring_;
  uint64_t group_ = 0;
};

}  // namespace kernels
