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
  int32_t count;  // whole repeats, but see ComputeForm; past the tensors' end are lanes that are thrown away
};

// What an operator may declare as `static constexpr ComputeForm kComputeForm`. Each is faster on a CPU than the last.
enum class ComputeForm {
  kWholeRepeats,
  // Compute has only elementwise calls in their count form. So on the cpu backend the count may be less than a repeat.
  kAnyCount,
  // And it is a long chain, whose first part is a function Prepare(tile). That leaves its result in scratch[0], which
  // is all that Compute gets from it, and keeps the inputs that Compute reads.
  kTwoStages,
};

template <typename Op, typename = const ComputeForm>
constexpr ComputeForm kComputeFormOf = ComputeForm::kWholeRepeats;
template <typename Op>
constexpr ComputeForm kComputeFormOf<Op, decltype(Op::kComputeForm)> = Op::kComputeForm;

template <typename Op>
__aicore__ inline void RunStages(const Op& op, const Tile<Op>& tile) {
  if constexpr (kComputeFormOf<Op> == ComputeForm::kTwoStages) op.Prepare(tile);
  op.Compute(tile);
}

// One core's share of the tensors.
template <typename Op, typename T>
struct Share {
  GlobalTensor<T> in[Op::kInputs], out[Op::kOutputs];
  uint64_t count;
};

}  // namespace kernels
