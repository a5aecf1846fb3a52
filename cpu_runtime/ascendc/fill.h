// Constants and sequences.
#pragma once

#include "ascendc/tensor.h"
#include "compute/map.h"

namespace AscendC {

template <typename T>
MCO_INLINE void Duplicate(const LocalTensor<T>& dst, const T& scalar, int32_t count) {
  if (count < 0) mco::FailBlock("Duplicate got the negative count %d", count);
  mco::compute::Fill(dst.Data(), count, scalar);
}

// In each repeat, the elements whose bits are set in `mask`. The strides are in blocks.
template <typename T, bool kSetMask = true>
MCO_INLINE void Duplicate(const LocalTensor<T>& dst, const T& scalar, const uint64_t mask[], uint8_t repeats,
                          uint16_t block_stride, uint8_t repeat_stride) {
  constexpr size_t kPerBlock = ONE_BLK_SIZE / sizeof(T), kPerRepeat = ONE_REPEAT_BYTE_SIZE / sizeof(T);
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    T* const target = dst.Data() + repeat * repeat_stride * kPerBlock;
    if (block_stride == 1) {
      for (size_t at = 0; at < kPerRepeat; at += 64) mco::compute::FillWhere(target + at, mask[at / 64], scalar);
    } else {
      for (size_t at = 0; at < kPerRepeat; at += kPerBlock) {
        const uint64_t bits = mask[at / 64] >> at % 64 & ((1u << kPerBlock) - 1);
        mco::compute::FillWhere(target + at * block_stride, bits, scalar);
      }
    }
  }
}

// first, first + 1, first + 2, ...
template <typename T>
MCO_INLINE void CreateVecIndex(const LocalTensor<T>& dst, const T& first, uint32_t count) {
  using Scalar = typename mco::Element<T>::Scalar;
  const Scalar start = first;
  mco::compute::Generate(dst.Data(), count,
                         [=](size_t at) { return mco::simd::LaneIndices<Scalar>() + static_cast<Scalar>(at) + start; });
}

}  // namespace AscendC
