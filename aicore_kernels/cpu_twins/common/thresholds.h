// The cpu backend's twin of aicore_kernels/common/thresholds.h. The sums stay in registers, and Fold notes each
// repeat's peak, so that later passes over the row skip most of it.
#pragma once

#include <vector>

#include "common/tile_sum.h"
#include "compute/selection/thresholds.h"

namespace kernels {

class Thresholds {
 public:
  static constexpr uint32_t kNotInRow = ~0u;

  void Init(TPipe&, uint32_t, uint32_t row_length) { peaks_.resize(row_length / kRepeatLength + kRepeatLength); }

  void Fold(const LocalTensor<float>& maxima, uint32_t groups, const LocalTensor<float>& keys, uint32_t at,
            uint32_t count) {
    const uint32_t first = at / kRepeatLength;
    mco::compute::selection::FindPeaks(&peaks_[first], keys.Data(), count);
    const LocalTensor<float> targets = maxima[first % groups];
    Max(targets, targets, LocalTensor<float>(&peaks_[first], kRepeatLength), CeilDivide(count, kRepeatLength));
  }

  template <uint32_t kCount>
  void SumFrom(float (&sums)[kCount], const float (&thresholds)[kCount], const LocalTensor<float>& keys,
               const LocalTensor<float>& weights, uint32_t count) const {
    mco::compute::selection::SumFrom<kCount>(sums, thresholds, keys.Data(), weights.Data(), count);
  }

  uint32_t KeepBetween(const LocalTensor<float>& target, const LocalTensor<float>& keys, uint32_t at, float low,
                       float high, uint32_t count) const {
    return mco::compute::selection::KeepBetween(target.Data(), keys.Data(), PeaksFrom(at), low, high, count);
  }

  template <typename T>
  void DropBelow(const LocalTensor<T>& target, const LocalTensor<T>& elements, uint32_t at, float threshold,
                 uint32_t count) const {
    mco::compute::selection::DropBelow<T>(target.Data(), elements.Data(), PeaksFrom(at), threshold, count);
  }

 private:
  const float* PeaksFrom(uint32_t at) const { return at == kNotInRow ? nullptr : &peaks_[at / kRepeatLength]; }

  std::vector<float> peaks_;
};

}  // namespace kernels
