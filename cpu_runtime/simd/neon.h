// AArch64 Advanced SIMD.
#pragma once

#define MCO_SIMD_LANES 4
// Arm's own bfloat16_t would collide with Ascend C's.
#define bfloat16_t arm_bfloat16_t
#include <arm_neon.h>
#undef bfloat16_t

#include "simd/generic.h"

namespace mco::simd {

using generic::FillLines;
using generic::FinishStreaming;
using generic::InRegister;
using generic::kBranchBeatsScaling;
using generic::Narrow;
using generic::ScaleByPowerOfTwo;
using generic::Select;
using generic::StoreStreaming;
using generic::ToBfloatPairs;
using generic::Widen;

MCO_INLINE Floats MulAdd(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
MCO_INLINE Floats Max(Floats a, Floats b) { return vmaxq_f32(a, b); }
MCO_INLINE Floats Min(Floats a, Floats b) { return vminq_f32(a, b); }
MCO_INLINE Doubles Higher(Doubles a, Doubles b) { return vmaxq_f64(a, b); }
MCO_INLINE Doubles Lower(Doubles a, Doubles b) { return vminq_f64(a, b); }
MCO_INLINE Floats Clamp(Floats x, Floats low, Floats high) { return Min(Max(x, low), high); }
MCO_INLINE Floats ReciprocalEstimate(Floats x) { return vrecpeq_f32(x); }
MCO_INLINE Floats FromHalf(Halfwords h) { return vcvt_f32_f16(vreinterpret_f16_u16(h)); }
MCO_INLINE Halfwords ToHalf(Floats x) { return vreinterpret_u16_f16(vcvt_f16_f32(x)); }

template <Relation kRelation>
MCO_INLINE LaneBits Compare(Floats a, Floats b) {
  return vaddvq_u32(BitCast<Words>(generic::CompareLanes<kRelation>(a, b)) & generic::BitOfEachLane());
}

// For each choice of lanes, the numbers of their bytes in order.
struct CompressTable {
  uint8_t bytes[16][16] = {};
  constexpr CompressTable() {
    for (int bits = 0; bits < 16; ++bits) {
      for (int byte = 0, count = 0; byte < 16; ++byte) {
        if (bits >> (byte / 4) & 1) bytes[bits][count++] = static_cast<uint8_t>(byte);
      }
    }
  }
};
inline constexpr CompressTable kCompressTable;

MCO_INLINE Words Compress(Words w, LaneBits bits) {
  return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(w), vld1q_u8(kCompressTable.bytes[bits])));
}

}  // namespace mco::simd
