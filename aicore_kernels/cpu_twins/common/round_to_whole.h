// The cpu backend's twin of aicore_kernels/common/round_to_whole.h.
#pragma once

#include "common/basics.h"

namespace kernels {

template <RoundMode kMode>
MCO_INLINE void RoundToWhole(const LocalTensor<float>& y, const LocalTensor<float>& x, const LocalTensor<float>&,
                             const LocalTensor<uint8_t>&, int32_t count) {
  mco::compute::Generate(y.Data(), count, [&](size_t at) __attribute__((always_inline)) {
    return mco::compute::ToWhole(mco::compute::Lanes(x.Data(), at), static_cast<mco::compute::Rounding>(kMode)) + 0.0f;
  });
}

}  // namespace kernels
