// The arithmetic of FusedSiLU and of its gradient, which `linear` applies to its product too.
#pragma once

#include "common/logistic.h"
#include "common/tile.h"

namespace kernels {

// y = x * sigmoid(x) + residual
template <typename T>
struct FusedSiluOp {
  static constexpr uint32_t kInputs = 2, kOutputs = 1, kScratch = kLogisticScratch;
  static constexpr ComputeForm kComputeForm = ComputeForm::kTwoStages;

  __aicore__ inline void Prepare(const Tile<FusedSiluOp>& tile) const {
    LogisticPower<kExpBits<T>>(tile.scratch[0], tile.in[0], tile.count);
  }

  __aicore__ inline void Compute(const Tile<FusedSiluOp>& tile) const {
    const LocalTensor<float>&x = tile.in[0], &residual = tile.in[1], &y = tile.out[0];
    SiluFactorsOfPower<T>(y, x, tile.scratch, tile.count);
    FusedMulAdd(y, x, residual, tile.count);
  }
};

// dx = dy * (sigmoid(x) + x * sigmoid'(x))
template <typename T>
struct FusedSiluGradOp {
  static constexpr uint32_t kInputs = 2, kOutputs = 1, kScratch = kLogisticScratch;
  static constexpr ComputeForm kComputeForm = ComputeForm::kTwoStages;

  __aicore__ inline void Prepare(const Tile<FusedSiluGradOp>& tile) const {
    LogisticDecay<T>(tile.scratch[0], tile.in[0], tile.count);
  }

  __aicore__ inline void Compute(const Tile<FusedSiluGradOp>& tile) const {
    const LocalTensor<float>&x = tile.in[0], &dy = tile.in[1], &dx = tile.out[0];
    SiluSlopeOfDecay<T>(dx, x, tile.scratch, tile.mask, tile.count);
    Mul(dx, dx, dy, tile.count);
  }
};

}  // namespace kernels
