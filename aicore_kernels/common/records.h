// Records of a float key and an index, which is what the sort unit works on. Order is descending, and stable.
#pragma once

#include "common/basics.h"

namespace kernels {

// The 310P sorts region proposals of eight elements, of which the fifth is the key.
constexpr uint32_t kFloatsPerRecord = kIs310p ? 8 : 2, kKeyField = kIs310p ? 4 : 0;
constexpr uint32_t kSortLength = 32;
constexpr uint32_t kRecordsPerRepeat = kIs310p ? 16 : 32;
// The scratch that a sort needs.
constexpr uint32_t kSpareFloatsPerRecord = kIs310p ? 16 : 2;

// `count` is a multiple of kSortLength. The device documents no order for NaN or -0, so the keys must hold neither.
__aicore__ inline void SortRecords(const LocalTensor<float>& records, LocalTensor<float> keys,
                                   const LocalTensor<int32_t>& indices, LocalTensor<float> spare, uint32_t count) {
  if constexpr (kIs310p) Concat(keys, LocalTensor<float>(keys), spare[count * kFloatsPerRecord], count / 16);
  Sort<float, true>(records, keys, indices.ReinterpretCast<uint32_t>(), spare, count / kRecordsPerRepeat);
}

// Writes whole repeats.
__aicore__ inline void SplitRecords(const LocalTensor<float>& keys, const LocalTensor<int32_t>& indices,
                                    const LocalTensor<float>& records, uint32_t count) {
  Extract(keys, indices.ReinterpretCast<uint32_t>(), records, CeilDivide(count, kRecordsPerRepeat));
}

// Merges two to four lists until one of them runs out, and says how many records it took from each.
__aicore__ inline void MergeRecords(const LocalTensor<float>& records, const LocalTensor<float> (&lists)[4],
                                    const uint16_t (&lengths)[4], uint32_t list_count, uint32_t (&taken)[4]) {
  MrgSort<float, true>(records, MrgSortSrcList<float>(lists[0], lists[1], lists[2], lists[3]), lengths, taken,
                       (1 << list_count) - 1, 1);
}

__aicore__ inline float KeyAt(const LocalTensor<float>& records, uint32_t position) {
  return records.GetValue(position * kFloatsPerRecord + kKeyField);
}

}  // namespace kernels
