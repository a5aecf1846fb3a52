// Stable descending sorts.
#pragma once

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

// The count is a multiple of 32.
template <typename T>
__attribute__((noinline)) void Sort(Record* __restrict sorted, const T* scores, const uint32_t* indices, size_t count) {
  const auto* bits = reinterpret_cast<const BitsOf<T>*>(scores);
  // Kernels pad with -inf, which is in its place already.
  const BitsOf<T> padding = BitCast<BitsOf<T>>(T(-__builtin_inff()));
  for (; count > 0; count -= 16) {
    BitsOf<T> differences = 0;
    for (size_t at = count - 16; at < count; ++at) differences |= bits[at] ^ padding;
    if (differences != 0) break;
    for (size_t at = count - 16; at < count; ++at) sorted[at] = {padding, indices[at]};
  }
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
