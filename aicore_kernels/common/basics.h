// Sizes, exact copies and waits that every kernel needs.
#pragma once

#include "kernel_operator.h"

namespace kernels {

using namespace AscendC;

// Floats in a block of 32 bytes, to which every operand is aligned, and in a repeat of 256, which Compare works in.
constexpr uint32_t kBlockLength = 8, kRepeatLength = 64;
constexpr float kInfinity = __builtin_inff(), kLargestFloat = 3.40282347e38f;

template <typename T>
constexpr bool kIsFloat = IsSameType<T, float>::value;

template <typename T>
__aicore__ inline T Least(T a, T b) {
  return a < b ? a : b;
}

template <typename T>
__aicore__ inline T CeilDivide(T value, uint32_t divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename T>
__aicore__ inline T RoundUpTo(T value, uint32_t multiple) {
  return CeilDivide(value, multiple) * multiple;
}

// The length of the piece that starts at `offset`, when `total` elements are cut into pieces of `length`.
__aicore__ inline uint32_t PieceLength(uint64_t offset, uint64_t total, uint32_t length) {
  return static_cast<uint32_t>(Least<uint64_t>(total - offset, length));
}

template <typename T>
__aicore__ inline GlobalTensor<T> GlobalAt(GM_ADDR address, uint64_t count) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address), count);
  return tensor;
}

// Unlike DataCopy, these do not round the count down to whole blocks.
template <typename T>
__aicore__ inline void CopyIn(const LocalTensor<T>& target, const GlobalTensor<T>& source, uint32_t count) {
  const DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  DataCopyPad(target, source, row, DataCopyPadExtParams<T>());
}

template <typename T>
__aicore__ inline void CopyOut(const GlobalTensor<T>& target, const LocalTensor<T>& source, uint32_t count) {
  const DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  DataCopyPad(target, source, row);
}

// The event's second pipe waits until its first has finished what it was given. For buffers that no queue guards.
template <HardEvent kEvent>
__aicore__ inline void Await() {
  const event_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(kEvent));
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

}  // namespace kernels
