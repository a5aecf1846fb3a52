// The logistic function 1 / (1 + e^-x), from Reciprocal and Newton-Raphson steps.
#pragma once

#include "common/basics.h"

namespace kernels {

// decay = e^-|x|. It cannot overflow, and it puts the divisor 1 + decay in [1, 2], where Newton's steps are safe.
__aicore__ inline void Decay(const LocalTensor<float>& decay, const LocalTensor<float>& x, int32_t count) {
  Abs(decay, x, count);
  Muls(decay, decay, -1.0f, count);
  Exp(decay, decay, count);
}

// inverse = -1 / divisor, which is overwritten.
// Reciprocal is an estimate, good to 8 bits; one step makes that 16.
// The step is r (2 - d r). Its sign is left turned, since there is no instruction for a scalar minus a tensor.
__aicore__ inline void NegatedInverse(const LocalTensor<float>& inverse, const LocalTensor<float>& divisor,
                                      const LocalTensor<float>& scratch, int32_t count) {
  Reciprocal(inverse, divisor, count);
  Duplicate(scratch, -2.0000002f, count);  // the step errs downwards, and sigmoid(0) has to be 0.5 exactly
  FusedMulAdd(divisor, inverse, scratch, count);
  Mul(inverse, inverse, divisor, count);
}

// numerator = x < 0 ? decay : 1. Since e^-x + x is never below 1, that needs no mask.
__aicore__ inline void Numerator(const LocalTensor<float>& numerator, const LocalTensor<float>& x,
                                 const LocalTensor<float>& decay, int32_t count) {
  Maxs(numerator, x, 0.0f, count);
  Add(numerator, numerator, decay, count);
  Mins(numerator, numerator, 1.0f, count);
}

constexpr uint32_t kLogisticScratch = 3;
constexpr float kLeastHalfArgument = -80.0f;

// y = numerator / (1 + decay), precise enough to be rounded to T. x is kept.
template <typename T>
__aicore__ inline void Logistic(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                const LocalTensor<float> (&scratch)[kLogisticScratch], int32_t count) {
  const LocalTensor<float>&numerator = scratch[0], &inverse = scratch[1], &quotient = scratch[2];
  if constexpr (IsSameType<T, half>::value) {
    // A half is 0 long before e^-x overflows, so a bound on x does for it, in four instructions fewer.
    Maxs(y, x, kLeastHalfArgument, count);
    Muls(y, y, -1.0f, count);
    Exp(y, y, count);
    Muls(quotient, y, -1.0f, count);
    Adds(quotient, quotient, -1.0f, count);
    return NegatedInverse(y, quotient, numerator, count);
  }
  Decay(y, x, count);
  Muls(quotient, y, -1.0f, count);
  Adds(quotient, quotient, -1.0f, count);
  NegatedInverse(inverse, quotient, numerator, count);
  Numerator(numerator, x, y, count);
  if constexpr (kIsFloat<T>) {
    // The second step corrects the quotient itself, by its remainder n - q - q decay. That also wins back the bits of
    // decay that were rounded away in 1 + decay.
    Mul(quotient, numerator, inverse, count);
    Sub(numerator, numerator, quotient, count);
    Muls(y, y, -1.0f, count);
    FusedMulAdd(y, quotient, numerator, count);
    FusedMulAdd(y, inverse, quotient, count);
  } else {
    Mul(y, numerator, inverse, count);
  }
}

// Bounds x before it is multiplied by its logistic function: silu(-inf) is 0, but -inf * 0 would be NaN.
template <typename T>
__aicore__ inline void BoundBelow(const LocalTensor<float>& x, int32_t count) {
  Maxs(x, x, IsSameType<T, half>::value ? kLeastHalfArgument : -kLargestFloat, count);
}

// decay = e^-|x| and inverse = 1 / (1 + decay), precise enough for a result of type T. The logistic function is their
// product for a negative x and otherwise the inverse, and its slope is decay * inverse^2 on both sides.
template <typename T>
__aicore__ inline void LogisticFactors(const LocalTensor<float>& decay, const LocalTensor<float>& inverse,
                                       const LocalTensor<float>& x, const LocalTensor<float> (&scratch)[2],
                                       int32_t count) {
  Decay(decay, x, count);
  Muls(scratch[1], decay, -1.0f, count);
  Adds(scratch[1], scratch[1], -1.0f, count);
  NegatedInverse(inverse, scratch[1], scratch[0], count);
  if constexpr (kIsFloat<T>) {  // the second step, by the remainder 1 - r - r decay
    Muls(scratch[0], decay, -1.0f, count);
    Muls(scratch[1], inverse, -1.0f, count);
    Adds(scratch[1], scratch[1], 1.0f, count);
    FusedMulAdd(scratch[0], inverse, scratch[1], count);
    Mul(scratch[0], scratch[0], inverse, count);
    Add(inverse, inverse, scratch[0], count);
  }
}

}  // namespace kernels
