// The primitives of simd/simd.h in plain vector extensions, for instruction sets with nothing better.
#pragma once

#include "simd/vector.h"

namespace mco::simd::generic {

MCO_INLINE Floats MulAdd(Floats a, Floats b, Floats c) { return a * b + c; }
MCO_INLINE Floats Max(Floats a, Floats b) { return ((a > b) | (a != a)) ? a : b; }
MCO_INLINE Floats Min(Floats a, Floats b) { return ((a < b) | (a != a)) ? a : b; }
MCO_INLINE Doubles Higher(Doubles a, Doubles b) { return a > b ? a : b; }
MCO_INLINE Doubles Lower(Doubles a, Doubles b) { return a < b ? a : b; }
MCO_INLINE Floats Clamp(Floats x, Floats low, Floats high) { return x < low ? low : (x > high ? high : x); }
MCO_INLINE Floats ReciprocalEstimate(Floats x) { return 1.0f / x; }

MCO_INLINE Floats InRegister(Floats x) { return x; }

constexpr bool kBranchBeatsScaling = false;

MCO_INLINE Floats ScaleByPowerOfTwo(Floats x, Floats shifted) {
  // Two factors, because 2^n itself may be out of range. The low bits of `shifted` are the sum of their exponent
  // fields.
  const Words sum = BitCast<Words>(shifted), first = sum >> 1 << 23;
  return x * BitCast<Floats>(first) * BitCast<Floats>((sum << 23) - first);
}

MCO_INLINE Words Widen(Halfwords h) { return __builtin_convertvector(h, Words); }
MCO_INLINE Halfwords Narrow(Words w) { return __builtin_convertvector(w, Halfwords); }

MCO_INLINE Floats FromHalf(Halfwords h) {
  const Words bits = Widen(h), magnitude = bits & 0x7fff;
  const Words normal = (magnitude << 13) + (112u << 23);
  const Words subnormal = BitCast<Words>(__builtin_convertvector(BitCast<Ints>(magnitude), Floats) * 0x1p-24f);
  const Words wide = magnitude >= 0x7c00 ? normal | 0x7f800000 : (magnitude < 0x400 ? subnormal : normal);
  return BitCast<Floats>(wide | (bits & 0x8000) << 16);
}

MCO_INLINE Halfwords ToHalf(Floats x) {
  const Words bits = BitCast<Words>(x), magnitude = bits & 0x7fffffff;
  const Words normal = (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // Floats near 0.5 are 2^-24 apart, like subnormal halves, so the addition does the rounding.
  const Words subnormal = BitCast<Words>(BitCast<Floats>(magnitude) + 0.5f) - 0x3f000000;
  const Words special = magnitude > 0x7f800000 ? Splat(0x7e00u) : Splat(0x7c00u);
  const Words narrow = magnitude >= 0x47800000 ? special : (magnitude < 0x38800000 ? subnormal : normal);
  return Narrow(narrow | (bits >> 16 & 0x8000));
}

MCO_INLINE Words ToBfloatPairs(Floats a, Floats b) {
  const auto rounded = [](Floats x) {
    const Words bits = BitCast<Words>(x);
    return x == x ? bits + 0x7fff + (bits >> 16 & 1) : bits;
  };
  return rounded(a) >> 16 | (rounded(b) & 0xffff0000);
}

// All ones in the lanes where the relation holds.
template <Relation kRelation>
MCO_INLINE Ints CompareLanes(Floats a, Floats b) {
  if constexpr (kRelation == Relation::kLess) return a < b;
  if constexpr (kRelation == Relation::kGreater) return a > b;
  if constexpr (kRelation == Relation::kEqual) return a == b;
  if constexpr (kRelation == Relation::kLessEqual) return a <= b;
  if constexpr (kRelation == Relation::kGreaterEqual) return a >= b;
  if constexpr (kRelation == Relation::kLessOrGreater) return (a < b) | (a > b);
  return a != b;
}

MCO_INLINE Words BitOfEachLane() { return Splat(1u) << LaneIndices<uint32_t>(); }

template <Relation kRelation>
MCO_INLINE LaneBits Compare(Floats a, Floats b) {
  const Words bits = BitCast<Words>(CompareLanes<kRelation>(a, b)) & BitOfEachLane();
  LaneBits all = 0;
  for (int lane = 0; lane < kLanes; ++lane) all |= bits[lane];
  return all;
}

MCO_INLINE Floats Select(LaneBits bits, Floats a, Floats b) {
  return (Splat(bits) & BitOfEachLane()) == BitOfEachLane() ? a : b;
}

MCO_INLINE Words Compress(Words w, LaneBits bits) {
  uint32_t kept[kLanes] = {};
  for (int lane = 0, count = 0; lane < kLanes; ++lane) {
    kept[count] = w[lane];
    count += bits >> lane & 1;
  }
  return Load<Words>(kept);
}

template <typename V>
MCO_INLINE void StoreStreaming(void* target, V vector) {
  Store(target, vector);
}
MCO_INLINE void FinishStreaming() {}

MCO_INLINE void FillLines(void* target, uint64_t pattern, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(pattern)) Store(static_cast<char*>(target) + at, pattern);
}

}  // namespace mco::simd::generic
