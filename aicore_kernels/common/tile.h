// What an elementwise operator computes on.
#pragma once

#include "common/basics.h"

namespace kernels {

// A piece of each tensor, as floats whatever their type in memory. `Op` declares kInputs, kOutputs and kScratch.
template <typename Op>
struct Tile {
  LocalTensor<float> in[Op::kInputs];  // may be overwritten
  LocalTensor<float> out[Op::kOutputs];
  LocalTensor<float> scratch[Op::kScratch > 0 ? Op::kScratch : 1];
  LocalTensor<uint8_t> mask;  // a bit for each element
  int32_t count;              // a multiple of kRepeatLength; past the tensors' end are lanes that are thrown away
};

// One core's share of the tensors.
template <typename Op, typename T>
struct Share {
  GlobalTensor<T> in[Op::kInputs], out[Op::kOutputs];
  uint64_t count;
};

}  // namespace kernels
