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

// inverse = -1 / divisor, which is overwritten. Reciprocal is an estimate, good to 8 bits; one step makes that 16.
// The step is r (2 - d r). Its sign is left turned, since there is no instruction for a scalar minus a tensor.
__aicore__ inline void NegatedInverse(const LocalTensor<float>& inverse, const LocalTensor<float>& divisor,
                                      int32_t count) {
  Reciprocal(inverse, divisor, count);
  Mul(divisor, divisor, inverse, count);
  Adds(divisor, divisor, -2.0f, count);
  Mul(inverse, inverse, divisor, count);
}

constexpr uint32_t kLogisticScratch = 3;

// y = (x < 0 ? decay : 1) / (1 + decay), precise enough to be rounded to T. x is kept.
template <typename T>
__aicore__ inline void Logistic(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                const LocalTensor<float> (&scratch)[kLogisticScratch], const LocalTensor<uint8_t>& mask,
                                int32_t count) {
  const LocalTensor<float>&numerator = scratch[0], &inverse = scratch[1], &quotient = scratch[2];
  Decay(y, x, count);
  CompareScalar(mask, x, 0.0f, CMPMODE::LT, count);
  Select(numerator, mask, y, 1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
  Muls(y, y, -1.0f, count);
  Adds(quotient, y, -1.0f, count);
  NegatedInverse(inverse, quotient, count);
  if constexpr (kIsFloat<T>) {
    // The second step corrects the quotient itself, by its remainder n - q - q decay. That also wins back the bits of
    // decay that were rounded away in 1 + decay.
    Mul(quotient, numerator, inverse, count);
    Sub(numerator, numerator, quotient, count);
    FusedMulAdd(y, quotient, numerator, count);
    FusedMulAdd(y, inverse, quotient, count);
  } else {
    Mul(y, numerator, inverse, count);
  }
}

// decay = e^-|x| and inverse = 1 / (1 + decay), precise enough for a result of type T. The logistic function is their
// product for a negative x and otherwise the inverse, and its slope is decay * inverse^2 on both sides.
template <typename T>
__aicore__ inline void LogisticFactors(const LocalTensor<float>& decay, const LocalTensor<float>& inverse,
                                       const LocalTensor<float>& x, const LocalTensor<float> (&scratch)[2],
                                       int32_t count) {
  Decay(decay, x, count);
  Muls(scratch[0], decay, -1.0f, count);
  Adds(scratch[1], scratch[0], -1.0f, count);
  NegatedInverse(inverse, scratch[1], count);
  if constexpr (kIsFloat<T>) {  // the second step, by the remainder 1 - r - r decay
    Muls(scratch[1], inverse, -1.0f, count);
    Adds(scratch[1], scratch[1], 1.0f, count);
    FusedMulAdd(scratch[0], inverse, scratch[1], count);
    Mul(scratch[0], scratch[0], inverse, count);
    Add(inverse, inverse, scratch[0], count);
  }
}

}  // namespace kernels
