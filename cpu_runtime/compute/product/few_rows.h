// A few rows against weights that lie along k. Memory is the limit, so the weights are read once, where they lie, and
// widened in registers. Each sum is a dot product, with k across the lanes.
#pragma once

#include "compute/across_lanes.h"
#include "compute/product/operands.h"

namespace mco::compute::product {

// Each dot product ends in a sum across the lanes. For more than a band of rows, that pays only if it is long.
constexpr size_t kBandRows = 8, kMostDotRows = 32, kLongDot = 1024;
constexpr bool AreFewRows(size_t rows, size_t depth) { return rows <= (depth < kLongDot ? kBandRows : kMostDotRows); }

// A tile of sums takes three quarters of the registers.
constexpr size_t kDotRows = kLanes == 16 ? 8 : 4, kDotColumns = 3;
constexpr size_t kPairLength = 2 * kLanes, kDotDepth = 16384;
// About this many floats of the rows stay in the first-level cache, and two groups of weights in the second.
constexpr size_t kStretchLength = 4096, kGroupBytes = 192 << 10, kPrefetchBytes = 8192, kMostGroupColumns = 192;

// The rows as floats, in the order that HalfOfPair gives.
struct alignas(kLineBytes) RowRoom {
  float pairs[kMostDotRows * kDotDepth];
};

// Fewer than kPairLength elements, and zeros.
template <typename T>
struct PaddedPair {
  T elements[kPairLength] = {};
  void Fill(const T* source, size_t count) { std::memcpy(elements, source, count * sizeof(T)); }
};

// Two vectors of elements become two of floats, in the order that is cheapest. `half` is 0 or kLanes.
template <typename T>
MCO_INLINE Floats HalfOfPair(const T* pair, size_t half) {
  if constexpr (!std::is_same_v<T, Bfloat>) return LoadFloats(pair + half);
  const simd::Words words = simd::Load<simd::Words>(pair);
  return BitCast<Floats>(half == 0 ? words << 16 : words & 0xffff0000);
}

// `height` rows take turns, a pair at a time. Those past the factor's end repeat its last.
template <typename T>
void PackRows(float* target, const Factor<T>& rows, size_t height) {
  for (size_t k = 0; k < rows.depth; k += kPairLength) {
    for (size_t row = 0; row < height; ++row, target += kPairLength) {
      const T* source = rows.At(Least(row, rows.count - 1), k);
      PaddedPair<T> last;
      if (k + kPairLength > rows.depth) {
        last.Fill(source, rows.depth - k);
        source = last.elements;
      }
      simd::Store(target, HalfOfPair(source, 0));
      simd::Store(target + kLanes, HalfOfPair(source, kLanes));
    }
  }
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
        sums[column][row] = simd::InRegister(AddProducts<kIsPair<T>>(weights[column], lanes, sums[column][row]));
      }
    }
  }
}

// Adds to a vector for each column, whose lanes are the rows. Prefetches what lies `ahead` bytes after each weight.
template <size_t kRows, typename T>
MCO_INLINE void DotTile(Floats* totals, const float* rows, const Factor<T>& weights, size_t ahead) {
  const T* columns[kDotColumns];
#pragma GCC unroll 4
  for (size_t at = 0; at < kDotColumns; ++at) columns[at] = weights.At(Least(at, weights.count - 1), 0);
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
  for (size_t at = 0; at < kDotColumns; ++at) totals[at] += SumsOfLanes<kRows>(sums[at]);
}

// The depth is cut evenly, since each stretch ends in sums across the lanes.
constexpr size_t StretchDepth(size_t height, size_t depth) {
  const size_t stretches = (height * depth + kStretchLength / 2) / kStretchLength;
  return stretches <= 1 ? depth : CountPieces(depth, stretches * kPairLength) * kPairLength;
}

// Tells each tile what to prefetch, so that the next group of weights comes in the order in which it lies in memory.
struct NextGroup {
  size_t column, k;

