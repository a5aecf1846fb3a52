// Keeping the elements that a comparison chose.
#pragma once

#include "common/basics.h"

namespace kernels {

// Copies those of the first `count` elements whose bits are set to the front of `target`, and returns how many.
template <typename T>
__aicore__ inline uint32_t Compact(const LocalTensor<T>& target, const LocalTensor<T>& source,
                                   const LocalTensor<uint8_t>& mask, uint32_t count) {
  const GatherMaskParams one_repeat{1, 1, 0, 0};
  uint64_t kept = 0;
  if constexpr (sizeof(T) == 2) {
    GatherMask(target, source, mask.template ReinterpretCast<uint16_t>(), true, count, one_repeat, kept);
  } else {
    GatherMask(target, source, mask.template ReinterpretCast<uint32_t>(), true, count, one_repeat, kept);
  }
  return static_cast<uint32_t>(kept);
}

// target[i] = source[positions[i]]. `offsets` is scratch, and may be `positions`.
template <typename T>
__aicore__ inline void Pick(const LocalTensor<T>& target, const LocalTensor<T>& source,
                            const LocalTensor<int32_t>& positions, const LocalTensor<int32_t>& offsets,
                            uint32_t count) {
  Muls(offsets, positions, static_cast<int32_t>(sizeof(T)), count);
  Gather(target, source, offsets.template ReinterpretCast<uint32_t>(), 0, count);
}

}  // namespace kernels
