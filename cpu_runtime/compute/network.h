// A bitonic sorting network on vectors of doubles, which every instruction set can take the maximum and minimum of.
//
// Key number i lies in lane i / rows of row i % rows. So all but a few steps compare whole rows, with no shuffle.
#pragma once

#include "compute/elements.h"

namespace mco::compute::network {

using simd::Doubles;
using LaneNumbers = std::make_integer_sequence<int, simd::kDoubleLanes>;

template <int kXor, int... kLane>
MCO_INLINE Doubles Swapped(Doubles v, std::integer_sequence<int, kLane...>) {
  return simd::Shuffle<(kLane ^ kXor)...>(v, v);
}

// b in the lanes whose number has the bit, and a in the others.
template <int kBit, int... kLane>
MCO_INLINE Doubles Blended(Doubles a, Doubles b, std::integer_sequence<int, kLane...>) {
  return simd::Shuffle<(kLane & kBit ? kLane + simd::kDoubleLanes : kLane)...>(a, b);
}

MCO_INLINE void Order(Doubles& first, Doubles& second) {
  const Doubles higher = simd::Higher(first, second);
  second = simd::Lower(first, second);
  first = higher;
}

// Several steps of a merge on rows that stay in registers, the first between rows `span / 2` apart.
template <int kRows>
MCO_INLINE void MergeSteps(Doubles* rows, size_t count, size_t span) {
  const size_t stride = span / kRows;
  for (Doubles* group = rows; group < rows + count; group += span) {
    for (Doubles* first = group; first < group + stride; ++first) {
      Doubles held[kRows];
#pragma GCC unroll 8
      for (int at = 0; at < kRows; ++at) held[at] = first[at * stride];
#pragma GCC unroll 3
      for (int distance = kRows / 2; distance > 0; distance /= 2) {
#pragma GCC unroll 8
        for (int at = 0; at < kRows; ++at) {
          if ((at & distance) == 0) Order(held[at], held[at + distance]);
        }
      }
#pragma GCC unroll 8
      for (int at = 0; at < kRows; ++at) first[at * stride] = held[at];
    }
  }
}

// Sorts each lane of each `span` rows, given that it rises and falls once.
MCO_INLINE void MergeRows(Doubles* rows, size_t count, size_t span) {
  for (; span >= 8; span /= 8) MergeSteps<8>(rows, count, span);
  if (span == 4) MergeSteps<4>(rows, count, 4);
  if (span == 2) MergeSteps<2>(rows, count, 2);
}

template <int kDistance>
MCO_INLINE Doubles MergeWithinRow(Doubles row) {
  if constexpr (kDistance == 0) {
    return row;
  } else {
    Doubles lower = Swapped<kDistance>(row, LaneNumbers());
    Order(row, lower);
    return MergeWithinRow<kDistance / 2>(Blended<kDistance>(row, lower, LaneNumbers()));
  }
}

// Merges sorted groups of kLanes / 2 lanes in pairs, and so on up to the whole.
template <int kLanes>
MCO_INLINE void MergeLanes(Doubles* rows, size_t count) {
  for (Doubles *front = rows, *back = rows + count - 1; front < back; ++front, --back) {
    Doubles higher = *front, lower = Swapped<kLanes - 1>(*back, LaneNumbers());
    Order(higher, lower);
    *front = MergeWithinRow<kLanes / 4>(Blended<kLanes / 2>(higher, lower, LaneNumbers()));
    *back = MergeWithinRow<kLanes / 4>(
        Swapped<kLanes - 1>(Blended<kLanes / 2>(lower, higher, LaneNumbers()), LaneNumbers()));
  }
  MergeRows(rows, count, count);
  if constexpr (kLanes < simd::kDoubleLanes) MergeLanes<2 * kLanes>(rows, count);
}

MCO_INLINE void SortRows(Doubles* rows, size_t count) {
  for (Doubles* group = rows; group < rows + count; group += 4) {
    Doubles a = group[0], b = group[1], c = group[2], d = group[3];
    Order(a, b), Order(c, d), Order(a, c), Order(b, d), Order(b, c);
    group[0] = a, group[1] = b, group[2] = c, group[3] = d;
  }
  for (size_t span = 8; span <= count; span *= 2) {
    for (Doubles* group = rows; group < rows + count; group += span) {
      for (size_t at = 0; at < span / 2; ++at) Order(group[at], group[span - 1 - at]);
    }
    MergeRows(rows, count, span / 2);
  }
  MergeLanes<2>(rows, count);
}

// Descending. The count of rows is a power of two, and at least 4. With a constant count they stay in registers.
__attribute__((noinline)) inline void Sort(Doubles* rows, size_t count) {
  count == 4 ? SortRows(rows, 4) : count == 8 ? SortRows(rows, 8) : SortRows(rows, count);
}

}  // namespace mco::compute::network
