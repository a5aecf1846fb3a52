// A few rows against weights that lie along k. Memory is the limit, so the weights are read once, where they lie, and
// widened in registers. Each sum is a dot product, with k across the lanes.
#pragma once

#include "compute/pairs.h"
#include "compute/product/operands.h"

namespace mco::compute::product {

constexpr size_t kFewRows = 8;
// A tile of sums takes three quarters of the registers.
constexpr size_t kDotRows = kLanes == 16 ? 8 : 4, kDotColumns = 3;
constexpr size_t kPairLength = 2 * kLanes, kDotDepth = 16384;
// This many floats of the rows stay in the first-level cache, and two groups of weights in the second.
constexpr size_t kStretchLength = 4096, kGroupBytes = 192 << 10, kPrefetchBytes = 8192;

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

// `height` rows take turns, a pair at a time. Those past the factor's end repeat its last.
template <typename T>
void PackRows(float* target, const Factor<T>& rows, size_t height) {
  for (size_t k = 0; k < rows.depth; k += kPairLength) {
    for (size_t row = 0; row < height; ++row, target += kPairLength) {
      const T* const source = rows.At(Least(row, rows.count - 1), k);
      if (k + kPairLength <= rows.depth) {
        WidenPair(target, source);
      } else {
        PaddedPair<T> last;
        last.Fill(source, rows.depth - k);
        WidenPair(target, last.elements);
      }
    }
  }
}

// Of the two vectors together, the runs of kRun lanes that are even or odd.
template <size_t kRun, size_t kOdd>
struct Runs {
  static constexpr int Of(size_t lane) { return (lane & kRun ? kLanes + lane - kRun : lane) + kOdd * kRun; }
};

// Lane i gets the sum of all lanes of vectors[i * kStride], for i below kCount. The tree halves the vectors as it goes.
template <size_t kCount, size_t kStride, size_t kRun = 1>
MCO_INLINE Floats SumsOfLanes(const Floats* vectors) {
  if constexpr (kRun == kLanes) {
    return vectors[0];
  } else {
    const Floats even = SumsOfLanes<(kCount + 1) / 2, 2 * kStride, 2 * kRun>(vectors);
    const Floats odd = kCount > 1 ? SumsOfLanes<(kCount + 1) / 2, 2 * kStride, 2 * kRun>(vectors + kStride) : even;
    const simd::Ints a = BitCast<simd::Ints>(even), b = BitCast<simd::Ints>(odd);
    return BitCast<Floats>(simd::Shuffled<Runs<kRun, 0>>(a, b, std::make_index_sequence<kLanes>())) +
           BitCast<Floats>(simd::Shuffled<Runs<kRun, 1>>(a, b, std::make_index_sequence<kLanes>()));
  }
}

// What WidenPair leaves from `half` on, which is 0 or kLanes.
template <typename T>
MCO_INLINE Floats HalfOfPair(const T* pair, size_t half) {
  if constexpr (!std::is_same_v<T, Bfloat>) return LoadFloats(pair + half);
  const simd::Words words = simd::Load<simd::Words>(pair);
  return BitCast<Floats>(half == 0 ? words << 16 : words & 0xffff0000);
}

template <size_t kRows, typename T>
MCO_INLINE void AddPairs(Floats (&sums)[kDotColumns][kRows], const float* rows, const T* const (&columns)[kDotColumns],
                         size_t k) {
#pragma GCC unroll 2
  for (size_t half = 0; half < kPairLength; half += kLanes) {
    Floats weights[kDotColumns];
#pragma GCC unroll 4
    for (size_t column = 0; column < kDotColumns; ++column) weights[column] = HalfOfPair(columns[column] + k, half);
#pragma GCC unroll 8
    for (size_t row = 0; row < kRows; ++row) {
      const Floats lanes = simd::InRegister(simd::Load<Floats>(rows + row * kPairLength + half));
#pragma GCC unroll 4
      for (size_t column = 0; column < kDotColumns; ++column) {
        sums[column][row] = simd::InRegister(simd::MulAdd(weights[column], lanes, sums[column][row]));
      }
    }
  }
}

// Adds to a vector for each column, whose lanes are the rows. Prefetches what lies `ahead` bytes after each weight.
template <size_t kRows, typename T>
MCO_INLINE void DotTile(Floats* totals, const float* rows, const Factor<T>& weights, size_t ahead) {
  const T* columns[kDotColumns];
#pragma GCC unroll 4
  for (size_t at = 0; at < kDotColumns; ++at) columns[at] = weights.data + Least(at, weights.count - 1) * weights.pitch;
  const size_t whole = weights.depth / kPairLength * kPairLength;
  Floats sums[kDotColumns][kRows] = {};
  if (whole < weights.depth) {
    PaddedPair<T> last[kDotColumns];
    const T* copies[kDotColumns];
#pragma GCC unroll 4
    for (size_t at = 0; at < kDotColumns; ++at) {
      last[at].Fill(columns[at] + whole, weights.depth - whole);
      copies[at] = last[at].elements;
    }
    AddPairs(sums, rows + whole * kRows, copies, 0);
  }
  for (size_t k = 0; k < whole; k += kPairLength) {
#pragma GCC unroll 4
    for (const T* column : columns) {
#pragma GCC unroll 2
      for (size_t byte = 0; byte < kPairLength * sizeof(T); byte += kLineBytes) {
        __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(column + k) + ahead + byte), 0, 2);
      }
    }
    AddPairs(sums, rows + k * kRows, columns, k);
  }
