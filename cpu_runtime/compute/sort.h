// Stable descending sorts.
#pragma once

#include "compute/functions.h"
#include "compute/network.h"
#include "compute/records.h"

namespace mco::compute {

// Four lists of 4095, which is the most that one instruction takes.
constexpr size_t kMostSorted = 16384;

// Finds the order of up to kMostSorted scores. A key is a double with the score above a label, and so the
// lower label wins a tie.
class Ranking {
 public:
  MCO_INLINE void Set(size_t position, int32_t ordered_score, size_t label) {
    keys_[position] = kNormal + (int64_t{ordered_score} * kLabels) + (kLabels - 1 - label);
  }

  // Calls visit(rank, label) for each of the first `count`.
  template <typename Visit>
  MCO_INLINE void ForEachInOrder(size_t count, Visit visit) {
    size_t rows = 4;
    while (rows * simd::kDoubleLanes < count) rows *= 2;
    std::memset(keys_ + count, 0, (rows * simd::kDoubleLanes - count) * sizeof(*keys_));
    network::Sort(reinterpret_cast<simd::Doubles*>(keys_), rows);
    for (size_t rank = 0, lane = 0; rank < count; ++lane) {
      const size_t end = rank + rows < count ? rank + rows : count;
#pragma GCC unroll 4
      for (const int64_t* key = keys_ + lane; rank < end; ++rank, key += simd::kDoubleLanes) {
        visit(rank, ~*key & (kLabels - 1));
      }
    }
  }

 private:
  static constexpr int64_t kNormal = int64_t{1} << 62, kLabels = 1 << 16;
  alignas(simd::Doubles) int64_t keys_[kMostSorted];
};

// Sorts a few by counting the scores that go before each. Unlike a network's steps, these do not wait for one another.
template <int32_t kCount, typename Bits>
MCO_INLINE void SortByCounting(Record* __restrict sorted, const Bits* scores, const uint32_t* indices) {
  using simd::Ints, simd::kLanes;
  int32_t keys[kCount], ranks[kCount];
  // The lowest key, which is a NaN's, is raised so that 1 can be taken from it.
  for (int32_t at = 0; at < kCount; ++at) keys[at] = Larger(OrderedScore(scores[at]), INT32_MIN + 1);
#pragma GCC unroll 8
  for (int32_t first = 0; first < kCount; first += kLanes) {
    const Ints own = simd::Load<Ints>(keys + first), places = simd::LaneIndices<int32_t>() + first;
    Ints rank = {};
#pragma GCC unroll 32
    for (int32_t other = 0; other < kCount; ++other) {
      // An earlier key wins a tie, so its bound is 1 lower.
      const Ints bound = other < first ? own - 1 : other < first + kLanes ? own + (other < places) : own;
      rank = keys[other] > bound ? rank + 1 : rank;
    }
    simd::Store(ranks + first, rank);
  }
#pragma GCC unroll 8
  for (int32_t at = 0; at < kCount; ++at) sorted[ranks[at]] = {scores[at], indices[at]};
}

// Kernels pad with -inf, which is in its place already.
template <typename T>
MCO_INLINE bool ArePadding(const T* scores, size_t count) {
  const simd::Floats padding = simd::Splat(-__builtin_inff());
  simd::LaneBits others = 0;
  ForEachVector(count,
                [&](size_t at) { others |= simd::Compare<simd::Relation::kNotEqual>(Lanes(scores, at), padding); });
  return others == 0;
}

// The count is a multiple of 32.
template <typename T>
__attribute__((noinline)) void Sort(Record* __restrict sorted, const T* scores, const uint32_t* indices, size_t count) {
  const auto* bits = reinterpret_cast<const BitsOf<T>*>(scores);
  for (; count > 0 && ArePadding(scores + count - 16, 16); count -= 16) {
    for (size_t at = 0, first = count - 16; at < 16; ++at) sorted[first + at] = {bits[first + at], indices[first + at]};
  }
  if (count == 16) return SortByCounting<16>(sorted, bits, indices);
  if (count == 32) return SortByCounting<32>(sorted, bits, indices);
  Ranking ranking;
  for (size_t first = 0; first < count; first += 16) {
    for (size_t at = first; at < first + 16; ++at) ranking.Set(at, OrderedScore(bits[at]), at);
  }
  ranking.ForEachInOrder(count, [=](size_t rank, size_t at) { sorted[rank] = {bits[at], indices[at]}; });
}

template <typename T>
void Sort(Proposal<T>* sorted, const Proposal<T>* proposals, size_t count) {
  Ranking ranking;
  for (size_t at = 0; at < count; ++at) ranking.Set(at, OrderedScore(ScoreOf<T>(proposals[at])), at);
  ranking.ForEachInOrder(count, [=](size_t rank, size_t at) { sorted[rank] = proposals[at]; });
}

}  // namespace mco::compute
