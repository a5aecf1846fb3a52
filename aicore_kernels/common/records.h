// Records of a float key and an index, which is what the sort unit works on. Order is descending, and stable.
#pragma once

#include "common/basics.h"

namespace kernels {

constexpr uint32_t kFloatsPerRecord = 2;
constexpr uint32_t kSortLength = 32;  // records in a repeat

// `count` is a multiple of kSortLength. The device documents no order for NaN or -0, so the keys must hold neither.
__aicore__ inline void SortRecords(const LocalTensor<float>& records, const LocalTensor<float>& keys,
                                   const LocalTensor<int32_t>& indices, LocalTensor<float> spare, uint32_t count) {
  Sort<float, true>(records, keys, indices.ReinterpretCast<uint32_t>(), spare, count / kSortLength);
}

// Writes whole repeats.
__aicore__ inline void SplitRecords(const LocalTensor<float>& keys, const LocalTensor<int32_t>& indices,
                                    const LocalTensor<float>& records, uint32_t count) {
  Extract(keys, indices.ReinterpretCast<uint32_t>(), records, CeilDivide(count, kSortLength));
}

__aicore__ inline float KeyAt(const LocalTensor<float>& records, uint32_t position) {
  return records.GetValue(position * kFloatsPerRecord);
}

}  // namespace kernels
