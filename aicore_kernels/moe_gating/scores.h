// The two ways to score experts.
#pragma once

#include "common/logistic.h"
#include "common/tiles.h"

namespace kernels {

// A row's softmax is e^(x - top) / sum.
struct Softmax {
  float top, sum;
};

// Writes the numerators. The scratch has a repeat.
__aicore__ inline Softmax SoftmaxOf(const LocalTensor<float>& powers, const LocalTensor<float>& logits,
                                    const LocalTensor<float>& scratch, uint32_t count) {
  ReduceMax(scratch, logits, scratch, count);
  const float top = scratch.GetValue(0);
  Adds(powers, logits, -top, count);
  BoundedExp<0, 24>(powers, powers, count);
  ReduceSum(scratch, powers, scratch, count);
  return {top, scratch.GetValue(0)};
}

class Sigmoids {
 public:
  __aicore__ inline void Init(TPipe& pipe, uint32_t tile_length) { chain_.Init(pipe, tile_length); }

  // Of whole repeats. The two tensors may be one.
  __aicore__ inline void Run(const LocalTensor<float>& y, const LocalTensor<float>& x, uint32_t count) const {
    chain_.Run(Step{y, x}, count);
  }

 private:
  struct Step {
    LocalTensor<float> y, x;

    __aicore__ inline void Compute(const LocalTensor<float> (&scratch)[kLogisticScratch], uint32_t at,
                                   uint32_t count) const {
      Logistic<float>(y[at], x[at], scratch, count);
    }
  };

  Chain<kLogisticScratch> chain_;
};

}  // namespace kernels
