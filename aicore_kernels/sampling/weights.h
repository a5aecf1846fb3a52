// The numerators of a row's softmax.
#pragma once

#include "common/bounded_exp.h"
#include "sampling/lists.h"

namespace kernels {

class Weights {
 public:
  // No weight is less than e to this power. Subnormal numbers would take a CPU many times as long.
  static constexpr float kLeastExponent = -80.0f;

  __aicore__ inline explicit Weights(TPipe& pipe) {
    values_.Init(pipe, kSamplingTileLength);
    chain_.Init(pipe, kSamplingTileLength);
  }

  __aicore__ inline void SetRow(float top, float temperature) {
    top_ = top;
    scale_ = 1.0f / temperature;
  }

  // Each of these fills values().
  __aicore__ inline void Weigh(const LocalTensor<float>& keys, uint32_t count) const {
    chain_.Run(Step{values_, keys, top_, scale_}, count);
  }
  __aicore__ inline void WeighAllAsOne(uint32_t count) const { Duplicate(values_, 1.0f, count); }

  __aicore__ inline const LocalTensor<float>& values() const { return values_; }

 private:
  struct Step {
    LocalTensor<float> weights, keys;
    float top, scale;

    __aicore__ inline void Compute(const LocalTensor<float> (&scratch)[1], uint32_t at, uint32_t count) const {
      const LocalTensor<float>& exponent = scratch[0];
      Adds(exponent, keys[at], -top, count);
      Muls(exponent, exponent, scale, count);
      Maxs(exponent, exponent, kLeastExponent, count);
      BoundedExp<0, 23>(weights[at], exponent, count);
    }
  };

  Scratch<float> values_;
  Chain<1> chain_;
  float top_ = 0.0f, scale_ = 1.0f;
};

}  // namespace kernels
