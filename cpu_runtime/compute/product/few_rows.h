// A few rows against weights that lie along k. Memory is the limit, so the weights are read once, where they lie, and
// widened in registers. Each sum is a dot product, with k across the lanes.
#pragma once

#include "compute/pairs.h"
#include "compute/product/operands.h"

namespace mco::compute::product {

constexpr size_t kFewRows = 8;
// A tile of sums takes three quarters of the registers.
constexpr size_t kDotRows = 4, kDotColumns = kLanes == 16 ? 6 : 3;
constexpr size_t kDotDepth = 16384, kPairLength = 2 * kLanes;

// The rows as floats, in the order that WidenPair gives.
struct alignas(kLineBytes) RowRoom {
  float pairs[kFewRows * kDotDepth];
};

// Fewer than kPairLength elements, and zeros.
template <typename T>
struct PaddedPair {
  T elements[kPairLength] = {};
  void Fill(const T* source, size_t count) { std::memcpy(elements, source, count * sizeof(T)); }
};

// The rows take turns, a pair at a time.
template <typename T>
void PackRows(float* target, const Factor<T>& rows) {
  for (size_t k = 0; k < rows.depth; k += kPairLength) {
    for (size_t row = 0; row < rows.count; ++row, target += kPairLength) {
      if (k + kPairLength <= rows.depth) {
        WidenPair(target, rows.At(row, k));
      } else {
        PaddedPair<T> last;
        last.Fill(rows.At(row, k), rows.depth - k);
        WidenPair(target, last.elements);
      }
    }
  }
}

template <size_t kBit = kLanes / 2>
MCO_INLINE float SumOfLanes(Floats lanes) {
  if constexpr (kBit == 0) {
    return lanes[0];
  } else {
    const simd::Ints bits = BitCast<simd::Ints>(lanes);
    const simd::Ints partners = simd::Shuffled<simd::Partner<kBit>>(bits, bits, std::make_index_sequence<kLanes>());
    return SumOfLanes<kBit / 2>(lanes + BitCast<Floats>(partners));
  }
}

template <size_t kRows, typename T>
MCO_INLINE void AddPairs(Floats (&sums)[kRows][kDotColumns], const float* rows, const T* const (&columns)[kDotColumns],
                         size_t k) {
#pragma GCC unroll 2
  for (size_t half = 0; half < kPairLength; half += kLanes) {
#pragma GCC unroll 8
    for (size_t column = 0; column < kDotColumns; ++column) {
      float weights[kPairLength];
      WidenPair(weights, columns[column] + k);
#pragma GCC unroll 4
      for (size_t row = 0; row < kRows; ++row) {
        sums[row][column] = simd::MulAdd(simd::Load<Floats>(weights + half),
                                         simd::Load<Floats>(rows + row * kPairLength + half), sums[row][column]);
      }
    }
  }
}

// Meanwhile prefetches what lies `ahead` bytes after each weight.
template <size_t kRows, typename T>
__attribute__((noinline, flatten)) void DotTile(const Target<float> target, const float* rows, const Factor<T> weights,
                                                size_t ahead) {
  const T* columns[kDotColumns];
#pragma GCC unroll 8
  for (size_t at = 0; at < kDotColumns; ++at) columns[at] = weights.At(Least(at, weights.count - 1), 0);
  const size_t whole = weights.depth / kPairLength * kPairLength;
  Floats sums[kRows][kDotColumns] = {};
  if (whole < weights.depth) {
    PaddedPair<T> last[kDotColumns];
    const T* copies[kDotColumns];
    for (size_t at = 0; at < kDotColumns; ++at) {
      last[at].Fill(columns[at] + whole, weights.depth - whole);
      copies[at] = last[at].elements;
    }
    AddPairs(sums, rows + whole * kRows, copies, 0);
  }
  for (size_t k = 0; k < whole; k += kPairLength) {
#pragma GCC unroll 8
    for (const T* column : columns) {
#pragma GCC unroll 2
      for (size_t byte = 0; byte < kPairLength * sizeof(T); byte += kLineBytes) {
        __builtin_prefetch(reinterpret_cast<const char*>(column + k) + ahead + byte, 0, 2);
      }
    }
    AddPairs(sums, rows + k * kRows, columns, k);
  }
  float totals[kRows][kLanes] = {};
#pragma GCC unroll 4
  for (size_t row = 0; row < kRows; ++row) {
#pragma GCC unroll 8
    for (size_t column = 0; column < kDotColumns; ++column) totals[row][column] = SumOfLanes(sums[row][column]);
  }
  for (size_t row = 0; row < kRows; ++row) {
    float* const place = target.data + row * target.pitch;
    for (size_t at = 0; at < weights.count; ++at) {
      place[at] = target.accumulates ? place[at] + totals[row][at] : totals[row][at];
    }
  }
}

template <typename T>
void MultiplyFewRows(const Target<float>& target, const Factor<T>& rows, const Factor<T>& weights) {
  static constexpr decltype(&DotTile<1, T>) kTiles[kDotRows] = {DotTile<1, T>, DotTile<2, T>, DotTile<3, T>,
                                                                DotTile<4, T>};
  float* const packed = RoomOfThread<RowRoom>().pairs;
  for (size_t k = 0; k < rows.depth; k += kDotDepth) {
    for (size_t row = 0; row < rows.count; row += kDotRows) {
      PackRows(packed + row * kDotDepth, rows.Lines(row, kDotRows).Depths(k, kDotDepth));
    }
    for (size_t column = 0; column < weights.count; column += kDotColumns) {
      for (size_t row = 0; row < rows.count; row += kDotRows) {
        const Target<float> part = {target.data + row * target.pitch + column, target.pitch,
                                    target.accumulates || k > 0};
        kTiles[Least(rows.count - row, kDotRows) - 1](part, packed + row * kDotDepth,
                                                      weights.Lines(column, kDotColumns).Depths(k, kDotDepth),
                                                      kDotColumns * weights.pitch * sizeof(T));
      }
    }
  }
}

}  // namespace mco::compute::product