  template <typename T>
  size_t BytesAhead(const Factor<T>& group, size_t own_column, size_t own_k, size_t step) {
    const size_t bytes = (column - own_column) * group.pitch_bytes + (k - own_k) * sizeof(T);
    if ((k += step) >= group.depth) *this = {column + kDotColumns, 0};
    return bytes;
  }
};

// Up to kHeight rows by a group of weights. Each stretch of the rows meets them all while it is in the first-level
// cache.
template <size_t kHeight, typename T>
__attribute__((noinline, flatten)) void MultiplyBand(const Target<float> target, const float* packed, size_t row_count,
                                                     const Factor<T> group) {
  constexpr size_t kRows = Least(kHeight, kDotRows);
  const size_t stretch = StretchDepth(kHeight, group.depth);
  Floats totals[kHeight / kRows][kMostGroupColumns];
  for (auto& each : totals) std::memset(each, 0, CountPieces(group.count, kDotColumns) * kDotColumns * sizeof(Floats));
  NextGroup next = {group.count, 0};
  for (size_t k = 0; k < group.depth; k += stretch) {
    for (size_t column = 0; column < group.count; column += kDotColumns) {
      const size_t ahead = next.BytesAhead(group, column, k, stretch);
      for (size_t row = 0; row < kHeight; row += kRows) {
        DotTile<kRows>(totals[row / kRows] + column, packed + row * kDotDepth + k * kRows,
                       group.Lines(column, kDotColumns).Depths(k, stretch), ahead);
      }
    }
  }
  for (size_t row = 0; row < row_count; ++row) {
    float* const place = target.data + row * target.pitch;
    for (size_t at = 0; at < group.count; ++at) {
      place[at] = (target.accumulates ? place[at] : 0.0f) + totals[row / kRows][at][row % kRows];
    }
  }
}

constexpr size_t BandHeight(size_t rows) { return rows > 4 ? kBandRows : rows > 2 ? 4 : rows; }

// The depth is at most kDotDepth.
template <typename T>
void MultiplyBands(const Target<float>& target, const Factor<T>& rows, const Factor<T>& weights) {
  float* const packed = RoomOfThread<RowRoom>().pairs;
  for (size_t first = 0; first < rows.count; first += kBandRows) {
    const Factor<T> band = rows.Lines(first, kBandRows);
    const size_t tile_rows = Least(BandHeight(band.count), kDotRows);
    for (size_t row = 0; row < band.count; row += tile_rows) {
      PackRows(packed + (first + row) * kDotDepth, band.Lines(row, tile_rows), tile_rows);
    }
  }
  const bool rows_stay_cached = StretchDepth(BandHeight(rows.count), rows.depth) == rows.depth;
  const size_t tiles =
      CountPieces(rows_stay_cached ? kPrefetchBytes : kGroupBytes, kDotColumns * rows.depth * sizeof(T));
  const size_t group_columns = Least(tiles * kDotColumns, kMostGroupColumns);
  for (size_t column = 0; column < weights.count; column += group_columns) {
    for (size_t row = 0; row < rows.count; row += kBandRows) {
      const size_t count = Least(rows.count - row, kBandRows), height = BandHeight(count);
      const auto multiply = height == 1   ? MultiplyBand<1, T>
                            : height == 2 ? MultiplyBand<2, T>
                            : height == 4 ? MultiplyBand<4, T>
                                          : MultiplyBand<8, T>;
      multiply({target.data + row * target.pitch + column, target.pitch, target.accumulates}, packed + row * kDotDepth,
               count, weights.Lines(column, group_columns));
    }
  }
}

template <typename T>
void MultiplyFewRows(Target<float> target, const Factor<T>& rows, const Factor<T>& weights) {
  for (size_t k = 0; k < rows.depth; k += kDotDepth, target.accumulates = true) {
    MultiplyBands(target, rows.Depths(k, kDotDepth), weights.Depths(k, kDotDepth));
  }
}

}  // namespace mco::compute::product
