// The one SIMD layer: nothing outside this folder names an instruction set.
//
// Each instruction set defines these in mco::simd, or takes them from simd/generic.h:
//
//   MulAdd(a, b, c)            a * b + c, rounded once or twice
//   Max(a, b), Min(a, b)       NaN if either is NaN; of two zeros, b or the right one
//   Higher(a, b), Lower(a, b)  of doubles that are not NaN
//   Clamp(x, low, high)        NaN stays NaN; the bounds are not NaN
//   ReciprocalEstimate(x)      relative error at most 2^-8 where x and 1 / x are normal
//   ScaleByPowerOfTwo(x, s)    x * 2^n rounded once, for x in [0.5, 2] and s = n + kShift with n in [-160, 160]
//   kBranchBeatsScaling        whether it pays to test the lanes and branch, to avoid Clamp and ScaleByPowerOfTwo
//   Fraction(t)                t - floor(t), and 0 at an infinity. Only with MCO_SIMD_SCALES_BY_FLOOR, as is
//   ScaleByFloor(x, t)         x * 2^floor(t) rounded once, for any t
//   ToBfloatPairs(a, b)        words of two bfloat16, a's in the low half, to nearest even; a quiet NaN stays NaN
//   AddBfloatDots(a, b, c)     c plus both products of such pairs, with subnormals as zero. Only with
//                              MCO_SIMD_MAY_HAVE_BFLOAT_DOTS, and if HasBfloatDots()
//   FromHalf(h), ToHalf(x)     IEEE binary16, to nearest even
//   Widen(h), Narrow(w)        between 16 and 32 bits, for values below 2^16
//   Compare<relation>(a, b)    the lanes where it holds; only kNotEqual holds for NaN
//   Select(bits, a, b)         a where the bit is set, else b; bits past kLanes are ignored
//   Compress(w, bits)          the chosen lanes moved to the front, the rest unspecified
//   InRegister(x)              x, computed here and held in a register. It keeps a compiler from reordering into spills
//   StoreStreaming(p, v)       a store that bypasses the cache, to an address aligned to sizeof(v)
//   FinishStreaming()          makes such stores visible to other threads
//   FillLines(p, word, bytes)  repeats a 64-bit word over whole cache lines, which stay in the cache
#pragma once

#if defined(MCO_SIMD_AVX512)
#include "simd/avx512.h"
#elif defined(MCO_SIMD_AVX2)
#include "simd/avx2.h"
#elif defined(MCO_SIMD_NEON)
#include "simd/neon.h"
#else
#include "simd/portable.h"
#endif
