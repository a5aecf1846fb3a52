// Copies of any length. DataCopy rounds its count down to whole blocks, and not every SoC has DataCopyPad.
#pragma once

#include "common/basics.h"

namespace kernels {

// Not every SoC's DataCopyPad takes elements of 64 bits, so they go as pairs of words.
template <typename T>
__aicore__ inline GlobalTensor<int32_t> WordsOf(const GlobalTensor<T>& tensor, uint64_t word_count) {
  return GlobalAt<int32_t>((GM_ADDR)tensor.GetPhyAddr(), word_count);
}

// It may overwrite the rest of the target's last block.
template <typename T>
__aicore__ inline void CopyIn(const LocalTensor<T>& target, const GlobalTensor<T>& source, uint32_t count) {
  if constexpr (!SOC_HAS_PADDED_COPY) {
    DataCopy(target, source, RoundUpTo(count, ONE_BLK_SIZE / sizeof(T)));
  } else if constexpr (sizeof(T) == 8) {
    CopyIn(target.template ReinterpretCast<int32_t>(), WordsOf(source, 2 * count), 2 * count);
  } else {
    const DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    DataCopyPad(target, source, row, DataCopyPadExtParams<T>());
  }
}

// Within the Unified Buffer, bit for bit. `count` fills whole blocks.
template <typename T>
__aicore__ inline void CopyWithin(const LocalTensor<T>& target, const LocalTensor<T>& source, uint32_t count) {
  if constexpr (SOC_HAS_LOCAL_COPY) {
    DataCopy(target, source, count);
  } else {
    Adds(target.template ReinterpretCast<int16_t>(), source.template ReinterpretCast<int16_t>(), int16_t{0},
         static_cast<int32_t>(count * sizeof(T) / sizeof(int16_t)));
  }
}

// Makes scalar writes to global memory visible to the copy pipes, and theirs to scalar reads.
template <typename T>
__aicore__ inline void FlushScalarCache(GlobalTensor<T> tensor) {
  PipeBarrier<PIPE_ALL>();
  DataCacheCleanAndInvalid<T, CacheLine::ENTIRE_DATA_CACHE>(tensor);
  PipeBarrier<PIPE_ALL>();
}

// Without DataCopyPad the tail is written as scalars, which go by whole cache lines. Then cores must not share a line
// of 64 bytes.
template <typename T>
__aicore__ inline void CopyOut(const GlobalTensor<T>& target, const LocalTensor<T>& source, uint32_t count) {
  if constexpr (!SOC_HAS_PADDED_COPY) {
    const uint32_t whole = count - count % (ONE_BLK_SIZE / sizeof(T));
    if (whole > 0) DataCopy(target, source, whole);
    if (whole == count) return;
    PipeBarrier<PIPE_ALL>();
    GlobalTensor<T> tail = target;
    for (uint32_t at = whole; at < count; ++at) tail.SetValue(at, source.GetValue(at));
    FlushScalarCache(tail);
  } else if constexpr (sizeof(T) == 8) {
    CopyOut(WordsOf(target, 2 * count), source.template ReinterpretCast<int32_t>(), 2 * count);
  } else {
    const DataCopyExtParams row{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    DataCopyPad(target, source, row);
  }
}

// Rows start `pitch` elements apart. `target_pitch` is the same, or any whole blocks that hold `columns`.
template <typename T>
__aicore__ inline void CopyRowsIn(const LocalTensor<T>& target, uint32_t target_pitch, const GlobalTensor<T>& source,
                                  uint64_t pitch, uint32_t rows, uint32_t columns) {
  if (pitch == target_pitch) return CopyIn(target, source, (rows - 1) * target_pitch + columns);
  if constexpr (SOC_HAS_PADDED_COPY && sizeof(T) == 8) {
    return CopyRowsIn(target.template ReinterpretCast<int32_t>(), 2 * target_pitch,
                      WordsOf(source, 2 * ((rows - 1) * pitch + columns)), 2 * pitch, rows, 2 * columns);
  } else if constexpr (SOC_HAS_PADDED_COPY) {
    const uint64_t gap_bytes = (pitch - columns) * sizeof(T);
    const uint32_t target_gap_blocks = (target_pitch - columns) * sizeof(T) / ONE_BLK_SIZE;
    if (gap_bytes <= 0xffffffff) {
      const DataCopyExtParams shape{static_cast<uint16_t>(rows), static_cast<uint32_t>(columns * sizeof(T)),
                                    static_cast<uint32_t>(gap_bytes), target_gap_blocks, 0};
      return DataCopyPad(target, source, shape, DataCopyPadExtParams<T>());
    }
  }
  for (uint32_t row = 0; row < rows; ++row) CopyIn(target[row * target_pitch], source[row * pitch], columns);
}

// To rows that start `pitch` elements apart, from rows that start `source_pitch` apart, which is in whole blocks.
template <typename T>
__aicore__ inline void CopyRowsOut(const GlobalTensor<T>& target, uint64_t pitch, const LocalTensor<T>& source,
                                   uint32_t source_pitch, uint32_t rows, uint32_t columns) {
  if (rows == 1 || (columns == source_pitch && columns == pitch)) return CopyOut(target, source, rows * columns);
  if constexpr (SOC_HAS_PADDED_COPY) {
    const uint64_t gap_bytes = (pitch - columns) * sizeof(T);
    const uint32_t source_gap_blocks = (source_pitch - columns) * sizeof(T) / ONE_BLK_SIZE;
    if (gap_bytes <= 0xffffffff) {
      const DataCopyExtParams shape{static_cast<uint16_t>(rows), static_cast<uint32_t>(columns * sizeof(T)),
                                    source_gap_blocks, static_cast<uint32_t>(gap_bytes), 0};
      return DataCopyPad(target, source, shape);
    }
  }
  for (uint32_t row = 0; row < rows; ++row) CopyOut(target[row * pitch], source[row * source_pitch], columns);
}

// To rows that adjoin.
template <typename T>
__aicore__ inline void CopyRowsOut(const GlobalTensor<T>& target, const LocalTensor<T>& source, uint32_t source_pitch,
                                   uint32_t rows, uint32_t columns) {
  CopyRowsOut(target, columns, source, source_pitch, rows, columns);
}

}  // namespace kernels
