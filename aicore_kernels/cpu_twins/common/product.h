// The cpu backend's twin of aicore_kernels/common/product.h. Each block multiplies and finishes its own tiles.
#pragma once

#include "common/product_job.h"
#include "compute/product.h"

#define KERNEL_WITH_PRODUCT() KERNEL_WITH_SYNC_ALL()

namespace kernels {

template <typename T, uint32_t kMostScratch = 0>
class ProductPipeline {
 public:
  ProductPipeline(TPipe&, GM_ADDR) {}

  // Only the cuts between columns depend on the number of blocks, and those change no bit.
  template <typename Op>
  void Run(const Op& op, const ProductJob& job) {
    const uint32_t most_rows = job.b.transposed ? kShortSide : kLongSide, most_columns = kTileLength / most_rows;
    const uint64_t padded_n = RoundUpTo(job.n, kGranule);
    const Range own = ShareOf(CeilDivide(job.m, most_rows) * padded_n, kGranule);
    for (uint64_t at = own.first; at < own.end;) {
      const uint64_t row = at / padded_n * most_rows, column = at % padded_n;
      const uint32_t width = Least(PieceLength(at, own.end, most_columns), PieceLength(column, padded_n, most_columns));
      at += width;
      if (column >= job.n) continue;
      const ProductTile tile = {row, column, PieceLength(row, job.m, most_rows), PieceLength(column, job.n, width)};
      Finish(op, job, tile, Multiply(job, tile));
    }
  }

  void AwaitResults() { AwaitAllCores(); }

 private:
  // A tile is what the product packs once. Shares are whole panels of it on every instruction set.
  static constexpr uint32_t kShortSide = mco::compute::product::kBlockLines, kGranule = 48;
  static constexpr uint32_t kLongSide = mco::compute::product::kPassLines, kTileLength = kShortSide * kLongSide;

  struct alignas(64) Room {
    float sums[kTileLength];
  };

  static const T* At(GM_ADDR address, uint64_t offset) {
    return address == nullptr ? nullptr : reinterpret_cast<const T*>(address) + offset;
  }

  static const float* Multiply(const ProductJob& job, const ProductTile& tile) {
    const bool a_is_transposed = job.a.transposed, b_is_transposed = job.b.transposed;
    const mco::compute::Matrix<T> a = {At(job.a.address, a_is_transposed ? tile.row : tile.row * job.k),
                                       a_is_transposed ? job.m : job.k, a_is_transposed};
    const mco::compute::Matrix<T> b = {At(job.b.address, b_is_transposed ? tile.column * job.k : tile.column),
                                       b_is_transposed ? job.k : job.n, b_is_transposed};
    float* const sums = mco::compute::product::RoomOfThread<Room>().sums;
    mco::compute::Product(sums, tile.columns, a, b, {tile.rows, tile.columns, job.k});
    return sums;
  }

  struct Row {
    T* y;
    const float* sums;
    const T *bias, *other;
  };

  template <typename Op>
  static void Finish(const Op& op, const ProductJob& job, const ProductTile& tile, const float* sums) {
    const uint32_t whole = tile.columns / kRepeatLength * kRepeatLength, rest = tile.columns - whole;
    for (uint64_t at = 0; at < tile.rows; ++at) {
      const uint64_t offset = (tile.row + at) * job.n + tile.column;
      const Row row = {reinterpret_cast<T*>(job.y) + offset, sums + at * tile.columns, At(job.bias, tile.column),
                       At(job.other, offset)};
      FinishRepeats(op, row, whole);
      if (rest == 0) continue;
      T y[kRepeatLength], bias[kRepeatLength] = {}, other[kRepeatLength] = {};
      float last_sums[kRepeatLength] = {};
      const auto copy = [&](auto* target, const auto* source) -> decltype(source) {
        return source ? static_cast<decltype(source)>(std::memcpy(target, source + whole, rest * sizeof(*source)))
                      : nullptr;
      };
      FinishRepeats(op, {y, copy(last_sums, row.sums), copy(bias, row.bias), copy(other, row.other)}, kRepeatLength);
      std::memcpy(row.y + whole, y, rest * sizeof(T));
    }
  }

  // With a constant count and everything inlined, the op's chain of calls stays in registers.
  template <typename Op>
  __attribute__((flatten, noinline)) static void FinishRepeats(const Op op, const Row row, uint32_t count) {
    using mco::compute::Identity, mco::compute::Map;
    for (uint32_t at = 0; at < count; at += kRepeatLength) {
      alignas(64) float floats[3 + Op::kScratch][kRepeatLength];
      alignas(64) uint8_t mask[ONE_BLK_SIZE];
      Tile<Op> tile;
      tile.in[0] = {floats[0], kRepeatLength};
      tile.in[1] = {floats[1], kRepeatLength};
      tile.out[0] = {floats[2], kRepeatLength};
#pragma GCC unroll 16
      for (uint32_t i = 0; i != Op::kScratch; ++i) tile.scratch[i] = {floats[3 + i], kRepeatLength};
      tile.mask = {mask, sizeof(mask)};
      tile.count = kRepeatLength;
      const auto lanes_or_zeros = [=](const T* source, size_t lane) {
        return source ? mco::compute::Lanes(source, at + lane) : mco::simd::Splat(-0.0f);
      };
      mco::compute::Generate(floats[0], kRepeatLength, [&](size_t lane) {
        return mco::compute::Lanes(row.sums, at + lane) + lanes_or_zeros(row.bias, lane);
      });
      mco::compute::Generate(floats[1], kRepeatLength, [&](size_t lane) { return lanes_or_zeros(row.other, lane); });
      RunStages(op, tile);
      Map(row.y + at, kRepeatLength, Identity(), static_cast<const float*>(floats[2]));
    }
  }
};

}  // namespace kernels
