// Reduces several vectors at once, each to one lane of the result.
#pragma once

#include "simd/integers.h"

namespace mco::compute {

// Of the two vectors together, the runs of kRun lanes that are even or odd.
template <size_t kRun, size_t kOdd>
struct LaneRuns {
  static constexpr int Of(size_t lane) { return (lane & kRun ? simd::kLanes + lane - kRun : lane) + kOdd * kRun; }
};

// Lane i combines all lanes of vectors[i * kStride], for i below kCount. The tree halves the vectors as it goes.
template <size_t kCount, size_t kStride, size_t kRun = 1, typename Combine>
MCO_INLINE simd::Floats AcrossLanes(const simd::Floats* vectors, Combine combine) {
  using simd::Floats, simd::Ints;
  if constexpr (kRun == simd::kLanes) {
    return vectors[0];
  } else {
    constexpr size_t kHalf = (kCount + 1) / 2;
    constexpr auto kAll = std::make_index_sequence<simd::kLanes>();
    const Floats even = AcrossLanes<kHalf, 2 * kStride, 2 * kRun>(vectors, combine);
    const Floats odd = kCount > 1 ? AcrossLanes<kHalf, 2 * kStride, 2 * kRun>(vectors + kStride, combine) : even;
    const Ints a = BitCast<Ints>(even), b = BitCast<Ints>(odd);
    return combine(BitCast<Floats>(simd::Shuffled<LaneRuns<kRun, 0>>(a, b, kAll)),
                   BitCast<Floats>(simd::Shuffled<LaneRuns<kRun, 1>>(a, b, kAll)));
  }
}

template <size_t kCount>
MCO_INLINE simd::Floats SumsOfLanes(const simd::Floats* vectors) {
  return AcrossLanes<kCount, 1>(vectors, [](simd::Floats a, simd::Floats b) { return a + b; });
}

}  // namespace mco::compute
