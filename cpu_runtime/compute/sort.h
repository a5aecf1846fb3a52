// A stable descending sort of scores with their indices.
#pragma once

#include <utility>

#include "compute/records.h"

namespace mco::compute {

// Counting ranks takes count^2 / kLanes steps without a branch, and wins up to about here.
constexpr size_t kMostRanked = 16 * simd::kLanes;

// A record's place is the number of records that come before it. The count is a multiple of kLanes.
template <typename T>
void SortByRank(Record* sorted, const BitsOf<T>* scores, const uint32_t* indices, size_t count) {
  int32_t keys[kMostRanked];
  for (size_t at = 0; at < count; ++at) keys[at] = OrderedScore<T>(scores[at]);
  for (size_t first = 0; first < count; first += simd::kLanes) {
    const simd::Ints own = simd::Load<simd::Ints>(keys + first);
    simd::Ints rank = {};
    for (size_t other = 0; other < first; ++other) rank = keys[other] >= own ? rank + 1 : rank;
    for (int lane = 0; lane < simd::kLanes; ++lane) {
      const int32_t key = keys[first + lane];
      rank = (key > own) | ((key == own) & (simd::LaneIndices<int32_t>() > lane)) ? rank + 1 : rank;
    }
    for (size_t other = first + simd::kLanes; other < count; ++other) rank = keys[other] > own ? rank + 1 : rank;
    for (int lane = 0; lane < simd::kLanes; ++lane) sorted[rank[lane]] = {scores[first + lane], indices[first + lane]};
  }
}

// Least significant byte first, skipping bytes that all scores share.
template <typename T>
void SortByRadix(Record* sorted, const BitsOf<T>* scores, const uint32_t* indices, size_t count, Record* spare) {
  const auto digit = [](uint32_t score, int byte) {
    return (0x7fffffffu - static_cast<uint32_t>(OrderedScore<T>(score))) >> 8 * byte & 0xff;
  };
  uint32_t places[4][256] = {};
  Record *from = sorted, *to = spare;
  for (size_t at = 0; at < count; ++at) {
    from[at] = {scores[at], indices[at]};
    for (int byte = kScoreShift<T> / 8; byte < 4; ++byte) ++places[byte][digit(scores[at], byte)];
  }
  for (int byte = kScoreShift<T> / 8; byte < 4; ++byte) {
    if (places[byte][digit(scores[0], byte)] == count) continue;
    uint32_t before = 0;
    for (uint32_t& place : places[byte]) before += std::exchange(place, before);
    for (size_t at = 0; at < count; ++at) to[places[byte][digit(from[at].score, byte)]++] = from[at];
    std::swap(from, to);
  }
  if (from != sorted) std::memcpy(sorted, from, count * sizeof(Record));
}

// The count is a multiple of 32. `spare` has room for as many records.
template <typename T>
void Sort(Record* sorted, const T* scores, const uint32_t* indices, size_t count, Record* spare) {
  const auto* bits = reinterpret_cast<const BitsOf<T>*>(scores);
  if (count <= kMostRanked) {
    SortByRank<T>(sorted, bits, indices, count);
  } else {
    SortByRadix<T>(sorted, bits, indices, count, spare);
  }
}

}  // namespace mco::compute
