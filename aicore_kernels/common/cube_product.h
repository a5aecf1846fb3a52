// A cube core's part of common/product.h: global memory to L1 to L0, Mmad, and Fixpipe.
#pragma once

#include "common/product_job.h"
#include "common/product_tiling.h"

namespace kernels {

// A fractal is this many rows of one block each.
constexpr uint32_t kFractalRows = 16;

// Carries the rows of a, or the columns of b, through two buffers in L1 and two in L0. Both are called lines here.
template <typename T, TPosition kL1, TPosition kL0, uint32_t kMostLines>
class FactorLoader {
 public:
  // Along k, a step is what one Mmad takes: two of b's fill L0B. A chunk is what one copy brings to L1.
  static constexpr uint32_t kStepDepth = 128 / sizeof(T), kChunkDepth = 4 * kStepDepth;

  __aicore__ inline void Init(TPipe& pipe) {
    pipe.InitBuffer(chunks_, 2, kMostLines * kChunkDepth * sizeof(T));
    pipe.InitBuffer(steps_, 2, kMostLines * kStepDepth * sizeof(T));
  }

  // Of a matrix of `all_lines` by `all_depth`, takes `lines` lines from `first` on.
  __aicore__ inline void Open(Factor factor, uint64_t all_lines, uint64_t all_depth, uint64_t first, uint32_t lines) {
    along_k_ = factor.transposed == (kL0 == TPosition::B2);
    pitch_ = along_k_ ? all_depth : all_lines;
    source_ = GlobalAt<T>(factor.address, all_lines * all_depth)[along_k_ ? first * pitch_ : first];
    lines_ = lines;
  }

  // In L1, a chunk is the matrix as it is stored, in the NZ layout.
  __aicore__ inline void FetchChunk(uint64_t k, uint32_t depth) {
    const LocalTensor<T> chunk = chunks_.template AllocTensor<T>();
    const GlobalTensor<T> corner = source_[along_k_ ? k : k * pitch_];
    const uint32_t rows = along_k_ ? lines_ : depth;
    const bool pitch_fits = pitch_ <= 0xffff;
    Nd2NzParams shape;
    shape.ndNum = 1;
    shape.nValue = pitch_fits ? rows : 1;
    shape.dValue = along_k_ ? depth : lines_;
    shape.srcNdMatrixStride = 0;
    shape.srcDValue = pitch_fits ? pitch_ : shape.dValue;
    shape.dstNzC0Stride = RoundUpTo(rows, kFractalRows);
    shape.dstNzNStride = 1;
    shape.dstNzMatrixStride = 0;
    for (uint32_t row = 0; row < rows; row += shape.nValue) DataCopy(chunk[row * kC0], corner[row * pitch_], shape);
    chunks_.EnQue(chunk);
  }

  __aicore__ inline void StartChunk(uint32_t depth) {
    chunk_ = chunks_.template DeQue<T>();
    chunk_depth_ = depth;
  }
  __aicore__ inline void FinishChunk() { chunks_.FreeTensor(chunk_); }

  // `k` counts from the chunk's start.
  __aicore__ inline LocalTensor<T> LoadStep(uint32_t k, uint32_t depth) {
    const LocalTensor<T> step = steps_.template AllocTensor<T>();
    const uint32_t lines = RoundUpTo(lines_, kFractalRows);
    if (along_k_ && kL0 == TPosition::B2) {  // these fractals are in L0B's order already
      LoadData2DParams fractals;
      fractals.repeatTimes = lines / kFractalRows * CeilDivide(depth, kC0);
      fractals.srcStride = 1;
      LoadData(step, chunk_[k * lines], fractals);
    } else {
      LoadData3DParamsV2<T> window;
      window.l1H = 1;
      window.l1W = along_k_ ? lines : RoundUpTo(chunk_depth_, kFractalRows);
      window.channelSize = along_k_ ? RoundUpTo(chunk_depth_, kC0) : lines;
      window.mStartPt = along_k_ ? 0 : k;
      window.kStartPt = along_k_ ? k : 0;
      window.mExtension = along_k_ ? lines : RoundUpTo(depth, kFractalRows);
      window.kExtension = along_k_ ? RoundUpTo(depth, kC0) : lines;
      window.enTranspose = !along_k_ && kL0 == TPosition::A2;  // on the way to L0B it always does
      LoadData(step, chunk_, window);
    }
    steps_.EnQue(step);
    return steps_.template DeQue<T>();
  }
  __aicore__ inline void FinishStep(LocalTensor<T>& step) { steps_.FreeTensor(step); }

