// Carries a core's share through the Unified Buffer. Two buffers on each side let the copy in, the arithmetic and the
// copy out of successive tiles overlap.
//
// The cpu backend has a twin of this file, which calls the same Compute on strips that stay in registers.
#pragma once

#include "common/copies.h"
#include "common/elementwise_tiling.h"
#include "common/tile.h"

namespace kernels {

template <typename Op, typename T>
class TilePipeline {
 public:
  __aicore__ inline TilePipeline(TPipe& pipe, const ElementwiseTiling& tiling) {
    // A multiple of 256 elements keeps copies on 512-byte boundaries, and the mask in whole blocks.
    length_ = tiling.ub_bytes / (kBytesPerElement * 256 + 32) * 256;
    pipe.InitBuffer(inputs_, kBuffers, Op::kInputs * length_ * sizeof(T));
    pipe.InitBuffer(outputs_, kBuffers, Op::kOutputs * length_ * sizeof(T));
    pipe.InitBuffer(work_, kWorkTensors * length_ * sizeof(float) + length_ / 8);
  }

  __aicore__ inline void Run(const Op& op, const Share<Op, T>& share) {
    for (uint64_t offset = 0; offset < share.count; offset += length_) {
      const uint32_t count = PieceLength(offset, share.count, length_);
      Load(share, offset, count);
      Compute(op, RoundUpTo(count, kRepeatLength));
      Store(share, offset, count);
    }
  }

 private:
  static constexpr uint32_t kBuffers = 2, kTensors = Op::kInputs + Op::kOutputs;
  // 16-bit tensors need a float copy each.
  static constexpr uint32_t kWorkTensors = Op::kScratch + (kIsFloat<T> ? 0 : kTensors);
  static constexpr uint32_t kBytesPerElement = kBuffers * kTensors * sizeof(T) + kWorkTensors * sizeof(float);

  __aicore__ inline void Load(const Share<Op, T>& share, uint64_t offset, uint32_t count) {
    LocalTensor<T> in = inputs_.template AllocTensor<T>();
    for (uint32_t i = 0; i < Op::kInputs; ++i) CopyIn(in[i * length_], share.in[i][offset], count);
    inputs_.EnQue(in);
  }

  __aicore__ inline void Compute(const Op& op, uint32_t count) {
    LocalTensor<T> in = inputs_.template DeQue<T>();
    LocalTensor<T> out = outputs_.template AllocTensor<T>();
    const LocalTensor<float> work = work_.template Get<float>();
    Tile<Op> tile;
    tile.count = count;
    tile.mask = work[kWorkTensors * length_].template ReinterpretCast<uint8_t>();
    for (uint32_t i = 0; i != Op::kScratch; ++i) tile.scratch[i] = work[i * length_];
    if constexpr (kIsFloat<T>) {
      for (uint32_t i = 0; i < Op::kInputs; ++i) tile.in[i] = in[i * length_];
      for (uint32_t i = 0; i < Op::kOutputs; ++i) tile.out[i] = out[i * length_];
      RunStages(op, tile);
      inputs_.FreeTensor(in);
    } else {
      for (uint32_t i = 0; i < Op::kInputs; ++i) tile.in[i] = work[(Op::kScratch + i) * length_];
      for (uint32_t i = 0; i < Op::kOutputs; ++i) tile.out[i] = work[(Op::kScratch + Op::kInputs + i) * length_];
      for (uint32_t i = 0; i < Op::kInputs; ++i) Cast(tile.in[i], in[i * length_], RoundMode::CAST_NONE, count);
      inputs_.FreeTensor(in);  // at once, so that the next copy in does not queue behind this tile's copy out
      RunStages(op, tile);
      for (uint32_t i = 0; i < Op::kOutputs; ++i) Narrow(out[i * length_], tile.out[i], count);
    }
    outputs_.EnQue(out);
  }

  __aicore__ inline void Store(const Share<Op, T>& share, uint64_t offset, uint32_t count) {
    LocalTensor<T> out = outputs_.template DeQue<T>();
    for (uint32_t i = 0; i < Op::kOutputs; ++i) CopyOut(share.out[i][offset], out[i * length_], count);
    outputs_.FreeTensor(out);
  }

  TQue<TPosition::VECIN, 1> inputs_;
  TQue<TPosition::VECOUT, 1> outputs_;
  TBuf<TPosition::VECCALC> work_;
  uint32_t length_;
};

}  // namespace kernels
