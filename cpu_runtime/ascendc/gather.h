// Picking elements, by offset or by bit mask.
#pragma once

#include "ascendc/tensor.h"
#include "compute/masks.h"

namespace AscendC {

// The offsets and the base are in bytes.
template <typename T>
MCO_INLINE void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                       uint32_t base, uint32_t count) {
  T* const target = dst.Data();
  const uint8_t* const source = reinterpret_cast<const uint8_t*>(src.Data()) + base;
  const uint32_t* const offset = offsets.Data();
#pragma GCC unroll 4
  for (uint32_t at = 0; at < count; ++at) target[at] = *reinterpret_cast<const T*>(source + offset[at]);
}

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(uint8_t block_stride, uint16_t repeats, uint16_t repeat_stride, uint8_t pattern_repeat_stride)
      : src0BlockStride(block_stride),
        repeatTimes(repeats),
        src0RepeatStride(repeat_stride),
        src1RepeatStride(pattern_repeat_stride) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

// Keeps the elements whose bits are set in `pattern`. A repeat is `mask` elements in counter mode, else 256 bytes.
template <typename T, typename U>
MCO_INLINE void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& pattern,
                           bool counter_mode, uint32_t mask, const GatherMaskParams& params, uint64_t& kept) {
  static_assert(sizeof(T) == sizeof(U) && (sizeof(T) == 2 || sizeof(T) == 4),
                "GatherMask takes a uint16_t pattern for 16-bit elements, and a uint32_t pattern for 32-bit ones");
  if (params.src0BlockStride != 1) mco::FailBlock("the CPU runtime implements GatherMask for src0BlockStride 1 only");
  using Bits = mco::BitsOf<T>;
  const size_t count = counter_mode ? mask : ONE_REPEAT_BYTE_SIZE / sizeof(T);
  size_t total = 0;
  for (size_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    const T* source = src0.Data() + repeat * params.src0RepeatStride * ONE_BLK_SIZE / sizeof(T);
    const U* bits = pattern.Data() + repeat * params.src1RepeatStride * ONE_BLK_SIZE / sizeof(U);
    total += mco::compute::Compact(reinterpret_cast<Bits*>(dst.Data()) + total, reinterpret_cast<const Bits*>(source),
                                   reinterpret_cast<const uint8_t*>(bits), count);
  }
  kept = total;
}

}  // namespace AscendC
