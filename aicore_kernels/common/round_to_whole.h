// Rounding that keeps the type, which not every SoC's Cast has.
//
// The cpu backend has a twin of this file, which does not go through integers.
#pragma once

#include "common/basics.h"

namespace kernels {

// x is kept, and `scratch` and `mask` are overwritten. A result of 0 is positive.
template <RoundMode kMode>
__aicore__ inline void RoundToWhole(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                    const LocalTensor<float>& scratch, const LocalTensor<uint8_t>& mask,
                                    int32_t count) {
  Cast(scratch.ReinterpretCast<int32_t>(), x, kMode, count);
  Cast(y, scratch.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, count);
  Abs(scratch, x, count);
  CompareScalar(mask, scratch, 0x1p23f, CMPMODE::LT, count);  // from there on, every float is whole
  Select(y, mask, y, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

}  // namespace kernels
