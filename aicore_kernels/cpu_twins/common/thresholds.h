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

  void Init(TPipe&, uint32_t, uint32_t row_length) {
    row_length_ = row_length;
    peaks_.resize(row_length / kRepeatLength + kRepeatLength);
  }

  // If few will stay, Fold blanks the target while it reads the row, and DropBelow has only those few to write.
  template <typename T>
  void AnnounceTarget(const GlobalTensor<T>& target, uint64_t start, int64_t k) {
    const bool streams = target.GetSize() * sizeof(T) >= kLeastStreamedBytes;
    blank_ = {};
    if (streams && k > 0 && k <= row_length_ / kLengthPerStaying) {
      blank_ = {target.Data() + start, row_length_, static_cast<T>(mco::compute::selection::kMinusInfinity)};
    }
  }

  void Fold(const LocalTensor<float>& maxima, const LocalTensor<float>& keys, uint32_t at, uint32_t count) {
    mco::compute::selection::FoldMaxima(maxima.Data(), &peaks_[at / kRepeatLength], keys.Data(), count, blank_);
    if (at + count == row_length_) mco::simd::FinishStreaming();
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
    mco::compute::selection::DropBelow<T>(target.Data(), blank_.Covers(target.Data()), elements.Data(), PeaksFrom(at),
                                          threshold, count);
  }

 private:
  // A target this large will not stay in a cache beside its source.
  static constexpr size_t kLeastStreamedBytes = 16 << 20;
  // Each repeat in which something stays has to come back from memory. This keeps them to a sixteenth.
  static constexpr uint32_t kLengthPerStaying = 16 * kRepeatLength;

  const float* PeaksFrom(uint32_t at) const { return at == kNotInRow ? nullptr : &peaks_[at / kRepeatLength]; }

  uint32_t row_length_ = 0;
  std::vector<float> peaks_;
  mco::compute::StreamedFill blank_;
};

}  // namespace kernels
