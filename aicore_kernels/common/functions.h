// Functions of floats that no instruction has, and that the vendor's library lacks on some SoC. At NaN and the
// infinities they are numpy's. x is kept, `scratch` and `mask` are overwritten, and all are apart.
#pragma once

#include "common/bounded_exp.h"
#include "common/round_to_whole.h"

namespace kernels {

// The highest power's coefficient comes first.
template <typename... Others>
__aicore__ inline void Polynomial(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                  const LocalTensor<float>& scratch, int32_t count, float leading, Others... others) {
  Duplicate(y, leading, count);
  ((Duplicate(scratch, others, count), FusedMulAdd(y, x, scratch, count)), ...);
}

// Below 7/8 it is x + x P(x^2), and from there 1 - e^(x Q(x)). Both are minimax for the result's relative error.
__aicore__ inline void ErrorFunction(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                     const LocalTensor<float> (&scratch)[3], const LocalTensor<uint8_t>& mask,
                                     int32_t count) {
  const LocalTensor<float>&size = scratch[0], &near = scratch[1], &work = scratch[2];
  Abs(size, x, count);
  Mins(size, size, 4.0f, count);  // where the result rounds to 1
  Polynomial(y, size, work, count, 2.15226028e-4f, -3.22513212e-3f, 2.29224097e-2f, -0.105312131f, -0.635680377f,
             -1.1285255f);
  Mul(y, y, size, count);
  BoundedExp<0, 23>(y, y, count);
  Adds(y, y, -1.0f, count);
  Muls(work, y, -1.0f, count);
  CompareScalar(mask, x, 0.0f, CMPMODE::LT, count);
  Select(y, mask, y, work, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
  CompareScalar(mask, size, 0.875f, CMPMODE::LT, count);
  Mul(size, size, size, count);
  Polynomial(near, size, work, count, -6.20319508e-4f, 5.03217103e-3f, -2.67914571e-2f, 0.112824552f, -0.376125515f,
             0.128379151f);
  FusedMulAdd(near, x, x, count);
  Select(y, mask, near, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

// e^x - 1. Near 0, where that would cancel, it is the Taylor series.
__aicore__ inline void ExpMinusOne(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                   const LocalTensor<float> (&scratch)[2], const LocalTensor<uint8_t>& mask,
                                   int32_t count) {
  const LocalTensor<float>&series = scratch[0], &work = scratch[1];
  Polynomial(series, x, work, count, 1.0f / 40320, 1.0f / 5040, 1.0f / 720, 1.0f / 120, 1.0f / 24, 1.0f / 6, 0.5f,
             1.0f);
  Mul(series, series, x, count);
  Exp(y, x, count);
  Adds(y, y, -1.0f, count);
  Abs(work, x, count);
  CompareScalar(mask, work, 0.5f, CMPMODE::LT, count);
  Select(y, mask, series, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

// ln(1 + x), as ln(u) x / (u - 1) for the rounded u = 1 + x, in which the rounding cancels.
__aicore__ inline void LogOfOnePlus(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                    const LocalTensor<float> (&scratch)[2], const LocalTensor<uint8_t>& mask,
                                    int32_t count) {
  const LocalTensor<float>&added = scratch[0], &ratio = scratch[1];
  Adds(added, x, 1.0f, count);
  Ln(y, added, count);
  Adds(added, added, -1.0f, count);
  Mins(added, added, kLargestFloat, count);  // inf / inf would be NaN
  Mins(ratio, x, kLargestFloat, count);
  Div(ratio, ratio, added, count);
  Mul(y, y, ratio, count);
  CompareScalar(mask, added, 0.0f, CMPMODE::EQ, count);
  Select(y, mask, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
}

enum class Wave { kSine, kCosine };

// It is the sine of what is left after whole half turns, and for a cosine a quarter turn more. Up to 10^5 those are
// taken away exactly. Beyond that, the error is that of a few roundings of x.
template <Wave kWave>
__aicore__ inline void Sinusoid(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                const LocalTensor<float> (&scratch)[4], int32_t count) {
  constexpr float kLeavesWhole = 0x1.8p23f;
  const LocalTensor<float>&turns = scratch[0], &sign = scratch[1], &rest = scratch[2], &work = scratch[3];
  Muls(turns, x, 0.318309886f, count);
  if constexpr (kWave == Wave::kCosine) Adds(turns, turns, 0.5f, count);
  Adds(turns, turns, kLeavesWhole, count);
  Adds(turns, turns, -kLeavesWhole, count);
  // Half of an odd number is 1/2 from the nearest whole one.
  Muls(work, turns, 0.5f, count);
  Adds(sign, work, kLeavesWhole, count);
  Adds(sign, sign, -kLeavesWhole, count);
  Sub(sign, sign, work, count);
  Abs(sign, sign, count);
  Muls(sign, sign, -4.0f, count);
  Adds(sign, sign, 1.0f, count);
  if constexpr (kWave == Wave::kCosine) Adds(turns, turns, -0.5f, count);
  // Pi in four parts, of which three have so few bits that their products are exact.
  Widen(rest, x, count);
  Axpy(rest, turns, -0x1.92p1f, count);
  Axpy(rest, turns, -0x1.fap-11f, count);
  Axpy(rest, turns, -0x1.54p-19f, count);
  Axpy(rest, turns, -0x1.10b462p-29f, count);
  Mul(rest, rest, sign, count);
  Mins(rest, rest, 1.6f, count);
  Maxs(rest, rest, -1.6f, count);
  Mul(turns, rest, rest, count);
  Polynomial(y, turns, work, count, 1.0f / 6227020800.0f, -1.0f / 39916800, 1.0f / 362880, -1.0f / 5040, 1.0f / 120,
             -1.0f / 6);
  Mul(y, y, turns, count);
  FusedMulAdd(y, rest, rest, count);
}

// e^(exponent ln |base|), with the sign and the special cases of C's pow.
__aicore__ inline void RaiseToPower(const LocalTensor<float>& y, const LocalTensor<float>& base,
                                    const LocalTensor<float>& exponent, const LocalTensor<float> (&scratch)[3],
                                    const LocalTensor<uint8_t>& mask, int32_t count) {
  constexpr SELMODE kTensors = SELMODE::VSEL_TENSOR_TENSOR_MODE;
  const LocalTensor<float>&a = scratch[0], &b = scratch[1], &work = scratch[2];
  Abs(a, base, count);
  Ln(a, a, count);
  Mul(y, a, exponent, count);
  // A factor of 0 wins over an infinity and over NaN.
  CompareScalar(mask, a, 0.0f, CMPMODE::EQ, count);
  Select(y, mask, a, y, kTensors, count);
  CompareScalar(mask, exponent, 0.0f, CMPMODE::EQ, count);
  Select(y, mask, exponent, y, kTensors, count);
  Exp(y, y, count);
  // An odd exponent keeps the base's sign, which for -0 only its inverse shows.
  Muls(a, exponent, 0.5f, count);
  RoundToWhole<RoundMode::CAST_FLOOR>(b, a, work, mask, count);
  Sub(a, a, b, count);
  Duplicate(b, 1.0f, count);
  Div(b, b, base, count);
  Min(b, b, base, count);
  CompareScalar(mask, a, 0.5f, CMPMODE::EQ, count);
  Select(b, mask, b, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
  Muls(work, y, -1.0f, count);
  CompareScalar(mask, b, 0.0f, CMPMODE::LT, count);
  Select(y, mask, work, y, kTensors, count);
  // A finite negative base has no other powers than whole ones. The root of -1 gives the NaN.
  RoundToWhole<RoundMode::CAST_FLOOR>(b, exponent, work, mask, count);
  Duplicate(a, 0.0f, count);
  Compare(mask, b, exponent, CMPMODE::EQ, count);
  Select(b, mask, a, base, kTensors, count);
  CompareScalar(mask, base, kLowest, CMPMODE::EQ, count);
  Select(b, mask, a, b, kTensors, count);
  Sqrt(a, b, count);
  CompareScalar(mask, b, 0.0f, CMPMODE::LT, count);
  Select(y, mask, a, y, kTensors, count);
}

}  // namespace kernels
