// The row frame's way in and out of the Unified Buffer. All operands share one queue in each direction. Nothing here
// makes the scalar pipe wait, so the copies run as far ahead of the arithmetic as there are buffers.
#pragma once

#include "common/copies.h"

namespace kernels {

// Rows that adjoin in global memory, and lie `pitch` apart in a tile.
struct TileShape {
  uint32_t rows, columns, pitch;
};

class RowQueues {
 public:
  static constexpr uint32_t kInputBuffers = 4, kOutputBuffers = 2;

  // Spare bytes become more input buffers, which keep the memory busy during a stage that loads little.
  __aicore__ inline void Init(TPipe& pipe, uint32_t buffer_bytes, uint32_t spare_bytes) {
    buffer_bytes_ = buffer_bytes;
    pipe.InitBuffer(inputs_, Least(kInputBuffers + spare_bytes / buffer_bytes, kMostInputBuffers), buffer_bytes);
    pipe.InitBuffer(outputs_, kOutputBuffers, buffer_bytes);
  }

  template <typename T>
  __aicore__ inline void Load(const LocalTensor<float>& target, const GlobalTensor<T>& source, TileShape shape) {
    const LocalTensor<T> buffer = StartLoad<T>();
    CopyRowsIn(buffer, shape.pitch, source, shape.columns, shape.rows, shape.columns);
    FinishLoad(target, buffer, shape.rows * shape.pitch);
  }

  template <typename T>
  __aicore__ inline LocalTensor<T> StartLoad() {
    return inputs_.AllocTensor<T>();
  }

  template <typename T>
  __aicore__ inline void FinishLoad(const LocalTensor<float>& target, LocalTensor<T> buffer, uint32_t count) {
    inputs_.EnQue(buffer);
    buffer = inputs_.DeQue<T>();
    if constexpr (sizeof(T) == 1) {
      Cast(SecondHalf(buffer), buffer, RoundMode::CAST_NONE, count);
      Widen(target, SecondHalf(buffer), count);
    } else {
      Widen(target, buffer, count);
    }
    inputs_.FreeTensor(buffer);
  }

  // The target's rows start `gap` elements after each other's ends.
  template <typename T>
  __aicore__ inline void Store(const GlobalTensor<T>& target, const LocalTensor<float>& source, TileShape shape,
                               uint64_t gap = 0) {
    LocalTensor<T> buffer = outputs_.AllocTensor<T>();
    const uint32_t count = shape.rows * shape.pitch;
    if constexpr (sizeof(T) == 1) {
      Narrow(SecondHalf(buffer), source, count);
      Cast(buffer, SecondHalf(buffer), RoundMode::CAST_NONE, count);
    } else {
      Narrow(buffer, source, count);
    }
    outputs_.EnQue(buffer);
    buffer = outputs_.DeQue<T>();
    CopyRowsOut(target, shape.columns + gap, buffer, shape.pitch, shape.rows, shape.columns);
    outputs_.FreeTensor(buffer);
  }

  // Any number of whole blocks.
  __aicore__ inline void StoreFloats(const GlobalTensor<float>& target, const LocalTensor<float>& source,
                                     uint32_t count) {
    const uint32_t most = buffer_bytes_ / sizeof(float);
    for (uint32_t at = 0; at < count; at += most) {
      const uint32_t columns = PieceLength(at, count, most);
      Store(target[at], source[at], {1, columns, columns});
    }
  }

 private:
  static constexpr uint32_t kMostInputBuffers = 6;

  // Bytes become floats by way of half, for which a buffer of floats has room.
  template <typename T>
  __aicore__ inline LocalTensor<half> SecondHalf(const LocalTensor<T>& buffer) const {
    return buffer[buffer_bytes_ / 2].template ReinterpretCast<half>();
  }

  TQue<TPosition::VECIN, 1> inputs_;
  TQue<TPosition::VECOUT, 1> outputs_;
  uint32_t buffer_bytes_;
};

}  // namespace kernels
