// A vector core's part of common/product.h: the bias and the op, on strips of a tile's rows.
#pragma once

#include "common/copies.h"
#include "common/product_job.h"
#include "common/product_tiling.h"

namespace kernels {

template <typename T, uint32_t kMostScratch>
class ProductEpilogue {
 public:
  __aicore__ inline void Init(TPipe& pipe) {
    pipe.InitBuffer(biases_, 1, kProductTileColumns * sizeof(T));
    pipe.InitBuffer(sums_, 2, kStripLength * sizeof(float));
    pipe.InitBuffer(others_, 2, kStripLength * sizeof(T));
    pipe.InitBuffer(results_, 2, kStripLength * sizeof(T));
    pipe.InitBuffer(wide_bias_, kProductTileColumns * sizeof(float));
    pipe.InitBuffer(work_, (3 + kMostScratch) * kStripLength * sizeof(float));
    pipe.InitBuffer(mask_, kStripLength / 8);
  }

  // The tile's sums are in rows that are `pitch` floats apart, unless k is 0. The two vector cores take turns.
  template <typename Op>
  __aicore__ inline void Run(const Op& op, const ProductJob& job, const ProductTile& tile,
                             const GlobalTensor<float>& sums, uint32_t pitch) {
    static_assert(Op::kInputs == 2 && Op::kOutputs == 1 && Op::kScratch <= kMostScratch);
    if (job.bias != nullptr) LoadBias(GlobalAt<T>(job.bias, job.n)[tile.column], tile.columns);
    for (uint32_t row = GetSubBlockIdx() * kStripRows; row < tile.rows; row += 2 * kStripRows) {
      const Strip strip = {(tile.row + row) * job.n + tile.column, PieceLength(row, tile.rows, kStripRows),
                           tile.columns, pitch};
      const LocalTensor<float> work = work_.template Get<float>();
      Tile<Op> floats;
      floats.in[0] = work;
      floats.in[1] = work[kStripLength];
      floats.out[0] = work[2 * kStripLength];
      for (uint32_t i = 0; i != Op::kScratch; ++i) floats.scratch[i] = work[(3 + i) * kStripLength];
      floats.mask = mask_.template Get<uint8_t>();
      floats.count = strip.count();
      LoadSums(floats.in[0], job, strip, sums[row * pitch]);
      LoadOther(floats.in[1], job, strip);
      RunStages(op, floats);
      Store(floats.out[0], job, strip);
    }
  }

 private:
  static constexpr uint32_t kStripRows = 8, kStripLength = kStripRows * kProductTileColumns;

  struct Strip {
    uint64_t offset;  // in y
    uint32_t rows, columns, pitch;
    __aicore__ inline uint32_t count() const { return RoundUpTo(rows * pitch, kRepeatLength); }
  };

  __aicore__ inline void LoadBias(const GlobalTensor<T>& source, uint32_t count) {
    LocalTensor<T> bias = biases_.template AllocTensor<T>();
    CopyIn(bias, source, count);
    biases_.EnQue(bias);
    bias = biases_.template DeQue<T>();
    Widen(wide_bias_.template Get<float>(), bias, count);
    biases_.FreeTensor(bias);
  }

  __aicore__ inline void LoadSums(const LocalTensor<float>& target, const ProductJob& job, const Strip& strip,
                                  const GlobalTensor<float>& source) {
    if (job.k == 0) {
      Duplicate(target, 0.0f, strip.count());
    } else {
      Load(target, sums_, source, strip.pitch, strip);
    }
    if (job.bias == nullptr) return;
    // A repeat is a piece of one row, and each takes the same piece of the bias.
    const uint8_t row_blocks = strip.pitch / kBlockLength;
    for (uint32_t at = 0; at < strip.columns; at += kRepeatLength) {
      const uint64_t lanes = PieceLength(at, strip.columns, kRepeatLength);
      Add(target[at], target[at], wide_bias_.template Get<float>()[at], lanes, strip.rows,
          BinaryRepeatParams(1, 1, 1, row_blocks, row_blocks, 0));
    }
  }

  __aicore__ inline void LoadOther(const LocalTensor<float>& target, const ProductJob& job, const Strip& strip) {
    if (job.other == nullptr) return Duplicate(target, -0.0f, strip.count());
    Load(target, others_, GlobalAt<T>(job.other, job.m * job.n)[strip.offset], job.n, strip);
  }

  template <typename Stored>
  __aicore__ inline static void Load(const LocalTensor<float>& target, TQue<TPosition::VECIN, 1>& queue,
                                     const GlobalTensor<Stored>& source, uint64_t pitch, const Strip& strip) {
    LocalTensor<Stored> stored = queue.template AllocTensor<Stored>();
    CopyRowsIn(stored, strip.pitch, source, pitch, strip.rows, strip.columns);
    queue.EnQue(stored);
    stored = queue.template DeQue<Stored>();
    Widen(target, stored, strip.count());
    queue.FreeTensor(stored);
  }

  __aicore__ inline void Store(const LocalTensor<float>& floats, const ProductJob& job, const Strip& strip) {
    LocalTensor<T> result = results_.template AllocTensor<T>();
    Narrow(result, floats, strip.count());
    results_.EnQue(result);
    result = results_.template DeQue<T>();
    CopyRowsOut(GlobalAt<T>(job.y, job.m * job.n)[strip.offset], job.n, result, strip.pitch, strip.rows, strip.columns);
    results_.FreeTensor(result);
  }

  TQue<TPosition::VECIN, 1> biases_, sums_, others_;
  TQue<TPosition::VECOUT, 1> results_;
  TBuf<TPosition::VECCALC> wide_bias_, work_, mask_;
};

}  // namespace kernels
