// The passes of aicore_kernels/common/thresholds.h. All read up to a register past the keys.
#pragma once

#include <algorithm>

#include "compute/map.h"
#include "compute/selection/keys.h"

namespace mco::compute::selection {

// The keys of the last register. NaN, which fails every comparison, stands for those past the end.
MCO_INLINE simd::Floats LastKeys(const float* keys, size_t count) {
  const auto inside = simd::LaneIndices<uint32_t>() < static_cast<uint32_t>(count);
  return inside ? Lanes(keys, 0) : simd::Splat(__builtin_nanf(""));
}

// This is the pass that fetches a row from memory. Asking ahead halves its time.
__attribute__((noinline)) inline void FoldMaxima(float* maxima, const float* keys, size_t count) {
  Generate(maxima, count, [=](size_t at) {
    __builtin_prefetch(reinterpret_cast<const char*>(keys + at) + kBytesAhead, 0, 2);
    return simd::Max(Lanes(keys, at), Lanes<float>(maxima, at));
  });
}

// sums[i] is that of the weights whose keys are at least thresholds[i].
template <size_t kCount>
__attribute__((noinline)) void SumFrom(float* sums, const float* thresholds, const float* keys, const float* weights,
                                       size_t count) {
  constexpr size_t kPiece = 32 * simd::kLanes;  // a lane's rounding errors grow with the terms that it adds in a row
  simd::Floats totals[kCount] = {};
  for (size_t first = 0; first < count; first += kPiece) {
    simd::Floats partial[kCount] = {};
    const auto add = [&](simd::Floats key, simd::Floats weight) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kCount; ++i) partial[i] = key >= thresholds[i] ? partial[i] + weight : partial[i];
    };
    const size_t end = std::min(first + kPiece, count);
    size_t at = first;
    for (; at + simd::kLanes <= end; at += simd::kLanes) add(Lanes(keys, at), Lanes(weights, at));
    if (at < end) add(LastKeys(keys + at, end - at), Lanes(weights, at));
#pragma GCC unroll 8
    for (size_t i = 0; i < kCount; ++i) totals[i] += partial[i];
  }
  for (size_t i = 0; i < kCount; ++i) {
    float lanes[simd::kLanes];
    simd::Store(lanes, totals[i]);
#pragma GCC unroll 4
    for (int width = simd::kLanes / 2; width > 0; width /= 2) {
      for (int lane = 0; lane < width; ++lane) lanes[lane] += lanes[lane + width];
    }
    sums[i] = lanes[0];
  }
}

// Writes the keys from `low` to `high` in their order, and up to a register past them. Returns how many.
__attribute__((noinline)) inline size_t KeepBetween(float* target, const float* keys, float low, float high,
                                                    size_t count) {
  using simd::Floats, simd::Relation;
  constexpr size_t kRegisters = 4, kStrip = kRegisters * simd::kLanes;
  const Floats lows = simd::Splat(low), highs = simd::Splat(high);
  float* next = target;
  const auto keep = [&](Floats key) {
    const simd::LaneBits chosen = simd::Compare<Relation::kEqual>(simd::Clamp(key, lows, highs), key);
    simd::Store(next, simd::Compress(BitCast<simd::Words>(key), chosen));
    next += __builtin_popcount(chosen);
  };
  size_t at = 0;
  for (; at + kStrip <= count; at += kStrip) {
    Floats strip[kRegisters], highest = simd::Splat(-__builtin_inff());
#pragma GCC unroll 4
    for (size_t i = 0; i < kRegisters; ++i) {
      strip[i] = Lanes(keys, at + i * simd::kLanes);
      highest = strip[i] > highest ? strip[i] : highest;
    }
    if (simd::Compare<Relation::kGreaterEqual>(highest, lows) == 0) continue;
#pragma GCC unroll 4
    for (const Floats key : strip) keep(key);
  }
  for (; at < count; at += simd::kLanes) keep(LastKeys(keys + at, count - at));
  return next - target;
}

// Copies whole registers of elements, with -inf for those below the threshold.
template <typename T>
__attribute__((noinline)) void DropBelow(T* target, const T* elements, float threshold, size_t count) {
  ForEachVector(count, [=](size_t at) {
    __builtin_prefetch(reinterpret_cast<char*>(target + at) + kBytesAhead, 1, 2);
    const simd::Floats keys = Lanes(elements, at);
    simd::Store(target + at, Element<T>::Narrow(keys >= threshold ? keys : simd::Splat(-__builtin_inff())));
  });
}

}  // namespace mco::compute::selection
