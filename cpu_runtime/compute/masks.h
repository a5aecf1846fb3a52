// Bit masks: one bit for each element, the first in the lowest bit of the first byte.
#pragma once

#include "compute/map.h"

namespace mco::compute {

// What is loaded or stored of a mask at once: a vector's bits, or a byte if that is more.
using MaskUnit = std::conditional_t<simd::kLanes == 16, uint16_t, uint8_t>;
constexpr size_t kMaskUnitBits = 8 * sizeof(MaskUnit);

// The bits of the vector that starts at element `at`, and perhaps more above them.
MCO_INLINE simd::LaneBits MaskBits(const uint8_t* mask, size_t at) {
  return simd::Load<MaskUnit>(mask + at / 8) >> at % kMaskUnitBits;
}

// mask[i] = a[i] relation b[i]. The count is a multiple of kStripLength.
template <simd::Relation kRelation, typename A, typename B>
MCO_INLINE void Compare(uint8_t* mask, size_t count, A a, B b) {
  for (size_t strip = 0; strip < count; strip += kStripLength) {
#pragma GCC unroll 8
    for (size_t unit = 0; unit < kStripLength; unit += kMaskUnitBits) {
      simd::LaneBits bits = 0;
#pragma GCC unroll 2
      for (size_t lane = 0; lane < kMaskUnitBits; lane += simd::kLanes) {
        const size_t at = strip + unit + lane;
        bits |= simd::Compare<kRelation>(Lanes(a, at), Lanes(b, at)) << lane;
      }
      simd::Store(mask + (strip + unit) / 8, static_cast<MaskUnit>(bits));
    }
  }
}

// target[i] = mask[i & wrap] ? a[i] : b[i]
template <typename T, typename B>
MCO_INLINE void Select(T* target, size_t count, const uint8_t* mask, size_t wrap, const T* a, B b) {
  Generate(target, count,
           [=](size_t at) { return simd::Select(MaskBits(mask, at & wrap), Lanes(a, at), Lanes(b, at)); });
}

// The mask's word that starts at element `at`, without the bits from `count` on.
MCO_INLINE uint64_t MaskWord(const uint8_t* mask, size_t at, size_t count) {
  const uint64_t word = simd::Load<uint64_t>(mask + at / 8);
  return count - at >= kStripLength ? word : word & ((uint64_t{1} << (count - at)) - 1);
}

// Copies the elements whose bits are set to the front of target, and returns how many. Bits is uint16_t or uint32_t.
template <typename Bits>
size_t Compact(Bits* target, const Bits* source, const uint8_t* mask, size_t count) {
  using Stored = simd::Vector<Bits>;
  size_t total = 0;
  for (size_t at = 0; at < count; at += kStripLength) total += __builtin_popcountll(MaskWord(mask, at, count));
  Bits* const end = target + total;
  const Stored past_end = simd::Load<Stored>(end);  // whole vectors are stored below, so this is put back
  for (size_t at = 0; target != end; at += kStripLength) {
    const uint64_t word = MaskWord(mask, at, count);
    if (word == 0) continue;
#pragma GCC unroll 16
    for (size_t lane = 0; lane < kStripLength; lane += simd::kLanes) {
      const simd::LaneBits bits = word >> lane & simd::kAllLanes;
      const Stored lanes = simd::Load<Stored>(source + at + lane);
      if constexpr (sizeof(Bits) == 4) {
        simd::Store(target, simd::Compress(lanes, bits));
      } else {
        simd::Store(target, simd::Narrow(simd::Compress(simd::Widen(lanes), bits)));
      }
      target += __builtin_popcount(bits);
    }
  }
  simd::Store(end, past_end);
  return total;
}

}  // namespace mco::compute
