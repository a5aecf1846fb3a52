// AVX-512 F, BW, DQ and VL.
#pragma once

#define MCO_SIMD_LANES 16
#include "simd/x86.h"

namespace mco::simd {

constexpr bool kBranchBeatsScaling = false;

MCO_INLINE Floats MulAdd(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }

// The instructions return their second operand for NaN, so only the first needs a test.
MCO_INLINE Floats Max(Floats a, Floats b) { return _mm512_mask_max_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b); }
MCO_INLINE Floats Min(Floats a, Floats b) { return _mm512_mask_min_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b); }
MCO_INLINE Doubles Higher(Doubles a, Doubles b) { return _mm512_max_pd(a, b); }
MCO_INLINE Doubles Lower(Doubles a, Doubles b) { return _mm512_min_pd(a, b); }
MCO_INLINE Floats Clamp(Floats x, Floats low, Floats high) { return _mm512_min_ps(high, _mm512_max_ps(low, x)); }

MCO_INLINE Floats ReciprocalEstimate(Floats x) { return _mm512_rcp14_ps(x); }
MCO_INLINE Floats ScaleByPowerOfTwo(Floats x, Floats shifted) { return _mm512_scalef_ps(x, shifted - kShift); }

MCO_INLINE Floats FromHalf(Halfwords h) { return _mm512_cvtph_ps(BitCast<__m256i>(h)); }
MCO_INLINE Halfwords ToHalf(Floats x) { return BitCast<Halfwords>(_mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)); }
MCO_INLINE Words Widen(Halfwords h) { return BitCast<Words>(_mm512_cvtepu16_epi32(BitCast<__m256i>(h))); }
MCO_INLINE Halfwords Narrow(Words w) { return BitCast<Halfwords>(_mm512_cvtepi32_epi16(BitCast<__m512i>(w))); }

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
