// The passes of aicore_kernels/common/thresholds.h. All read up to a register past the keys.
//
// A strip's peak is the highest of its 64 keys, or NaN if it has one. A pass does not read a strip whose peak is too
// low.
#pragma once

#include <algorithm>
#include <cstring>

#include "compute/across_lanes.h"
#include "compute/map.h"
#include "compute/selection/keys.h"
#include "compute/streamed_fill.h"

namespace mco::compute::selection {

constexpr float kMinusInfinity = -__builtin_inff();

// The keys of the last register. By default NaN, which fails every comparison, stands for those past the end.
MCO_INLINE simd::Floats LastKeys(const float* keys, size_t count, float padding = __builtin_nanf("")) {
  const auto inside = simd::LaneIndices<uint32_t>() < static_cast<uint32_t>(count);
  return inside ? Lanes(keys, 0) : simd::Splat(padding);
}

// maxima[i] = max(maxima[i], keys[i]). It also writes the peaks, both in whole registers, and takes the fill along.
__attribute__((noinline)) inline void FoldMaxima(float* maxima, float* peaks, const float* keys, size_t count,
                                                 StreamedFill& fill) {
  using simd::Floats, simd::kLanes;
  const auto higher = [](Floats a, Floats b) { return simd::Max(a, b); };
  const auto folded = [&](Floats key, size_t at) {
    simd::Store(maxima + at, higher(key, Lanes<float>(maxima, at)));
    return key;
  };
  const auto of_whole_strip = [&](size_t first) {
    Floats highest = {};
#pragma GCC unroll 16
    for (size_t at = 0; at < kStripLength; at += kLanes) {
      // This is the pass that fetches a row from memory. Asking ahead halves its time.
      if (at % 16 == 0) __builtin_prefetch(reinterpret_cast<const char*>(keys + first + at) + kBytesAhead, 0, 2);
      const Floats key = folded(Lanes(keys, first + at), first + at);
      highest = at == 0 ? key : higher(key, highest);
    }
    return highest;
  };
  const auto of_rest = [&](size_t at) {
    Floats highest = simd::Splat(kMinusInfinity);
    for (; at < count; at += kLanes)
      highest = higher(folded(LastKeys(keys + at, count - at, kMinusInfinity), at), highest);
    return highest;
  };
  StreamedFill own_fill = fill;  // which stays in registers
  for (size_t at = 0; at < count; peaks += kLanes) {
    Floats strips[kLanes];
    for (Floats& strip : strips) {
      strip = at + kStripLength <= count ? of_whole_strip(at) : of_rest(at);
      if (at < count) own_fill.WriteStrip();
      at += kStripLength;
    }
    simd::Store(peaks, AcrossLanes<kLanes, 1>(strips, higher));
  }
  fill = own_fill;
}

// Calls visit(at) for each strip that may reach the threshold, which without peaks is any.
template <typename Visit>
MCO_INLINE void ForEachHighStrip(const float* peaks, float threshold, size_t count, Visit visit) {
  const size_t strips = CountPieces(count, kStripLength);
  for (size_t first = 0; first < strips; first += simd::kLanes) {
    simd::LaneBits high = simd::kAllLanes >> (simd::kLanes - std::min<size_t>(strips - first, simd::kLanes));
    if (peaks) high &= ~simd::Compare<simd::Relation::kLess>(Lanes(peaks, first), simd::Splat(threshold));
    for (; high != 0; high &= high - 1) visit((first + __builtin_ctz(high)) * kStripLength);
  }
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
  constexpr size_t kAtOnce = std::min<size_t>(kCount, simd::kLanes);
  static_assert(kCount % kAtOnce == 0);
  for (size_t first = 0; first < kCount; first += kAtOnce) {
    const simd::Floats lanes = SumsOfLanes<kAtOnce>(totals + first);
    std::memcpy(sums + first, &lanes, kAtOnce * sizeof(float));
  }
}

// Writes the keys from `low` to `high` in their order, and up to a register past them. Returns how many.
__attribute__((noinline)) inline size_t KeepBetween(float* target, const float* keys, const float* peaks, float low,
                                                    float high, size_t count) {
  const simd::Floats lows = simd::Splat(low), highs = simd::Splat(high);
  float* next = target;
  const auto keep = [&](simd::Floats key) {
    const simd::LaneBits chosen =
        simd::Compare<simd::Relation::kGreaterEqual>(key, lows) & simd::Compare<simd::Relation::kLessEqual>(key, highs);
    simd::Store(next, simd::Compress(BitCast<simd::Words>(key), chosen));
    next += __builtin_popcount(chosen);
  };
  ForEachHighStrip(peaks, low, count, [&](size_t first) {
    if (first + kStripLength <= count) {
      ForEachVector(kStripLength, [&](size_t at) { keep(Lanes(keys, first + at)); });
    } else {
      for (size_t at = first; at < count; at += simd::kLanes) keep(LastKeys(keys + at, count - at));
    }
  });
  return next - target;
}

// Copies whole strips of elements, with -inf for those below the threshold. A blank target has only -inf already.
template <typename T>
__attribute__((noinline)) void DropBelow(T* target, bool is_blank, const T* elements, const float* peaks,
                                         float threshold, size_t count) {
  const simd::Floats dropped = simd::Splat(kMinusInfinity);
  if (!is_blank) {
    ForEachVector(count, [=](size_t at) {
      __builtin_prefetch(reinterpret_cast<char*>(target + at) + kBytesAhead, 1, 2);
      simd::Store(target + at, Element<T>::Narrow(dropped));
    });
  }
  ForEachHighStrip(peaks, threshold, count, [=](size_t first) {
    ForEachVector(kStripLength, [=](size_t at) {
      const simd::Floats keys = Lanes(elements, first + at);
      simd::Store(target + first + at, Element<T>::Narrow(keys >= threshold ? keys : dropped));
    });
  });
}

}  // namespace mco::compute::selection
