// The cpu backend's twin of aicore_kernels/common/thresholds.h. The sums stay in registers.
#pragma once

#include "common/tile_sum.h"
#include "compute/selection/thresholds.h"

namespace kernels {

class Thresholds {
 public:
  void Init(TPipe&, uint32_t) {}

  void Fold(const LocalTensor<float>& maxima, const LocalTensor<float>& keys, uint32_t count) const {
    mco::compute::selection::FoldMaxima(maxima.Data(), keys.Data(), count);
  }

  template <uint32_t kCount>
  void SumFrom(float (&sums)[kCount], const float (&thresholds)[kCount], const LocalTensor<float>& keys,
               const LocalTensor<float>& weights, uint32_t count) const {
    mco::compute::selection::SumFrom<kCount>(sums, thresholds, keys.Data(), weights.Data(), count);
  }

  uint32_t KeepBetween(const LocalTensor<float>& target, const LocalTensor<float>& keys, float low, float high,
                       uint32_t count) const {
    return mco::compute::selection::KeepBetween(target.Data(), keys.Data(), low, high, count);
  }

  template <typename T>
  void DropBelow(const LocalTensor<T>& target, const LocalTensor<T>& elements, float threshold, uint32_t count) const {
    mco::compute::selection::DropBelow<T>(target.Data(), elements.Data(), threshold, count);
  }
};

}  // namespace kernels