#pragma GCC unroll 4
  for (size_t at = 0; at < kDotColumns; ++at) totals[at] += SumsOfLanes<kRows, 1>(sums[at]);
}

// The weights go by in groups. Each stretch of the rows meets a whole group while it is in the first-level cache, and
// meanwhile the next group is fetched in the order in which it lies in memory.
template <size_t kHeight, typename T>
__attribute__((noinline, flatten)) void MultiplyPackedRows(const Target<float> target, const float* packed,
                                                           size_t row_count, const Factor<T> weights) {
  constexpr size_t kRows = Least(kHeight, kDotRows), kStretch = kStretchLength / kHeight, kMostColumns = 192;
  const size_t group_bytes = weights.depth <= kStretch ? kPrefetchBytes : kGroupBytes;
  const size_t group =
      Least(CeilDivide(group_bytes, kDotColumns * weights.depth * sizeof(T)) * kDotColumns, kMostColumns);
  for (size_t first = 0; first < weights.count; first += group) {
    const Factor<T> own = weights.Lines(first, group);
    Floats totals[kHeight / kRows][kMostColumns];
    for (auto& each : totals) std::memset(each, 0, group * sizeof(Floats));
    size_t coming_column = group, coming_k = 0;
    for (size_t k = 0; k < own.depth; k += kStretch) {
      for (size_t column = 0; column < own.count; column += kDotColumns) {
        const size_t ahead = ((coming_column - column) * own.pitch + coming_k - k) * sizeof(T);
        for (size_t row = 0; row < kHeight; row += kRows) {
          DotTile<kRows>(totals[row / kRows] + column, packed + row * kDotDepth + k * kRows,
                         own.Lines(column, kDotColumns).Depths(k, kStretch), ahead);
        }
        if ((coming_k += kStretch) < own.depth) continue;
        coming_k = 0;
        coming_column += kDotColumns;
      }
    }
    for (size_t row = 0; row < row_count; ++row) {
      float* const place = target.data + row * target.pitch + first;
      for (size_t at = 0; at < own.count; ++at) {
        place[at] = (target.accumulates ? place[at] : 0.0f) + totals[row / kRows][at][row % kRows];
      }
    }
  }
}

template <typename T>
void MultiplyFewRows(Target<float> target, const Factor<T>& rows, const Factor<T>& weights) {
  const size_t height = rows.count > 4 ? 8 : rows.count > 1 ? 4 : 1, tile_rows = Least(height, kDotRows);
  const auto multiply = height == 1   ? MultiplyPackedRows<1, T>
                        : height == 4 ? MultiplyPackedRows<4, T>
                                      : MultiplyPackedRows<8, T>;
  float* const packed = RoomOfThread<RowRoom>().pairs;
  for (size_t k = 0; k < rows.depth; k += kDotDepth, target.accumulates = true) {
    for (size_t row = 0; row < rows.count; row += tile_rows) {
      PackRows(packed + row * kDotDepth, rows.Lines(row, tile_rows).Depths(k, kDotDepth), tile_rows);
    }
    multiply(target, packed, rows.count, weights.Depths(k, kDotDepth));
  }
}

}  // namespace mco::compute::product