 private:
  static constexpr uint32_t kC0 = ONE_BLK_SIZE / sizeof(T);

  TQue<kL1, 2> chunks_;
  TQue<kL0, 1> steps_;
  GlobalTensor<T> source_;
  LocalTensor<T> chunk_;
  uint64_t pitch_;
  uint32_t lines_, chunk_depth_;
  bool along_k_;
};

template <typename T>
class CubeProduct {
 public:
  __aicore__ inline void Init(TPipe& pipe) {
    a_.Init(pipe);
    b_.Init(pipe);
    pipe.InitBuffer(sums_, 1, kProductSlotLength * sizeof(float));
  }

  // Leaves the tile's sums in L0C. k is not 0.
  __aicore__ inline void Multiply(const ProductJob& job, const ProductTile& tile) {
    a_.Open(job.a, job.m, job.k, tile.row, tile.rows);
    b_.Open(job.b, job.n, job.k, tile.column, tile.columns);
    MmadParams shape;
    shape.m = tile.rows > 1 ? tile.rows : 2;  // a single row would be read in another layout
    shape.n = tile.columns;
    shape.kDirectionAlign = kIsFloat<T> && job.a.transposed;
    shape.cmatrixInitVal = true;
    const LocalTensor<float> sums = sums_.template AllocTensor<float>();
    FetchChunks(0, job.k);
    for (uint64_t k = 0; k < job.k; k += kChunkDepth) {
      if (k + kChunkDepth < job.k) FetchChunks(k + kChunkDepth, job.k);
      AddChunk(sums, shape, PieceLength(k, job.k, kChunkDepth));
    }
    sums_.EnQue(sums);
  }

  // As rows that are `pitch` floats apart.
  __aicore__ inline void Write(const GlobalTensor<float>& target, uint32_t pitch, const ProductTile& tile) {
    LocalTensor<float> sums = sums_.template DeQue<float>();
    FixpipeParamsV220 shape;
    shape.mSize = tile.rows;
    shape.nSize = tile.columns;
    shape.srcStride = RoundUpTo(tile.rows, kFractalRows);
    shape.dstStride = pitch;
    Fixpipe(target, sums, shape);
    sums_.FreeTensor(sums);
  }

 private:
  using Left = FactorLoader<T, TPosition::A1, TPosition::A2, kProductTileRows>;
  using Right = FactorLoader<T, TPosition::B1, TPosition::B2, kProductTileColumns>;
  static constexpr uint32_t kStepDepth = Left::kStepDepth, kChunkDepth = Left::kChunkDepth;

  __aicore__ inline void FetchChunks(uint64_t k, uint64_t end) {
    a_.FetchChunk(k, PieceLength(k, end, kChunkDepth));
    b_.FetchChunk(k, PieceLength(k, end, kChunkDepth));
  }

  __aicore__ inline void AddChunk(const LocalTensor<float>& sums, MmadParams& shape, uint32_t depth) {
    // The hardware orders two Mmads into the same sums only if those are 10 fractals or more.
    const bool needs_barrier = (shape.m / kFractalRows) * (shape.n / kFractalRows) < 10;
    a_.StartChunk(depth);
    b_.StartChunk(depth);
    for (uint32_t k = 0; k < depth; k += kStepDepth) {
      shape.k = PieceLength(k, depth, kStepDepth);
      LocalTensor<T> a = a_.LoadStep(k, shape.k), b = b_.LoadStep(k, shape.k);
      Mmad(sums, a, b, shape);
      if (needs_barrier) PipeBarrier<PIPE_M>();
      shape.cmatrixInitVal = false;
      a_.FinishStep(a);
      b_.FinishStep(b);
    }
    a_.FinishChunk();
    b_.FinishChunk();
  }

  Left a_;
  Right b_;
  TQue<TPosition::CO1, 1> sums_;
};

}  // namespace kernels
