// AVX-512 F, BW, DQ and VL.
#pragma once

#define MCO_SIMD_LANES 16
#define MCO_SIMD_SCALES_BY_FLOOR
#define MCO_SIMD_MAY_HAVE_BFLOAT_DOTS
#include <cpuid.h>

#include "simd/x86.h"

namespace mco::simd {

constexpr bool kBranchBeatsScaling = false;

MCO_INLINE Floats MulAdd(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }

// AVX-512 BF16 is asked for at run time, and written in assembly, so that one library serves with it and without.
inline bool HasBfloatDots() {
  static const bool has = [] {
    unsigned eax = 0, ebx, ecx, edx;
    return __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) && (eax >> 5 & 1);
  }();
  return has;
}
MCO_INLINE Floats AddBfloatDots(Words a, Words b, Floats c) {
  asm("vdpbf16ps %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
  return c;
}

// The instructions return their second operand for NaN, so only the first needs a test.
MCO_INLINE Floats Max(Floats a, Floats b) { return _mm512_mask_max_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b); }
MCO_INLINE Floats Min(Floats a, Floats b) { return _mm512_mask_min_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b); }
MCO_INLINE Doubles Higher(Doubles a, Doubles b) { return _mm512_max_pd(a, b); }
MCO_INLINE Doubles Lower(Doubles a, Doubles b) { return _mm512_min_pd(a, b); }
MCO_INLINE Floats Clamp(Floats x, Floats low, Floats high) { return _mm512_min_ps(high, _mm512_max_ps(low, x)); }

MCO_INLINE Floats ReciprocalEstimate(Floats x) { return _mm512_rcp14_ps(x); }
MCO_INLINE Floats ScaleByPowerOfTwo(Floats x, Floats shifted) { return _mm512_scalef_ps(x, shifted - kShift); }
MCO_INLINE Floats Fraction(Floats t) { return _mm512_reduce_ps(t, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
MCO_INLINE Floats ScaleByFloor(Floats x, Floats t) { return _mm512_scalef_ps(x, t); }

MCO_INLINE Floats FromHalf(Halfwords h) { return _mm512_cvtph_ps(BitCast<__m256i>(h)); }
MCO_INLINE Halfwords ToHalf(Floats x) { return BitCast<Halfwords>(_mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)); }
MCO_INLINE Words Widen(Halfwords h) { return BitCast<Words>(_mm512_cvtepu16_epi32(BitCast<__m256i>(h))); }
MCO_INLINE Halfwords Narrow(Words w) { return BitCast<Halfwords>(_mm512_cvtepi32_epi16(BitCast<__m512i>(w))); }

// An upper half goes up if the lower is over a half, or is a half and the upper is odd. A NaN must not wrap around.
MCO_INLINE Words ToBfloatPairs(Floats a, Floats b) {
  constexpr __mmask64 kLowHalves = 0x3333333333333333;
  const __m512i first = BitCast<__m512i>(a), second = BitCast<__m512i>(b);
  const __m512i exchange = _mm512_set4_epi32(0x0d0c0f0e, 0x09080b0a, 0x05040706, 0x01000302);
  const __m512i upper = _mm512_mask_shuffle_epi8(second, kLowHalves, first, exchange);
  const __m512i lower = _mm512_mask_shuffle_epi8(first, ~kLowHalves, second, exchange);
  const __m512i one = _mm512_set1_epi16(1), rest = _mm512_ternarylogic_epi32(lower, upper, one, 0xf8);  // a | b & c
  const __mmask32 goes_up = _mm512_cmpgt_epu16_mask(rest, _mm512_set1_epi16(INT16_MIN));
  return BitCast<Words>(_mm512_mask_max_epu16(upper, goes_up, _mm512_adds_epi16(upper, one), upper));
}

template <Relation kRelation>
MCO_INLINE LaneBits Compare(Floats a, Floats b) {
  __mmask16 bits = _mm512_cmp_ps_mask(a, b, kPredicate<kRelation>);
  // Left to fold the widening into the comparison, g++ 12 may spill 16 bits and then reload 32.
  asm("" : "+k"(bits));
  return bits;
}

MCO_INLINE Floats Select(LaneBits bits, Floats a, Floats b) {
  return _mm512_mask_blend_ps(static_cast<__mmask16>(bits), b, a);
}

MCO_INLINE Words Compress(Words w, LaneBits bits) {
  const __m512i lanes = BitCast<__m512i>(w);
  return BitCast<Words>(_mm512_mask_compress_epi32(lanes, static_cast<__mmask16>(bits), lanes));
}

}  // namespace mco::simd
